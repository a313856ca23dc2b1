import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { CLIENT_FILE, mayBePrompt, PROMPT_WORD, SOURCE_FILE } from '../../core/views/prompt-files';
import type { PromptFileView, PromptFinding } from '../../core/views/prompts';
import { SETTINGS_FILE_NAME } from '../../core/model/settings';
import type { CheckRequest, PromptChoices } from '../../protocol/prompts';
import { messageOf } from '../../protocol/rpc';
import type { EngineClient } from '../engine-client';
import { onSettingsChanged, settingsOrigin } from '../settings';

const TYPING_PAUSE_MS = 200;
/** A checkout or a build changes files in bursts. */
const DISK_PAUSE_MS = 700;
const MOST_CHARS = 8 * 2 ** 20;
const FOREIGN_PATH = /\/(?:node_modules|\.git)\//;

/** Has the open prompt files and their workspaces checked, one check at a time, and keeps the result. */
export class PromptChecker implements vscode.Disposable {
  findings: PromptFinding[] = [];
  /** Why the last check failed or left something out, as with a broken settings file. */
  failure: string | undefined;
  readonly choices: PromptChoices = { startUp: {} };
  private views = new Map<string, PromptFileView>();
  private timer: NodeJS.Timeout | undefined;
  private isChecking = false;
  private isOutOfDate = false;
  private hasNewFiles = false;
  private waiting: (() => void)[] = [];
  private watcher: vscode.Disposable | undefined;
  private readonly checked = new vscode.EventEmitter<void>();
  private readonly redrawn = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable;
  readonly onDidCheck = this.checked.event;
  /** Not fired while no prompt is open, since the editor then asks every extension for its lenses again. */
  readonly onDidChangeViews = this.redrawn.event;

  constructor(private readonly engine: EngineClient) {
    const { workspace, window } = vscode;
    const onDocument = (delayMs: number) => (document: vscode.TextDocument) =>
      (this.views.has(document.fileName) || isCandidate(document)) && this.schedule(delayMs);
    this.subscriptions = vscode.Disposable.from(
      this.checked,
      this.redrawn,
      workspace.onDidOpenTextDocument(onDocument(0)),
      workspace.onDidCloseTextDocument(onDocument(TYPING_PAUSE_MS)),
      workspace.onDidChangeTextDocument(({ document }) => onDocument(TYPING_PAUSE_MS)(document)),
      workspace.onDidGrantWorkspaceTrust(() => this.schedule(0)),
      workspace.onDidChangeWorkspaceFolders(() => this.schedule(0)),
      // The user's own files are not watched, and may have changed meanwhile.
      window.onDidChangeWindowState(({ focused }) => focused && this.watcher && this.schedule(DISK_PAUSE_MS)),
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

  schedule(delayMs: number): void {
    this.isOutOfDate = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.run(), delayMs);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.watcher?.dispose();
    this.subscriptions.dispose();
  }

  private async run(): Promise<void> {
    this.timer = undefined;
    if (this.isChecking) return;
    this.isChecking = true;
    this.isOutOfDate = false;
    const requests = this.requests();
    this.hasNewFiles = false;
    if (requests.length > 0) this.watcher ??= this.watch();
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
    this.findings = done.flatMap(({ findings }) => findings);
    this.views = new Map(done.flatMap(({ views }) => views).map((view) => [view.file, view]));
    for (const resolve of this.waiting.splice(0)) resolve();
    this.checked.fire();
    if (hadViews || this.views.size > 0) this.redrawn.fire();
  }

  /** One for each folder in which a possible prompt is open. With none open, the process never starts. */
  private requests(): CheckRequest[] {
    const requests = new Map<string, CheckRequest>();
    for (const document of vscode.workspace.textDocuments.filter(isCandidate)) {
      const { folder: workspaceFolder, editorSettings } = settingsOrigin(document.fileName);
      const folder = workspaceFolder ?? dirname(document.fileName);
      const { choices, hasNewFiles } = this;
      const isWorkspace = workspaceFolder !== undefined;
      const request = requests.get(folder) ?? {
        folder,
        isWorkspace,
        editorSettings,
        isTrusted: vscode.workspace.isTrusted,
        open: [],
        choices,
        hasNewFiles,
      };
      request.open.push({ file: document.fileName, text: document.isDirty ? document.getText() : undefined });
      requests.set(folder, request);
    }
    return [...requests.values()];
  }

  private watch(): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher('**/*');
    const note =
      (isNew: boolean) =>
      ({ path }: vscode.Uri) => {
        if (FOREIGN_PATH.test(path) || !(isNew || mayBePrompt(path))) return;
        // A folder may be reported without what is in it. Other files are not worth a new walk.
        this.hasNewFiles ||= isNew && (CLIENT_FILE.test(path) || !/[^/]\.\w+$/.test(path));
        // Steady writing elsewhere must not put off a check that is due.
        if (!this.timer) this.schedule(DISK_PAUSE_MS);
      };
    return vscode.Disposable.from(
      watcher,
      watcher.onDidChange(note(false)),
      watcher.onDidCreate(note(true)),
      watcher.onDidDelete(note(true)),
    );
  }
}

/** It may name a prompt of any format. */
function hasSettingsFile(): boolean {
  return (vscode.workspace.workspaceFolders ?? []).some(({ uri }) =>
    existsSync(join(uri.fsPath, SETTINGS_FILE_NAME)),
  );
}

function isCandidate(document: vscode.TextDocument): boolean {
  const { scheme, path } = document.uri;
  if (
    scheme !== 'file' ||
    document.isClosed ||
    document.offsetAt(new vscode.Position(document.lineCount, 0)) > MOST_CHARS
  )
    return false;
  if (SOURCE_FILE.test(path)) return PROMPT_WORD.test(document.getText());
  return mayBePrompt(path) || (hasSettingsFile() && !/\.(?:jsonl|ndjson|log)$/i.test(path));
}
