import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { groupBy } from '../../core/basics/group';
import { mayBePrompt, PROMPT_WORD, SOURCE_FILE } from '../../core/views/prompt-files';
import type { PromptFileView, PromptFinding } from '../../core/views/prompts';
import { SETTINGS_FILE_NAME } from '../../core/model/settings';
import type { CheckRequest, PromptChoices } from '../../protocol/prompts';
import { messageOf } from '../../protocol/rpc';
import type { EngineClient } from '../engine-client';
import { onSettingsChanged, settingsOrigin } from '../settings';
import { DiskWatcher } from './disk-watcher';

/** A guess: longer than the gap between two keys. */
const TYPING_PAUSE_MS = 200;
/** A guess. A checkout or a build changes files in bursts. */
const DISK_PAUSE_MS = 700;
/** The engine refuses a larger file. */
const MOST_CHARS = 8 * 2 ** 20;

/** Has the open prompt files and their workspaces checked, one check at a time, and keeps the result. */
export class PromptChecker implements vscode.Disposable {
  findings: PromptFinding[] = [];
  /** Why the last check failed or left something out, as with a broken settings file. */
  failure: string | undefined;
  readonly choices: PromptChoices = { startUp: {} };
  private views = new Map<string, PromptFileView>();
  private timer: NodeJS.Timeout | undefined;
  private cursorLine: number | undefined;
  /** Checks the packages that waited while the user typed. */
  private restTimer: NodeJS.Timeout | undefined;
  private isOnlyTyping = false;
  private isChecking = false;
  private isOutOfDate = false;
  private waiting: (() => void)[] = [];
  // Steady writing elsewhere must not put off a check that is due.
  private readonly disk = new DiskWatcher(() => !this.timer && this.schedule(DISK_PAUSE_MS));
  private readonly checked = new vscode.EventEmitter<void>();
  private readonly redrawn = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable;
  readonly onDidCheck = this.checked.event;
  /** Not fired while no prompt is open, since the editor then asks every extension for its lenses again. */
  readonly onDidChangeViews = this.redrawn.event;

