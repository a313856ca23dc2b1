import { remember } from '../../basics/remember';
import type { Action, Activity } from './actions';

/** The part of a file that a call read. */
export interface FileRead {
  action: Action;
  path: string;
  firstLine: number;
  lastLine: number;
}

const SHELL_READ =
  /^(?:cat(?: -n)?|nl -ba|sed -n '?(\d+),(\d+)p'?) '?([^\s'*;|&<>-][^\s'*;|&<>]*)'?(?: \| sed -n '?(\d+),(\d+)p'?)?$/;
const FIRST_LINE = /\b(?:offset|start_?line)"?: ?(\d+)|view_range"?: ?\[(\d+)/i;
const LAST_LINE = /\bend_?line"?: ?(\d+)|view_range"?: ?\[\d+, ?(\d+)/i;
const LINE_COUNT = /\blimit"?: ?(\d+)/;
const SEARCHING_TOOL = /grep|glob|search|find|list|^ls$/i;

const readsByActivity = new WeakMap<Activity, FileRead[]>();

export function fileReadsOf(activity: Activity): FileRead[] {
  return remember(readsByActivity, activity, () =>
    activity.actions.map(fileReadOf).filter((read) => read !== undefined),
  );
}

/** Undefined for a search, a failed read, and a command that prints more than one file. */
function fileReadOf(action: Action): FileRead | undefined {
  if (action.effect !== 'read' || action.result.block.isError) return undefined;
  const { path, command, text = '', toolName = '' } = action.request.block;
  if (path === undefined) return command === undefined ? undefined : shellRead(action, command);
  if (SEARCHING_TOOL.test(toolName)) return undefined;
  const firstLine = numberIn(text, FIRST_LINE) ?? 1;
  const lastLine = numberIn(text, LAST_LINE) ?? firstLine + (numberIn(text, LINE_COUNT) ?? Infinity) - 1;
  return { action, path, firstLine, lastLine };
}

function shellRead(action: Action, command: string): FileRead | undefined {
  const [, first, last, path, pipedFirst, pipedLast] = SHELL_READ.exec(command) ?? [];
  if (!path) return undefined;
  return {
    action,
    path,
    firstLine: Number(first ?? pipedFirst ?? 1),
    lastLine: Number(last ?? pipedLast ?? Infinity),
  };
}

function numberIn(text: string, pattern: RegExp): number | undefined {
  const match = pattern.exec(text);
  return match ? Number(match[1] ?? match[2]) : undefined;
}

export function covers(read: FileRead, other: FileRead): boolean {
  return read.firstLine <= other.firstLine && read.lastLine >= other.lastLine;
}

export function overlaps(read: FileRead, other: FileRead): boolean {
  return read.firstLine <= other.lastLine && read.lastLine >= other.firstLine;
}

const PATCHED_FILE = /\*\*\* (?:Update|Add|Delete) File: ([^\n\\]+)/g;

/** The files that an action changed, as far as its call names them. */
export function filesWrittenBy({ effect, request, result }: Action): string[] {
  if (effect !== 'write' || result.block.isError) return [];
  const { path, text = '' } = request.block;
  return path === undefined ? Array.from(text.matchAll(PATCHED_FILE), ([, file = '']) => file) : [path];
}
