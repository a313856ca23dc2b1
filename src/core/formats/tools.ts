import type { Block } from '../model/block';
import type { Layer } from '../model/layers';
import { asString, type JsonObject } from './json';

// What a tool's name and arguments say about its call and its result, for every format.

const RETRIEVING_TOOL = /^(read|notebookread|grep|glob|ls|webfetch|websearch|readmcpresourcetool)$/;
const PLANNING_TOOL = /^(todowrite|taskcreate|exitplanmode)$/;
const PATH_ARGUMENTS = ['file_path', 'filePath', 'notebook_path', 'absolute_path'];
const SUBJECT_ARGUMENTS = [
  'command',
  'cmd',
  'pattern',
  'query',
  'url',
  'path',
  'skill',
  'subject',
  'description',
];

function bareName(toolName: string): string {
  return toolName.toLowerCase().replace(/[_-]/g, '');
}

function firstString(input: JsonObject, keys: string[]): string | undefined {
  return keys.map((key) => asString(input[key])).find(Boolean);
}

/** The label, kind and file of a tool call. Paths in the label are relative to `workingFolder`. */
export function describeToolCall(
  toolName: string,
  input: JsonObject,
  workingFolder = '',
): Pick<Block, 'label' | 'kind' | 'path' | 'toolName' | 'command'> {
  const path = firstString(input, PATH_ARGUMENTS);
  const subject = path ?? firstString(input, SUBJECT_ARGUMENTS) ?? '';
  const kind = PLANNING_TOOL.test(bareName(toolName)) ? 'plan' : 'toolCall';
  const command = path === undefined ? firstString(input, ['command', 'cmd']) : undefined;
  return { label: `${toolName} ${relativeTo(workingFolder, subject)}`, kind, path, toolName, command };
}

export function relativeTo(folder: string, path: string): string {
  const isInside = folder !== '' && path.startsWith(folder) && /[\\/]/.test(path.charAt(folder.length));
  return isInside ? path.slice(folder.length + 1) : path;
}

export function layerOfResult(toolName: string | undefined, isError: boolean): Layer {
  return !isError && RETRIEVING_TOOL.test(bareName(toolName ?? '')) ? 'retrieved' : 'toolResults';
}
