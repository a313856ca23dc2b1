import type { Block } from '../model/block';
import type { Layer } from '../model/layers';
import { asString, asStrings, type JsonObject } from '../basics/json';

// What a tool's name and arguments say about its call and its result, for every format.
// Names are compared in lower case, without dashes and underscores.

const FILE_READING_TOOLS = ['read', 'readfile', 'view', 'viewimage', 'notebookread'];
const FILE_WRITING_TOOLS = ['write', 'writefile', 'create', 'edit', 'editfile'];
const RETRIEVING_TOOLS = new Set([
  ...FILE_READING_TOOLS,
  'grep',
  'glob',
  'ls',
  'list',
  'find',
  'rg',
  'webfetch',
  'websearch',
  'codesearch',
  'readmcpresourcetool',
  // Gemini CLI.
  'readmanyfiles',
  'listdirectory',
  'searchfilecontent',
  'grepsearch',
  'googlewebsearch',
  'readmcpresource',
  // Copilot.
  'listdir',
  'filesearch',
  'semanticsearch',
  'fetchwebpage',
  'githubrepo',
  'listcodeusages',
]);
const PLANNING_TOOLS = new Set([
  'todowrite',
  'taskcreate',
  'exitplanmode',
  'updateplan',
  'writetodos',
  'trackercreatetask',
  'managetodolist',
  'updatetodo',
]);
/** Elsewhere, `path` may be a folder to search. */
const TOOLS_WITH_FILE_AS_PATH = new Set([...FILE_READING_TOOLS, ...FILE_WRITING_TOOLS]);

/** One tool views and edits files, and its `command` says which. */
const EDITOR_TOOLS = new Set(['strreplaceeditor', 'strreplacebasededittool', 'fileeditor']);

const PATH_ARGUMENTS = ['file_path', 'filePath', 'notebook_path', 'absolute_path'];
const SUBJECT_ARGUMENTS = [
  'pattern',
  'query',
  'url',
  'path',
  'dir_path',
  'skill',
  'subject',
  'description',
  'task_name',
  'agent_name',
];
const PATCHED_FILE = /^\*\*\* (?:Add|Update|Delete) File: (.+)$/m;
/** Codex's newer models write a script that calls the shell tool. */
const SCRIPTED_COMMAND = /\bcmd"?: *(["'`])((?:\\.|(?!\1)[^\\])*)\1/g;
const MOST_SCRIPT_CHARS = 4000;

const bareNames = new Map<string, string>();
const MOST_BARE_NAMES = 10_000;

function bareName(toolName: string): string {
  let name = bareNames.get(toolName);
  if (name !== undefined) return name;
  name = toolName.toLowerCase().replace(/[_-]/g, '');
  if (bareNames.size < MOST_BARE_NAMES) bareNames.set(toolName, name);
  return name;
}

function firstString(input: JsonObject, keys: string[]): string | undefined {
  for (const key of keys) if (input[key] && typeof input[key] === 'string') return input[key];
  return undefined;
}

function pathOf(name: string, input: JsonObject): string | undefined {
  if (name === 'applypatch') return PATCHED_FILE.exec(firstString(input, ['input', 'patchText']) ?? '')?.[1];
  const path = firstString(input, PATH_ARGUMENTS);
  return path ?? (TOOLS_WITH_FILE_AS_PATH.has(name) ? firstString(input, ['path']) : undefined);
}

function commandOf(name: string, input: JsonObject): string | undefined {
  if (name === 'exec' && typeof input.input === 'string') return commandsIn(input.input);
  const words = asStrings(input.command);
  if (words.length === 0) return firstString(input, ['command', 'cmd']);
  return words.length === 3 && /^-l?c$/.test(words[1] ?? '') ? words[2] : words.join(' ');
}

/** Undefined where the script does more than run commands that it spells out. */
function commandsIn(script: string): string | undefined {
  if (script.length > MOST_SCRIPT_CHARS) return undefined;
  const commands = [...script.matchAll(SCRIPTED_COMMAND)].map(([, , text = '']) =>
    text.replace(/\\(.)/g, (_escape, letter: string) => (letter === 'n' ? '\n' : letter)),
  );
  return commands.length === script.match(/\btools\.\w+\(/g)?.length ? commands.join('\n') : undefined;
}

/** The label, kind and file of a tool call. Paths in the label are relative to `workingFolder`. */
export function describeToolCall(
  toolName: string,
  input: JsonObject,
  workingFolder = '',
): Pick<Block, 'label' | 'kind' | 'path' | 'toolName' | 'command'> {
  const name = bareName(toolName);
  if (EDITOR_TOOLS.has(name)) {
    const file = asString(input.path);
    const label = `${toolName} ${asString(input.command)} ${relativeTo(workingFolder, file)}`;
    return { label, kind: 'toolCall', path: file || undefined, toolName };
  }
  const path = pathOf(name, input);
  const command = path === undefined ? commandOf(name, input) : undefined;
  const subject = path ?? command ?? firstString(input, SUBJECT_ARGUMENTS) ?? '';
  const kind = PLANNING_TOOLS.has(name) ? 'plan' : 'toolCall';
  return { label: `${toolName} ${relativeTo(workingFolder, subject)}`, kind, path, toolName, command };
}

export function relativeTo(folder: string, path: string): string {
  const isInside = folder !== '' && path.startsWith(folder) && /[\\/]/.test(path.charAt(folder.length));
  return isInside ? path.slice(folder.length + 1) : path;
}

export function layerOfResult(toolName: string | undefined, isError: boolean, callLabel = ''): Layer {
  const name = bareName(toolName ?? '');
  const isView = EDITOR_TOOLS.has(name) && callLabel.startsWith(`${toolName} view `);
  return !isError && (isView || RETRIEVING_TOOLS.has(name)) ? 'retrieved' : 'toolResults';
}
