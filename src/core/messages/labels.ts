import { withoutServer } from '../agents/tools';
import { relativeTo } from '../basics/file-name';
import type { Layer } from '../model/layers';
import type { Effect, ToolFact } from '../model/tool-fact';
import { effectOf, printedFileOf } from '../shell/reading';
import type { BlockDraft } from './block-draft';

// What a block is called, in words that someone who has never seen the agent's insides knows.

const VERBS: Partial<Record<Effect, string>> = {
  read: 'Read',
  search: 'Search',
  fetch: 'Fetch',
  edit: 'Edit',
  run: 'Run',
  delegate: 'Sub-agent:',
};
/** Agents show their users such names as `Bash` and `Grep`, and keep `exec` and `apply_patch` to themselves. */
const INNER_NAME = /_|^(?:exec|shell)$/;
/** Other commands are not parsed for their label. */
const MAY_PRINT_FILE = /^(?:cat|nl|sed -n) [^;&\n]*$/;
const CHANGE_OF_FOLDER = /^cd \S+ && /;

/** `subject` is the call's file, command or query. Paths are relative to `workingFolder`. */
export function toolCallLabel(
  { name, isKnown }: { name: string; isKnown: boolean },
  tool: ToolFact,
  subject: string,
  workingFolder: string,
): string {
  const isReading = isKnown && MAY_PRINT_FILE.test(tool.command ?? '') && effectOf(tool) === 'read';
  const printed = isReading ? printedFileOf(tool) : undefined;
  if (printed) {
    const { path, lines } = printed;
    return `Read ${relativeTo(workingFolder, path)}${lines ? `:${lines.first}-${lines.last}` : ''}`;
  }
  const verb = isKnown && subject && INNER_NAME.test(name) ? VERBS[tool.effect] : undefined;
  const action = verb ?? (tool.server ? `${tool.server}: ${withoutServer(name)}` : name);
  return `${action} ${relativeTo(workingFolder, subject.replace(CHANGE_OF_FOLDER, ''))}`;
}

const ADDED_TEXTS: Partial<Record<Layer, string>> = { system: 'System text', memory: 'Instructions' };
const OPENING_TAG = /^\s*<([a-z][\w -]{2,40})>/;
const OPENING_HEADING = /^\s*#+ (.{1,60})\n/;

/** A text that the agent adds is named by its tag or its heading. Any other is named by its start. */
export function labelOf({ label, layer, text }: BlockDraft): string {
  const prefix = ADDED_TEXTS[layer];
  if (label !== undefined || !prefix) return label ?? text;
  const name = OPENING_TAG.exec(text)?.[1]?.replace(/[_-]/g, ' ') ?? OPENING_HEADING.exec(text)?.[1];
  return name ? `${prefix}: ${name}` : text;
}
