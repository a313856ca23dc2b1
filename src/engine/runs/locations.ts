import { basename, join, resolve } from 'node:path';
import { projectNameOf } from '../../core/agents/claude-code';
import { pi as piAgent } from '../../core/agents/pi';
import { readAgentSettings } from '../../core/agents/settings';
import { asString } from '../../core/basics/json';
import { attempt } from '../attempt';
import { sessionsIn } from '../read/opencode-database';
import { readText, type Search } from './disk';
import { clineFamily, copilotChat } from './editor-locations';
import type { Found } from './run-preview';
import { applicationData, expandHome, homeOf, isWithin, type Scope } from './scope';

// Where each agent keeps the runs of a folder.

const JSON_LINES = /\.jsonl$/;
/** Claude Code cuts a long folder name and adds a hash, at 143 characters on some file systems. This much is always left. */
const KEPT_SLUG_CHARS = 120;
/** The desktop app keeps a `projects` folder at most this far down in its sessions. A guess from other readers. */
const DESKTOP_SESSION_DEPTH = 6;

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
  // Loading it at the top would slow the start of every command.
  const { createHash } = process.getBuiltinModule('node:crypto');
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

/** A transcript does not name its folder, so only a project with the very name of one of ours counts. */
function cursor(scope: Scope, search: Search): string[] {
  const bare = (text: string): string => text.replace(/[^a-z\d]/gi, '').toLowerCase();
  const names = new Set(scope.folders.map(bare));
  return search
    .folders(join(homeOf(scope, 'CURSOR_DATA_DIR', '.cursor'), 'projects'))
    .filter((project) => scope.isEverywhere || names.has(bare(basename(project))))
    .flatMap((project) => search.files(join(project, 'agent-transcripts'), JSON_LINES, 1));
}

function qwenCode(scope: Scope, search: Search): string[] {
  const home = homeOf(scope, scope.env.QWEN_RUNTIME_DIR ? 'QWEN_RUNTIME_DIR' : 'QWEN_HOME', '.qwen');
  return foldersNamedAfter(scope, join(home, 'projects'), search).flatMap((folder) =>
    search.files(join(folder, 'chats'), JSON_LINES),
  );
}

/** The workspace's sessions in the databases of OpenCode, and of Kilo Code from version 7, which is built on it. */
export function databaseRuns(scope: Scope, search: Search): Found[] {
  const data = homeOf(scope, 'XDG_DATA_HOME', '.local', 'share');
  return (
    ['opencode', 'kilo']
      .flatMap((name) => search.files(join(data, name), /^(?:opencode|kilo)[\w.-]*\.db$/))
      .flatMap((database) => attempt(() => sessionsIn(database)) ?? [])
      // A session's size is known only once it has been read.
      .flatMap(({ file, folder, modifiedMs }) =>
        isWithin(folder, scope) ? { file, modifiedMs, sizeBytes: 1 } : [],
      )
  );
}

/** Files that may be runs of the workspace. One that names another folder is ruled out later. */
export function candidateFiles(scope: Scope, search: Search): string[] {
  return [claudeCode, codex, geminiCli, copilotChat, copilotCli, pi, clineFamily, cursor, qwenCode].flatMap(
    (find) => find(scope, search),
  );
}
