import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Place } from '../../core/model/block';
import type { SourcePlace } from '../../core/views/source';
import { messageOf } from '../../protocol/rpc';
import type { EngineClient } from '../engine-client';
import type { ShownTrace } from './shown-trace';

const SCHEME = 'context-profiler-record';
/** Above this size a remote editor asks before it opens a file, and a local one grows slow. */
const LARGEST_EDITABLE_BYTES = 10 * 2 ** 20;
/** The editor's own default for `stopRenderingLineAfter`, which its settings do not list. */
const DRAWN_CHARS = 10_000;

/** Selects the text that a block or finding came from. Of a large file, a compressed one, or one with keys, it shows a copy of that record. */
export class SourceOpener implements vscode.Disposable {
  private readonly registration: vscode.Disposable;
  private readonly wrapped = new WeakSet<vscode.TextDocument>();

  constructor(private readonly engine: EngineClient) {
    this.registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) =>
        engine
          .request('recordText', JSON.parse(uri.query) as { file: string; place: Place })
          .catch(messageOf),
    });
  }

  async open(trace: ShownTrace, place: SourcePlace, viewColumn: vscode.ViewColumn): Promise<void> {
    // The place comes from a webview, which must not be able to open any other file.
    if (!trace.files.includes(place.file)) return;
    const uri = vscode.Uri.file(place.file);
    const isCopy = trace.showsCopies || (await vscode.workspace.fs.stat(uri)).size > LARGEST_EDITABLE_BYTES;
    const selection = await this.selectionOf(trace, place, isCopy);
    const editor = await vscode.window.showTextDocument(isCopy ? copyUri(trace, place) : uri, {
      viewColumn,
      selection,
    });
    await this.reveal(editor, selection);
  }

  private async selectionOf(trace: ShownTrace, place: SourcePlace, isCopy: boolean): Promise<vscode.Range> {
    const { state, file } = trace;
    const hasRecords = state.status === 'ready' && !state.trace.prompt;
    const range =
      hasRecords && (await this.engine.request('sourceRange', { file, place, isCopy }).catch(() => null));
    const lineStart = { line: isCopy ? 0 : place.line - 1, character: 0 };
    const [start, end] = range || [lineStart, lineStart];
    return new vscode.Range(start.line, start.character, end.line, end.character);
  }

  /** The editor draws only the start of a very long line, unless it wraps it. */
  private async reveal(editor: vscode.TextEditor, { start }: vscode.Range): Promise<void> {
    const { document } = editor;
    const settings = vscode.workspace.getConfiguration('editor', document);
    const drawnChars = settings.get('stopRenderingLineAfter', DRAWN_CHARS);
    const isHidden = drawnChars >= 0 && start.character >= drawnChars && settings.get('wordWrap') === 'off';
    if (isHidden && !this.wrapped.has(document)) {
      this.wrapped.add(document);
      await vscode.commands.executeCommand('editor.action.toggleWordWrap');
    }
    editor.revealRange(new vscode.Range(start, start), vscode.TextEditorRevealType.InCenter);
  }

  dispose(): void {
    this.registration.dispose();
  }
}

function copyUri(trace: ShownTrace, { file, line }: Place): vscode.Uri {
  const query = JSON.stringify({ file: trace.file, place: { file, line } });
  return vscode.Uri.from({ scheme: SCHEME, path: `/${basename(file)} line ${line}.json`, query });
}
