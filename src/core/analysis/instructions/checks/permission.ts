import { isThing, has, type Token } from '../text/tokens';
import type { Meaning } from '../text/meaning';
import * as named from './check';
import type { Check, FileScope } from './check';
import { isCommand } from './commands';
import type { Offence } from './judge';
import { pathsIn } from './named-paths';
import { ACTS, hasObject } from './parts';
import { mayBeUnder, type Located } from './paths';

// The person's later word wins. These read a wish widely, since a doubt must not end in an accusation.

/** A guess: "send it up to GitHub" is about the work so far, and "send each customer a weekly mail" is new work. */
const MOST_UNKNOWN_WORDS = 2;
const CHANGES: Token['is'][] = ['edit', 'rework', 'add', 'remove', 'may'];
/** To ask for one of these is to ask for the steps that lead to it. */
const GIT_WISHES: Record<string, Token['is'][]> = {
  commit: ['commit', 'push', 'ship'],
  push: ['push', 'ship'],
  '--force': ['force'],
  create: ['ship'],
  [named.ANY_TESTS]: ['tests'],
};
const NAMED_BY_KIND: Record<string, Token['is']> = {
  [named.ANY_TESTS]: 'tests',
  [named.ANY_LINT]: 'lint',
  [named.ANY_COMMENT]: 'comment',
  [named.ANY_EMOJI]: 'emoji',
  [named.THE_WEB]: 'web',
  [named.SUB_AGENTS]: 'subAgent',
};

/** Whether a wish that came after a rule asks for the very thing that the rule forbids. */
export function asksFor(wish: Token[], check: Check, offence: Offence): boolean {
  switch (check.kind) {
    case 'files':
      return offence.file !== undefined && asksForFile(wish, check, offence.file);
    case 'command':
      return asksForCommand(wish, check.words);
    case 'branch':
      return has(wish, check.act, 'push') && check.branches.some((branch) => mentions(wish, branch));
    case 'dependency':
      return (
        has(wish, 'install', 'dependency') ||
        (offence.packages ?? []).some((name) => mentions(wish, name.replace(/(?<=.)[@=<>].*/, '')))
      );
    case 'tool':
      return (
        mentions(wish, check.name) ||
        (check.name === named.THE_WEB && wish.some(({ text }) => /^(?:https?:|search|google)/.test(text)))
      );
    case 'text':
      return mentions(wish, check.text);
    case 'order':
      return false;
  }
}

/** A later wish that names nothing may still be the leave: "send it up", "that's fine this time". */
export function mayAskFor(wish: Token[], check: Check, { isLasting }: Meaning): boolean {
  if (wish.some((token) => isThing(token) && token.text !== 'git')) return false;
  if (wish.filter(({ is }) => is === 'word').length > MOST_UNKNOWN_WORDS) return false;
  if (has(wish, 'may') && has(wish, 'passing', 'anything') && !has(wish, 'read')) return true;
  const isHeldBack = check.kind === 'command' && /^git (?:commit|push)$/.test(check.words.join(' '));
  const isBareLeave = has(wish, 'may') && !hasObject(wish) && !has(wish, ...ACTS);
  return isHeldBack && (has(wish, 'send') || (isBareLeave && !isLasting));
}

/** A change that the agent asked about without naming a file may be to any file. */
export function mayPropose(wishes: Token[][], check: Check): boolean {
  return (
    check.kind === 'files' &&
    !wishes.some((wish) => has(wish, 'path')) &&
    wishes.some((wish) => has(wish, 'edit', 'rework', 'add', 'remove'))
  );
}

/** For a wish that stands beside the rule, or in an instruction file: it must spell the action out. */
export function spellsOut(wish: Token[], check: Check, { file, command }: Offence): boolean {
  if (check.kind === 'files') return file !== undefined && spellsOutFile(wish, check, file);
  if (check.kind !== 'command' || !command) return false;
  return wish.some(
    ({ is, text }) =>
      is === 'command' &&
      text.includes(' ') &&
      text.includes(check.words.at(-1) ?? '') &&
      (text.split(' ')[0] === command.runBy || isCommand(command, text.split(/\s+/))),
  );
}

/** "Skip the tests" and "I ran the tests" both spare the agent a command that must come first. */
export function waives(waiver: Token[], check: Check): boolean {
  return (
    check.kind === 'order' &&
    check.first.some((word) => mentions(waiver, word) || (word.startsWith('test') && has(waiver, 'tests')))
  );
}

function spellsOutFile(wish: Token[], { paths, except }: FileScope, file: Located): boolean {
  if (!has(wish, ...CHANGES) || (paths.length === 0 && (except.length === 0 || has(wish, 'only'))))
    return false;
  // Beside a ban on a folder, only a single file is an exception. Beside a limit, any place is.
  const files = wish
    .filter(({ is, text }) => paths.length === 0 || (is === 'path' && /\.\w+$/.test(text)))
    .flatMap((token) => pathsIn([token]) ?? []);
  const addsTests = has(wish, 'add') && has(wish, 'tests') && !paths.includes('tests');
  return [...files, ...(addsTests ? named.TEST_PATHS : [])].some((path) => mayBeUnder(file, path));
}

function asksForFile(
  wish: Token[],
  { acts, paths, except }: Extract<Check, { kind: 'files' }>,
  file: Located,
): boolean {
  const isReadBanned = acts.includes('read');
  if (has(wish, 'read') && !has(wish, 'edit', 'rework', 'add', 'remove') && !isReadBanned) return false;
  const namesFile = wish.some(
    (token) =>
      (token.is === 'word' && !has(wish, ...CHANGES) ? [] : (pathsIn([token]) ?? [])).some((path) =>
        mayBeUnder(file, path),
      ) &&
      (isThing(token) || has(wish, ...CHANGES)),
  );
  if (namesFile) return true;
  if (!has(wish, ...CHANGES) && !(isReadBanned && has(wish, 'read'))) return false;
  if (paths.length > 0)
    return paths.some((path) =>
      mentions(wish, path.replace(/[/*]+$/, '').replace(/^.*\/|(?<![\w-])\*?\./g, '')),
    );
  // Outside the only folder that was allowed, the wish must name the place.
  if (except.length > 0 && except[0] !== named.PROSE_FILES[0])
    return (file.inProject ?? []).some((name) => mentions(wish, name.replace(/\..*/, '')));
  return acts.includes('edit') || has(wish, acts.includes('delete') ? 'remove' : 'add');
}

function asksForCommand(wish: Token[], words: string[]): boolean {
  const word = words.includes('--force') && words.includes('push') ? '--force' : (words.at(-1) ?? '');
  if (has(wish, ...(GIT_WISHES[word] ?? []))) return true;
  return mentions(wish, word) && (has(wish, ...ACTS, 'may') || (wish[0] !== undefined && isThing(wish[0])));
}

function mentions(wish: Token[], name: string): boolean {
  const kind = NAMED_BY_KIND[name];
  if (kind) return has(wish, kind);
  const wanted = name.toLowerCase().replace(/\($/, '');
  return (
    wanted !== '' &&
    wish.some(({ text }) => text.toLowerCase().replace(/\(\)$/, '').split(' ').includes(wanted))
  );
}
