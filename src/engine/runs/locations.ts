import { createHash } from 'node:crypto';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { asObject, asString } from '../../core/basics/json';
import { attempt } from '../attempt';
import { readText, type Search } from './disk';

// Where each agent keeps the runs of a folder.

export interface Machine {
  home: string;
  env: Record<string, string | undefined>;
  platform: NodeJS.Platform;
}

export interface Scope extends Machine {
  /** The workspace's folders, each also by its real path. */
  folders: string[];
  /** The folder that the running editor gives the extension for this workspace. Its chats lie beside it. */
  editorStorage?: string;
  /** Every folder counts as the workspace's. */
  isEverywhere?: boolean;
}

const JSON_LINES = /\.jsonl$/;
const EDITORS = ['Code', 'Code - Insiders', 'VSCodium'];
/** Claude Code cuts a longer folder name, and adds a hash. */
const MOST_SLUG_CHARS = 200;

/** Whether a path is one of the folders or below one. Windows and macOS ignore letter case. */
export function isWithin(
  path: string,
  { folders, platform, isEverywhere }: Pick<Scope, 'folders' | 'platform' | 'isEverywhere'>,
): boolean {
  if (isEverywhere) return true;
  const comparable = (text: string): string => {
    const slashed = `${text.replaceAll('\\', '/').replace(/^\/\/\?\/|\/+$/g, '')}/`;
    return platform === 'linux' ? slashed : slashed.toLowerCase();
  };
  return folders.some((folder) => comparable(path).startsWith(comparable(folder)));
}

export function expandHome(path: string, home: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => home);
}

function homeOf({ env, home }: Machine, variable: string, ...fallback: string[]): string {
  return resolve(expandHome(env[variable] || join(home, ...fallback), home));
}

/** The name of such a folder is a path with its punctuation lost, so a match is only a candidate. */
function foldersNamedAfter(scope: Scope, root: string, search: Search): string[] {
  const slugOf = (text: string): string =>
    `${text
      .replace(/[^a-z\d]/gi, '-')
      .slice(0, MOST_SLUG_CHARS)
      .replace(/^-+|-+$/g, '')
      .toLowerCase()}-`;
  const slugs = scope.folders.map((folder) => slugOf(folder).slice(0, MOST_SLUG_CHARS - 10));
  return search
    .folders(root)
    .filter(
      (folder) => scope.isEverywhere || slugs.some((slug) => slugOf(basename(folder)).startsWith(slug)),
    );
}

function claudeCode(scope: Scope, search: Search): string[] {
  const root = join(homeOf(scope, 'CLAUDE_CONFIG_DIR', '.claude'), 'projects');
  return foldersNamedAfter(scope, root, search).flatMap((folder) => search.files(folder, JSON_LINES));
}

function codex(scope: Scope, search: Search): string[] {
  return search.files(join(homeOf(scope, 'CODEX_HOME', '.codex'), 'sessions'), JSON_LINES, 3);
}

/** A project's folder names its root in a file. Older versions named the folder by a hash of it. */
function geminiCli(scope: Scope, search: Search): string[] {
  const hashes = scope.folders.map((folder) => createHash('sha256').update(folder).digest('hex'));
  return search.folders(join(homeOf(scope, 'GEMINI_CLI_HOME'), '.gemini', 'tmp')).flatMap((folder) => {
    const root = readText(join(folder, '.project_root')).trim();
    // Its root may be written a moment after the folder is made.
    if (!root) search.visited.add(folder);
    const isOurs = root ? isWithin(root, scope) : scope.isEverywhere || hashes.includes(basename(folder));
    return isOurs ? search.files(join(folder, 'chats'), /^session-.*\.jsonl?$/) : [];
  });
}

function pi(scope: Scope, search: Search): string[] {
  const root = join(homeOf(scope, 'PI_CODING_AGENT_DIR', '.pi', 'agent'), 'sessions');
  const chosen = scope.env.PI_CODING_AGENT_SESSION_DIR ? [homeOf(scope, 'PI_CODING_AGENT_SESSION_DIR')] : [];
  return [...foldersNamedAfter(scope, root, search), ...chosen].flatMap((folder) =>
    search.files(folder, JSON_LINES),
  );
}

function copilotCli(scope: Scope, search: Search): string[] {
  return search.files(join(homeOf(scope, 'COPILOT_HOME', '.copilot'), 'session-state'), /^events\.jsonl$/, 1);
}

function copilotChat(scope: Scope, search: Search): string[] {
  const data =
    scope.platform === 'win32'
      ? homeOf(scope, 'APPDATA', 'AppData', 'Roaming')
      : scope.platform === 'darwin'
        ? join(scope.home, 'Library', 'Application Support')
        : homeOf(scope, 'XDG_CONFIG_HOME', '.config');
  const isOurs = (storage: string): boolean => {
    const uri = asString(
      asObject(attempt((): unknown => JSON.parse(readText(join(storage, 'workspace.json'))))).folder,
    );
    const folder = attempt(() => fileURLToPath(uri, { windows: scope.platform === 'win32' }));
    return folder === undefined ? scope.isEverywhere === true : isWithin(folder, scope);
  };
  const storages = EDITORS.flatMap((name) =>
    search.folders(join(data, name, 'User', 'workspaceStorage')),
  ).filter(isOurs);
  if (scope.editorStorage) storages.push(dirname(scope.editorStorage));
  return storages.flatMap((storage) => search.files(join(storage, 'chatSessions'), /\.jsonl?$/));
}

/** Files that may be runs of the workspace. One that names another folder is ruled out later. */
export function candidateFiles(scope: Scope, search: Search): string[] {
  return [claudeCode, codex, geminiCli, copilotChat, copilotCli, pi].flatMap((find) => find(scope, search));
}
