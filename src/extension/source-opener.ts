import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Place } from '../core/model/block';
import { messageOf } from '../protocol/rpc';
import type { EngineClient } from './engine-client';
import type { ShownTrace } from './shown-trace';

const SCHEME = 'context-profiler-record';
/** Above this size a remote editor asks before it opens a file, and a local one grows slow. */
const LARGEST_EDITABLE_BYTES = 10 * 2 ** 20;

/** Opens the line that a block or finding came from. Of a large file, a compressed one, or one with keys, it shows a copy of that record. */
export class SourceOpener implements vscode.Disposable {
  private readonly registration: vscode.Disposable;

  constructor(engine: EngineClient) {
    this.registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) =>
        engine
          .request('recordText', JSON.parse(uri.query) as { file: string; place: Place })
          .catch(messageOf),
    });
  }

  async open(trace: ShownTrace, { file, line }: Place, viewColumn: vscode.ViewColumn): Promise<void> {
    // The place comes from a webview, which must not be able to open any other file.
    if (!trace.files.includes(file)) return;
    const uri = vscode.Uri.file(file);
    if (!trace.showsCopies && (await vscode.workspace.fs.stat(uri)).size <= LARGEST_EDITABLE_BYTES) {
      await vscode.window.showTextDocument(uri, {
        viewColumn,
        selection: new vscode.Range(line - 1, 0, line - 1, 0),
      });
      return;
    }
    const query = JSON.stringify({ file: trace.file, place: { file, line } });
    const path = `/${basename(file)} line ${line}.json`;
    await vscode.window.showTextDocument(vscode.Uri.from({ scheme: SCHEME, path, query }), { viewColumn });
  }

  dispose(): void {
    this.registration.dispose();
  }
}
