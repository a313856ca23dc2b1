import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CLINE_FAMILY } from '../../core/agents/cline';
import { asObject, asObjects, asString, decoded, type JsonObject } from '../../core/basics/json';
import { attempt } from '../attempt';
import { readBytes, readText, type Search } from './disk';
import { applicationData, homeOf, isWithin, type Scope } from './scope';

// Where the agents that live in an editor keep the runs of a folder.

const EDITORS = ['Code', 'Code - Insiders', 'VSCodium', 'Cursor', 'Windsurf'];
/** On the far side of a remote window. */
const SERVERS = ['.vscode-server', '.vscode-server-insiders', '.cursor-server'];
/** A guess at how much a debug log holds ahead of its first request. */
const LOG_HEAD_BYTES = 64 * 1024;

const jsonAt = (file: string): unknown => decoded(readText(file));

function userFolders(scope: Scope): string[] {
  const folders = [
    ...EDITORS.map((name) => join(applicationData(scope), name, 'User')),
    ...SERVERS.map((name) => join(scope.home, name, 'data', 'User')),
  ];
  // The running editor may be any fork, with its data anywhere.
  return [...new Set(scope.editorStorage ? [...folders, join(scope.editorStorage, '../../..')] : folders)];
}

export function copilotChat(scope: Scope, search: Search): string[] {
  const isOurs = (storage: string): boolean => {
    const uri = asString(asObject(jsonAt(join(storage, 'workspace.json'))).folder);
    const folder = attempt(() => fileURLToPath(uri, { windows: scope.platform === 'win32' }));
    return folder === undefined ? scope.isEverywhere === true : isWithin(folder, scope);
  };
  const storages = userFolders(scope)
    .flatMap((folder) => search.folders(join(folder, 'workspaceStorage')))
    .filter(isOurs);
  if (scope.editorStorage) storages.push(dirname(scope.editorStorage));
  return storages.flatMap((storage) => chatsIn(storage, search));
}

/** A session's debug log has each call's bill, so it stands for the session where it has recorded a call. */
function chatsIn(storage: string, search: Search): string[] {
  const logs = search
    .files(join(storage, 'GitHub.copilot-chat', 'debug-logs'), /^main\.jsonl$/, 1)
    .filter((file) => readBytes(file, 0, LOG_HEAD_BYTES).includes('"llm_request"'));
  const logged = new Set(logs.map((file) => basename(dirname(file))));
  const sessions = search.files(join(storage, 'chatSessions'), /\.jsonl?$/);
  return [...logs, ...sessions.filter((file) => !logged.has(basename(file).replace(/\.jsonl?$/, '')))];
}

/** Cline 3, Roo Code and Kilo Code keep a folder for each task, and Cline 4 and its CLI one for each session. */
export function clineFamily(scope: Scope, search: Search): string[] {
  const data = scope.env.CLINE_DATA_DIR
    ? homeOf(scope, 'CLINE_DATA_DIR')
    : join(homeOf(scope, 'CLINE_DIR', '.cline'), 'data');
  const sessions = scope.env.CLINE_SESSION_DATA_DIR
    ? homeOf(scope, 'CLINE_SESSION_DATA_DIR')
    : join(data, 'sessions');
  const storages = userFolders(scope).flatMap((folder) =>
    CLINE_FAMILY.map(({ extensionId }) => join(folder, 'globalStorage', extensionId)),
  );
  const ours = search
    .folders(sessions)
    .filter((folder) => mayBeOurs(asObject(jsonAt(join(folder, `${basename(folder)}.json`))), scope));
  for (const folder of ours) search.visited.add(folder);
  return [
    ...ours.map((folder) => join(folder, `${basename(folder)}.messages.json`)),
    ...[data, ...storages].flatMap((storage) => tasksIn(storage, scope, search)),
  ];
}

/** Newer versions list each task's folder. Otherwise only its first message names that. */
function tasksIn(storage: string, scope: Scope, search: Search): string[] {
  const tasks = search.folders(join(storage, 'tasks'));
  const listed = tasks.length > 0 ? asObjects(jsonAt(join(storage, 'state', 'taskHistory.json'))) : [];
  const items = new Map(listed.map((item) => [item.id, item]));
  return tasks
    .filter((task) =>
      mayBeOurs(items.get(basename(task)) ?? asObject(jsonAt(join(task, 'history_item.json'))), scope),
    )
    .flatMap((task) =>
      search
        .files(task, /^(?:api_conversation_history|ui_messages)\.json$/)
        .sort()
        .slice(0, 1),
    );
}

function mayBeOurs({ cwd, cwdOnTaskInitialization, workspace }: JsonObject, scope: Scope): boolean {
  const folder = asString(cwd ?? cwdOnTaskInitialization ?? workspace);
  return !folder || isWithin(folder, scope);
}
