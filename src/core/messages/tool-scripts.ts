import { detached } from '../basics/detached';
import type { FileEdit } from '../model/tool-fact';

// Tools that take free text: a patch in OpenAI's format, or a script that calls other tools.

/** A guess, which bounds the memory that a run's edits keep. Nearly all edits in real runs are shorter. */
const MOST_EDIT_CHARS = 32_000;
const BARE_PATCH = /^\s*(?:apply_patch <<.*\n)?\*\*\* Begin Patch/;
const PATCHED_FILE = /^\*\*\* (Add|Update|Delete) File: (.+)$/m;
const QUOTED_PATCH = /["'`](\*\*\* Begin Patch[^]*)/;
const SCRIPTED_COMMAND = /\bcmd"?: *(["'`])((?:\\.|(?!\1)[^\\])*)\1/g;
/** A guess. A longer script holds data, and is more than a list of commands. */
const MOST_SCRIPT_CHARS = 4000;

export function keptEdit(
  path: string,
  before: string | undefined,
  after: string,
  isDeletion = false,
): FileEdit {
  const isKept = (before?.length ?? 0) + after.length <= MOST_EDIT_CHARS;
  return { path, isDeletion, before: isKept ? before : undefined, after: isKept ? after : '' };
}

/** Undefined where the text neither is a patch nor spells one out in a string. */
export function editsInPatch(text: string): FileEdit[] | undefined {
  if (!text.includes('*** Begin Patch')) return undefined;
  const isScripted = !BARE_PATCH.test(text) && text.includes('tools.apply_patch(');
  if (!isScripted && !BARE_PATCH.test(text)) return undefined;
  const patch = isScripted ? unescaped(QUOTED_PATCH.exec(text)?.[1] ?? '') : text;
  const pieces = patch.split(PATCHED_FILE);
  const edits: FileEdit[] = [];
  for (let at = 1; at < pieces.length; at += 3) {
    const [verb, path = '', lines = ''] = pieces.slice(at, at + 3);
    const marked = (pattern: RegExp): string => lines.match(pattern)?.join('\n') ?? '';
    edits.push(
      keptEdit(
        detached(path.trim()),
        verb === 'Add' ? undefined : marked(/(?<=\n-).*/g),
        marked(/(?<=\n\+).*/g),
        verb === 'Delete',
      ),
    );
  }
  return edits.length > 0 ? edits : undefined;
}

/** Undefined where the script does more than run commands that it spells out. */
export function commandsInScript(script: string): string | undefined {
  if (script.length > MOST_SCRIPT_CHARS) return undefined;
  const commands = [...script.matchAll(SCRIPTED_COMMAND)].map(([, , text = '']) => unescaped(text));
  return commands.length === script.match(/\btools\.\w+\(/g)?.length ? commands.join('\n') : undefined;
}

function unescaped(literal: string): string {
  return literal.replace(/\\(.)/g, (_escape, letter: string) => (letter === 'n' ? '\n' : letter));
}
