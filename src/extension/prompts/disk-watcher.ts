import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { CLIENT_FILE } from '../../core/views/prompt-files';
import type { CheckResult } from '../../protocol/prompts';

const FOREIGN_PATH = /\/(?:node_modules|\.git)\//;
/** Its log grows with each commit and checkout. */
const HEAD_LOG = /\/logs\/HEAD$/;
const CLIENT_GLOBS = [
  '**/{CLAUDE.md,CLAUDE.local.md,AGENTS.md,AGENTS.override.md,GEMINI.md,.cursorrules,.mcp.json,.ctxprof.json}',
  '**/{.claude,.codex,.agents,.gemini,.cursor,.opencode}/**',
  '**/.github/**/{copilot-instructions,SKILL,*.instructions,*.agent,*.prompt}.md',
];
/** A guess: past this, as in a checkout, one new walk is quicker than a list of paths. */
const MOST_CHANGED_PATHS = 1000;

/** Knows which folders hold prompt files, and what has changed on disk since the last check. */
export class DiskWatcher implements vscode.Disposable {
  /** Once a folder has had a prompt file, it is checked with or without an open tab. */
  readonly activeFolders = new Set<string>();
  private readFiles = new Set<string>();
  private changedPaths = new Set<string>();
  private readonly outerWatchers = new Map<string, vscode.Disposable>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly onChange: () => void) {
    this.subscriptions = vscode.Disposable.from(
      this.watch('**/*'),
      vscode.workspace.onDidChangeWorkspaceFolders(() => void this.findFolders()),
      // The tab has its new name before the watcher reports it.
      vscode.workspace.onDidRenameFiles(({ files }) => {
        for (const uri of files.flatMap(({ oldUri, newUri }) => [oldUri, newUri])) this.note(uri, true);
      }),
      // The user's own files are not watched, and may have changed meanwhile.
      vscode.window.onDidChangeWindowState(
        ({ focused }) => focused && this.activeFolders.size > 0 && onChange(),
      ),
    );
    void this.findFolders();
  }

  wasRead(file: string): boolean {
    return this.readFiles.has(file);
  }

  takeChangedPaths(): string[] {
    const paths = this.changedPaths.size > MOST_CHANGED_PATHS ? this.activeFolders : this.changedPaths;
    this.changedPaths = new Set();
    return [...paths];
  }

  follow(results: CheckResult[]): void {
    this.readFiles = new Set(
      results.flatMap(({ readFiles }) => readFiles.map((file) => vscode.Uri.file(file).fsPath)),
    );
    for (const folder of results.flatMap(({ outerFolders }) => outerFolders))
      if (!this.outerWatchers.has(folder))
        this.outerWatchers.set(folder, this.watch(new vscode.RelativePattern(vscode.Uri.file(folder), '*')));
  }

  dispose(): void {
    for (const disposable of [this.subscriptions, ...this.outerWatchers.values()]) disposable.dispose();
  }

  private async findFolders(): Promise<void> {
    const folders = vscode.workspace.workspaceFolders ?? [];
    for (const folder of this.activeFolders)
      if (!folders.some(({ uri }) => uri.fsPath === folder)) this.activeFolders.delete(folder);
    for (const folder of folders) if (await hasClientFiles(folder)) this.activeFolders.add(folder.uri.fsPath);
    this.onChange();
  }

  private watch(pattern: vscode.GlobPattern): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    return vscode.Disposable.from(
      watcher,
      watcher.onDidChange((uri) => this.note(uri, false)),
      watcher.onDidCreate((uri) => this.note(uri, true)),
      watcher.onDidDelete((uri) => this.note(uri, true)),
    );
  }

  private note(uri: vscode.Uri, hasComeOrGone: boolean): void {
    const { path, fsPath } = uri;
    const isForeign = FOREIGN_PATH.test(path) && !HEAD_LOG.test(path);
    if (!this.wasRead(fsPath) && (isForeign || !(hasComeOrGone || HEAD_LOG.test(path)))) return;
    const folder = vscode.workspace.getWorkspaceFolder(uri)?.uri;
    if (folder && CLIENT_FILE.test(path.slice(folder.path.length))) this.activeFolders.add(folder.fsPath);
    if (this.activeFolders.size === 0 && this.readFiles.size === 0) return;
    if (hasComeOrGone || path.endsWith('/.gitignore')) this.changedPaths.add(fsPath);
    this.onChange();
  }
}

async function hasClientFiles(folder: vscode.WorkspaceFolder): Promise<boolean> {
  if (folder.uri.scheme !== 'file') return false;
  if (await hasInstructionsAbove(folder.uri.fsPath)) return true;
  for (const glob of CLIENT_GLOBS) {
    const found = await vscode.workspace.findFiles(
      new vscode.RelativePattern(folder, glob),
      '**/node_modules/**',
      1,
    );
    if (found.length > 0) return true;
  }
  return false;
}

/** In the folder itself, or between it and the root of its repository. */
async function hasInstructionsAbove(folder: string): Promise<boolean> {
  const folders = [folder];
  for (let own = folder; !existsSync(join(own, '.git')); own = dirname(own)) {
    if (dirname(own) === own) return false;
    folders.push(dirname(own));
  }
  const names = await Promise.all(folders.map((own) => readdir(own).catch(() => [])));
  return names.flat().some((name) => CLIENT_FILE.test(name) && name !== '.github');
}