  constructor(private readonly engine: EngineClient) {
    const { workspace } = vscode;
    const onDocument = (delayMs: number) => (document: vscode.TextDocument) =>
      this.matters(document) && this.schedule(delayMs);
    this.subscriptions = vscode.Disposable.from(
      this.disk,
      this.checked,
      this.redrawn,
      workspace.onDidOpenTextDocument(onDocument(0)),
      workspace.onDidCloseTextDocument(onDocument(TYPING_PAUSE_MS)),
      workspace.onDidChangeTextDocument(({ document }) => {
        // The check under way may find that this file is imported, and has read it without the edit.
        if (this.matters(document) || (this.isChecking && isReadable(document)))
          this.schedule(TYPING_PAUSE_MS, true);
      }),
      workspace.onDidGrantWorkspaceTrust(() => this.schedule(0)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) =>
        this.followCursor(textEditor.document),
      ),
      onSettingsChanged(() => this.schedule(TYPING_PAUSE_MS)),
    );
    this.schedule(0);
  }

  /** As of the last check, which may be older than the text. */
  viewOf(file: string): PromptFileView | undefined {
    return this.views.get(file);
  }

  /** Waits for a check of the text as it stands, so that no range is out of date. */
  async currentView(document: vscode.TextDocument): Promise<PromptFileView | undefined> {
    // Other providers' hovers and fixes wait for ours, so a file that is no prompt gets its answer at once.
    if (!this.views.has(document.fileName)) return undefined;
    await this.settled();
    return this.views.get(document.fileName);
  }

  async settled(): Promise<void> {
    if (this.isOutOfDate || this.isChecking) await new Promise<void>((resolve) => this.waiting.push(resolve));
  }

  schedule(delayMs: number, isTyping = false): void {
    this.isOnlyTyping &&= isTyping;
    clearTimeout(this.restTimer);
    this.isOutOfDate = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.run(), delayMs);
  }

  dispose(): void {
    clearTimeout(this.restTimer);
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private async run(): Promise<void> {
    this.timer = undefined;
    if (this.isChecking) return;
    this.isChecking = true;
    this.isOutOfDate = false;
    const requests = this.requests();
    this.isOnlyTyping = true;
    const results = await Promise.allSettled(
      requests.map((request) => this.engine.request('checkPrompts', request)),
    );
    this.isChecking = false;
    if (this.isOutOfDate) return this.timer ? undefined : this.run();
    const done = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
    const failed = results.find((result) => result.status === 'rejected');
    const [problem] = done.flatMap(({ problems }) => problems);
    this.failure = failed ? messageOf(failed.reason) : problem && `${problem.file}: ${problem.message}`;
    const hadViews = this.views.size > 0;
    // Two folders of one repository both report the files above them.
    const findings = done.flatMap((result) => result.findings);
    this.findings = [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()];
    if (done.some(({ isPartial }) => isPartial))
      this.restTimer = setTimeout(() => this.schedule(0), DISK_PAUSE_MS);
    else if (!failed) this.disk.follow(done);
    this.views = new Map(done.flatMap(({ views }) => views).map((view) => [view.file, view]));
    for (const resolve of this.waiting.splice(0)) resolve();
    this.checked.fire();
    if (hadViews || this.views.size > 0) this.redrawn.fire();
  }

  /** One for each folder with prompt files. With none, the process never starts. */
  private requests(): CheckRequest[] {
    const documents = vscode.workspace.textDocuments.filter(isReadable);
    const folderOf = ({ fileName }: vscode.TextDocument): string =>
      settingsOrigin(fileName).folder ?? dirname(fileName);
    const candidates = groupBy(
      documents.filter((own) => this.matters(own)),
      folderOf,
    );
    const changedPaths = this.disk.takeChangedPaths();
    return [...new Set([...this.disk.activeFolders, ...candidates.keys()])].map((folder) => {
      const { folder: workspaceFolder, editorSettings } = settingsOrigin(folder);
      if (workspaceFolder) this.disk.activeFolders.add(workspaceFolder);
      // Any file with unsaved edits may turn out to be imported.
      const open = new Set([
        ...(candidates.get(folder) ?? []),
        ...documents.filter(({ isDirty }) => isDirty),
      ]);
      return {
        folder,
        isWorkspace: workspaceFolder !== undefined,
        editorSettings,
        isTrusted: vscode.workspace.isTrusted,
        open: [...open].map((own) => ({
          file: own.fileName,
          text: own.isDirty ? own.getText() : undefined,
          line: cursorLineOf(own),
        })),
        choices: this.choices,
        changedPaths,
        isTyping: this.isOnlyTyping,
      };
    });
  }

  /** In a file of several prompts, the panel and the status bar show the one under the cursor. */
  private followCursor(document: vscode.TextDocument): void {
    const wholes = this.views.get(document.fileName)?.sizes.filter(({ share }) => share === null) ?? [];
    const line = cursorLineOf(document);
    if (wholes.length > 1 && line !== this.cursorLine) this.schedule(TYPING_PAUSE_MS, true);
    this.cursorLine = line;
  }

  private matters(document: vscode.TextDocument): boolean {
    return this.views.has(document.fileName) || this.disk.wasRead(document.fileName) || isCandidate(document);
  }
}

/** It may name a prompt of any format. */
function hasSettingsFile({ fileName }: vscode.TextDocument): boolean {
  for (let path = fileName; dirname(path) !== path; path = dirname(path))
    if (existsSync(join(dirname(path), SETTINGS_FILE_NAME))) return true;
  return false;
}

function cursorLineOf(document: vscode.TextDocument): number | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const editor = [activeTextEditor, ...visibleTextEditors].find((own) => own?.document === document);
  return editor && editor.selection.active.line + 1;
}

function isReadable(document: vscode.TextDocument): boolean {
  const chars = document.offsetAt(new vscode.Position(document.lineCount, 0));
  return document.uri.scheme === 'file' && !document.isClosed && chars <= MOST_CHARS;
}

function isCandidate(document: vscode.TextDocument): boolean {
  const { path } = document.uri;
  if (!isReadable(document)) return false;
  if (SOURCE_FILE.test(path)) return PROMPT_WORD.test(document.getText());
  return mayBePrompt(path) || (hasSettingsFile(document) && !/\.(?:jsonl|ndjson|log)$/i.test(path));
}
