import { createHash } from 'node:crypto';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { projectNameOf } from '../../core/agents/claude-code';
import { pi as piAgent } from '../../core/agents/pi';
import { readAgentSettings } from '../../core/agents/settings';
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
/** Claude Code cuts a long folder name and adds a hash, at 143 characters on some file systems. This much is always left. */
const KEPT_SLUG_CHARS = 120;
/** The desktop app keeps a `projects` folder at most this far down in its sessions. A guess from other readers. */
const DESKTOP_SESSION_DEPTH = 6;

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
    `${projectNameOf(text)
      .replace(/^-+|-+$/g, '')
      .toLowerCase()}-`;
  const slugs = scope.folders.map((folder) => slugOf(folder).slice(0, KEPT_SLUG_CHARS));
  return search
    .folders(root)
    .filter(
      (folder) => scope.isEverywhere || slugs.some((slug) => slugOf(basename(folder)).startsWith(slug)),
    );
}

/** Where the system keeps the data of desktop programs. */
function applicationData(machine: Machine): string {
  if (machine.platform === 'win32') return homeOf(machine, 'APPDATA', 'AppData', 'Roaming');
  if (machine.platform === 'darwin') return join(machine.home, 'Library', 'Application Support');
  return homeOf(machine, 'XDG_CONFIG_HOME', '.config');
}

function claudeCode(scope: Scope, search: Search): string[] {
  const root = join(homeOf(scope, 'CLAUDE_CONFIG_DIR', '.claude'), 'projects');
  const { CLAUDE_CONFIG_DIR: movedHome, CLAUDE_CODE_PROJECT_DIR_NAME: chosenName } = scope.env;
  const desktop = projectsBelow(join(applicationData(scope), 'Claude', 'local-agent-mode-sessions'), search);
  return [
    ...[root, ...desktop].flatMap((projects) => foldersNamedAfter(scope, projects, search)),
    ...(movedHome && chosenName ? [join(root, chosenName)] : []),
  ].flatMap((folder) => search.files(folder, JSON_LINES));
}

function projectsBelow(folder: string, search: Search, depth = DESKTOP_SESSION_DEPTH): string[] {
  if (basename(folder) === 'projects') return [folder];
  if (depth === 0 || basename(folder) === 'node_modules') return [];
  return search.folders(folder).flatMap((below) => projectsBelow(below, search, depth - 1));
}

/** It can be set to compress the rollouts that are over a week old. */
function codex(scope: Scope, search: Search): string[] {
  const home = homeOf(scope, 'CODEX_HOME', '.codex');
  return ['sessions', 'archived_sessions'].flatMap((name) =>
    search.files(join(home, name), /\.jsonl(?:\.zst)?$/, 3),
  );
}

/** A project's folder names its root in a file. Older versions named the folder by a hash of it. */
function geminiCli(scope: Scope, search: Search): string[] {
  const hashes = scope.folders.map((folder) => createHash('sha256').update(folder).digest('hex'));
  const home = homeOf(scope, 'GEMINI_CLI_HOME');
  // The second is where it writes from inside the sandbox of macOS.
  const projects = [home, join(home, '.cache')].flatMap((root) =>
    search.folders(join(root, '.gemini', 'tmp')),
  );
  return projects.flatMap((folder) => {
    const root = readText(join(folder, '.project_root')).trim();
    // Its root may be written a moment after the folder is made.
    if (!root) search.visited.add(folder);
    const isOurs = root ? isWithin(root, scope) : scope.isEverywhere || hashes.includes(basename(folder));
    return isOurs ? search.files(join(folder, 'chats'), /^session-.*\.jsonl?$/) : [];
  });
}

function pi(scope: Scope, search: Search): string[] {
  const root = join(homeOf(scope, 'PI_CODING_AGENT_DIR', '.pi', 'agent'), 'sessions');
  const chosen = scope.env.PI_CODING_AGENT_SESSION_DIR
    ? [homeOf(scope, 'PI_CODING_AGENT_SESSION_DIR')]
    : piSessionFolders(scope);
  return [...foldersNamedAfter(scope, root, search), ...chosen].flatMap((folder) =>
    search.files(folder, JSON_LINES),
  );
}

/** The folders that `sessionDir` names, in the user's settings or a project's. A relative one starts at the project. */
function piSessionFolders({ home, env, folders }: Scope): string[] {
  return (folders.length > 0 ? folders : [home]).flatMap((folder) => {
    const path = asString(
      readAgentSettings(piAgent, { home, env, folders: [folder] }, readText).values.sessionDir,
    );
    return path ? resolve(folder, expandHome(path, home)) : [];
  });
}

function copilotCli(scope: Scope, search: Search): string[] {
  return search.files(join(homeOf(scope, 'COPILOT_HOME', '.copilot'), 'session-state'), /^events\.jsonl$/, 1);
}

function copilotChat(scope: Scope, search: Search): string[] {
  const data = applicationData(scope);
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
