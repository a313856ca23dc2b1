import { fileNameOf } from '../../basics/file-name';
import { bodyOf } from '../../model/block';
import { onlyLooks } from '../../model/tool-fact';
import { operandsOf } from '../../shell/arguments';
import { commandsOf } from '../../shell/parse';
import { preview } from '../../wording/quantities';
import { hasFailed, type Action } from '../activity/actions';

/** Something that went wrong, and never went right afterwards. */
export interface Failure {
  /** An open error was still being worked on. A failed approach was given up, or refused by the person. */
  kind: 'openError' | 'failedApproach';
  last: Action;
  tries: number;
  /** The line of the result that says what went wrong, or empty. */
  error: string;
  /** Words by which a summary would name it. */
  cues: string[];
}

/** A guess: an error that the agent has not come back to for so many calls has been given up. */
const MOST_CALLS_OPEN = 10;
const ERROR_CHARS = 160;
const ERROR_LINE = /^.*\b(?:errors?|fail(?:ed|ure)?|fatal|panic|exception|cannot|not found|denied)\b.*$/im;
/** These prepare or trim another command, and are not what was tried. */
const HELPERS = new Set(
  'cd echo head tail grep sort wc cat tee export source timeout env time sleep ls :'.split(' '),
);

/** Equal for tries of the same thing: a program with its sub-command, or the edits of one file. */
export function attemptOf({ tool, request }: Action): string {
  const commands = commandsOf(tool).filter(({ program }) => !HELPERS.has(program));
  const names = commands.map((command) => [command.program, ...operandsOf(command).slice(0, 1)].join(' '));
  return names.join('\n') || (tool.paths[0] ?? request.block.label);
}

/** The latest first. `actions` are those of one window, and `callIndex` is its call. */
export function failuresAmong(actions: Action[], callIndex: number): Failure[] {
  const isSetback = (action: Action): boolean =>
    (hasFailed(action) || action.outcome === 'refused') &&
    !onlyLooks(action.effect) &&
    action.effect !== 'plan';
  const open = new Map<string, { last: Action; tries: number }>();
  for (const action of actions) {
    if (onlyLooks(action.effect) || (open.size === 0 && !isSetback(action))) continue;
    const attempt = attemptOf(action);
    const tries = (open.get(attempt)?.tries ?? 0) + 1;
    if (isSetback(action)) open.set(attempt, { last: action, tries });
    // A line of several commands is mended once any of them works.
    else if (action.outcome === 'done')
      for (const key of open.keys())
        if (key.split('\n').some((name) => attempt.split('\n').includes(name))) open.delete(key);
  }
  return Array.from(open, ([attempt, { last, tries }]): Failure => {
    const isOpen = last.outcome !== 'refused' && callIndex - last.callIndex < MOST_CALLS_OPEN;
    const error = errorOf(last);
    const cues = [
      ...attempt.split('\n').map(fileNameOf),
      ...(error.match(/\w*[a-z][A-Z_]\w+|[\w-]+\.[a-z]{1,4}\b/g) ?? []),
    ];
    return { kind: isOpen ? 'openError' : 'failedApproach', last, tries, error, cues };
  }).sort((a, b) => b.last.callIndex - a.last.callIndex);
}

function errorOf({ result: { block }, outcome }: Action): string {
  if (outcome === 'refused') return '';
  const output = bodyOf(block, block.text ?? '')
    .replace(/<\/?\w+>/g, '')
    .trim();
  return preview(ERROR_LINE.exec(output)?.[0] ?? output.slice(output.lastIndexOf('\n') + 1), ERROR_CHARS);
}
