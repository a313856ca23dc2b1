import { ARGUMENT_ROLES, asksPerson, knownEffectOf, serverOf, withoutServer } from '../agents/tools';
import type { ArgumentRole } from '../agents/tool-words';
import { asArray, asObjects, asString, asStrings, type JsonObject } from '../basics/json';
import type { Block } from '../model/block';
import type { Layer } from '../model/layers';
import { onlyLooks, type Effect, type FileEdit, type LineRange, type ToolFact } from '../model/tool-fact';
import { toolCallLabel } from './labels';
import { commandsInScript, editsInPatch, keptEdit } from './tool-scripts';

// Turns a tool's name and arguments into a typed fact, for every format.

type Arguments = Partial<Record<ArgumentRole, unknown>>;

/** For a tool that no agent of ours has. */
const GUESSED_EFFECTS: [RegExp, Effect][] = [
  [/stdin|wait|sleep|poll|monitor/, 'wait'],
  [/todo|plan(?![et])/, 'plan'],
  [/edit|write|patch|replace|insert/, 'edit'],
  [/^(?:list|ls$|grep|glob|find|search)|_search$/, 'search'],
  [/^(?:read|view|get|fetch|query|lookup|retriev)/, 'fetch'],
];
/** What a label shows where the call has no file and no command. */
const SUBJECT_ARGUMENTS =
  'pattern query url path dir_path skill subject description task_name agent_name'.split(' ');
const NO_PATHS: readonly string[] = [];

/** Paths in the label are relative to `workingFolder`. `namespace` is that of a tool whose name leaves it out. */
export function describeToolCall(
  toolName: string,
  input: JsonObject,
  workingFolder = '',
  namespace = '',
): Pick<Block, 'label' | 'kind' | 'path'> & { tool: ToolFact } {
  const known = knownEffectOf(toolName);
  const given = byRole(input);
  const effect = known === 'viewOrEdit' ? (input.command === 'view' ? 'read' : 'edit') : known;
  const tool = factOf(effect ?? guessEffect(toolName, given), given, workingFolder);
  tool.asksPerson = asksPerson(toolName);
  if (!known) tool.server = serverOf(namespace || toolName);
  const path = tool.effect === 'search' ? undefined : tool.paths[0];
  const subject = path ?? tool.command ?? subjectOf(input);
  const label = toolCallLabel({ name: toolName, isKnown: known !== undefined }, tool, subject, workingFolder);
  return { label, kind: known === 'plan' && hasSteps(input) ? 'plan' : 'toolCall', path, tool };
}

function byRole(input: JsonObject): Arguments {
  const given: Arguments = {};
  for (const key in input) {
    const role = ARGUMENT_ROLES.get(key);
    if (role) given[role] ??= input[key];
  }
  return given;
}

function guessEffect(toolName: string, given: Arguments): Effect {
  const name = withoutServer(toolName)
    .toLowerCase()
    .replace(/^.*(?:__|\.)/, '');
  const effect = GUESSED_EFFECTS.find(([pattern]) => pattern.test(name))?.[1];
  if (effect === 'fetch' && given.file) return 'read';
  return effect ?? (given.command ? 'run' : 'other');
}

function factOf(effect: Effect, given: Arguments, workingFolder: string): ToolFact {
  const isOnFiles = effect === 'read' || effect === 'edit' || effect === 'search';
  const path = asString(given.file) || (isOnFiles ? asString(given.place) : '');
  const edits = effect === 'edit' || effect === 'run' ? editsOf(path, given) : undefined;
  const command = effect === 'run' && !edits ? commandOf(given) : undefined;
  return {
    // A shell tool or a script may be handed a patch.
    effect: edits ? 'edit' : effect,
    name: effect === 'skill' || effect === 'delegate' ? asString(given.name) || undefined : undefined,
    server: undefined,
    asksPerson: false,
    paths: path ? [path] : (edits?.map((edit) => edit.path) ?? NO_PATHS),
    lines: effect === 'read' ? linesOf(given) : undefined,
    edits,
    command,
    commands: undefined,
    folder: asString(given.folder) || workingFolder,
  };
}

function commandOf(given: Arguments): string | undefined {
  if (typeof given.command === 'string') return given.command || undefined;
  const words = asStrings(given.command);
  if (words.length === 0) return commandsInScript(asString(given.patch));
  return words.length === 3 && /^-l?c$/.test(words[1] ?? '') ? words[2] : words.map(quoted).join(' ');
}

function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function editsOf(path: string, given: Arguments): FileEdit[] | undefined {
  if (!path) return editsInPatch(asString(given.patch ?? asArray(given.command).at(-1) ?? given.command));
  if (given.content !== undefined) return [keptEdit(path, undefined, asString(given.content))];
  const replacements = given.edits ? asObjects(given.edits).map(byRole) : [given];
  return replacements.map(({ before, after }) => keptEdit(path, asString(before), asString(after)));
}

function linesOf(given: Arguments): LineRange | undefined {
  const [from = given.firstLine, to = given.lastLine] = asArray(given.lineRange);
  const first = Number(from) > 0 ? Number(from) : 1;
  const last = Number(to) > 0 ? Number(to) : first + Number(given.lineCount) - 1;
  return first > 1 || last >= first ? { first, last: last >= first ? last : null } : undefined;
}

function subjectOf(input: JsonObject): string {
  for (const key of SUBJECT_ARGUMENTS) if (input[key] && typeof input[key] === 'string') return input[key];
  return '';
}

/** A call that only ticks off or looks up one step does not hold the plan. */
function hasSteps(input: JsonObject): boolean {
  return Object.keys(input).some((key) => ARGUMENT_ROLES.get(key) === 'steps');
}

/** A guessed effect is not enough to call a result retrieved. */
export function layerOfResult(
  toolName: string | undefined,
  isError: boolean,
  call: ToolFact | undefined,
): Layer {
  const known = isError ? undefined : knownEffectOf(toolName ?? '');
  const effect = known === 'viewOrEdit' ? call?.effect : known;
  return effect && onlyLooks(effect) ? 'retrieved' : 'toolResults';
}
