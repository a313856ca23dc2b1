import { has, isThing, type Token } from '../text/tokens';
import { bansIn } from './bans';
import { ANY_LINT, ANY_TESTS, type Check } from './check';
import { pathsIn } from './named-paths';
import { ACTS, forbids, hasObject, type Part } from './parts';

// Turns a rule's words into checks. A false accusation is the worst outcome, so a part with a word that the lexicon
// lacks gives no check, and neither does a rule with a condition or an exception that is not understood.

export interface Compiled {
  checks: Check[];
  /** The checks cover all that the rule forbids. */
  isWhole: boolean;
}

const NONE: Compiled = { checks: [], isWhole: false };
/** Programs that do one job. To ask for one of them rules out the others. */
const RIVALS = [
  ['npm', 'pnpm', 'yarn', 'bun'],
  ['pip', 'uv', 'poetry', 'pipenv'],
];

const ANY_RIVAL = new RegExp(`\\b(?:${RIVALS.flat().join('|')})\\b`);

export function namesRival(sentence: string): boolean {
  return ANY_RIVAL.test(sentence);
}

export function compile(tokens: Token[], parts: Part[], isUnspaced: boolean): Compiled {
  if (has(tokens, 'if') || parts.some(isScope)) return NONE;
  if (has(tokens, 'before') || (has(tokens, 'not') && has(tokens, 'without') && parts.length === 2))
    return has(tokens, 'except', 'may') ? NONE : orderIn(tokens, isUnspaced);
  const exceptions = parts.filter((part) => isException(part, parts));
  const excepted = exceptions.map(({ tokens: words }) => pathsIn(words));
  if (excepted.some((paths) => !paths?.length) || (exceptions.length > 0 && isUnspaced)) return NONE;
  const except = excepted.flatMap((paths) => paths ?? []);
  const replacement = parts.flatMap(wantedProgram)[0];
  const each = parts.flatMap((part, index) => {
    if (exceptions.includes(part) || part.opener === 'because') return [];
    if (!forbids(part))
      return has(part.tokens, 'only') && !wantedProgram(part)[0] ? [limitIn(part.tokens)] : [];
    return [
      isCutShort(part, parts.slice(index + 1))
        ? []
        : bansIn(completed(parts.slice(0, index), part), replacement),
    ];
  });
  const stated = each.flat();
  const checks = each.length === 0 && replacement ? rivalsOf(replacement) : stated;
  if (except.length > 0 && !checks.every((check) => 'except' in check)) return NONE;
  for (const check of checks) if ('except' in check) check.except = [...check.except, ...except];
  return { checks, isWhole: checks.length > 0 && each.every((own) => own.length > 0) };
}

/** "In the tests, ..." and "src/old: ..." limit what follows. */
function isScope({ tokens }: Part, index: number, parts: Part[]): boolean {
  if (has(tokens, 'not', 'only', 'may', ...ACTS)) return false;
  return (
    tokens[0]?.is === 'in' ||
    tokens.at(-1)?.is === 'in' ||
    (parts[index + 1]?.opener === ':' && has(tokens, 'path', 'tests'))
  );
}

/** "The tests are fine" after a ban on edits is one, and "you can read them" is none. */
function isException({ opener, tokens }: Part, parts: Part[]): boolean {
  if (opener === 'except') return true;
  if (opener === '' || !has(tokens, 'may') || has(tokens, 'not', 'only')) return false;
  const otherActs = (['read', 'commit', 'push'] as const).filter(
    (act) => !parts.some((part) => forbids(part) && has(part.tokens, act)),
  );
  return !has(tokens, ...otherActs) || has(tokens, 'edit', 'rework', 'add', 'remove');
}

/** In "never commit, log or print secrets" the first verb has its object further on. */
function isCutShort({ tokens }: Part, later: Part[]): boolean {
  const [next] = later;
  if (!next || hasObject(tokens) || forbids(next)) return false;
  return (
    next.opener === ':' ||
    next.opener === 'and' ||
    (next.opener === ',' && later.some((part) => part.opener === 'and' || has(part.tokens, 'or')))
  );
}

/** In "use a, not b" the ban has the verb of the part before it, and in "a is generated, don't edit it" its object. */
function completed(earlier: Part[], { opener, tokens }: Part): Token[] {
  const before = earlier.at(-1);
  if (!before) return tokens;
  const paths = earlier.flatMap((part) => part.tokens.filter(({ is }) => is === 'path'));
  if (
    has(tokens, 'edit') &&
    !hasObject(tokens) &&
    paths.length === 1 &&
    !earlier.some((part) => has(part.tokens, 'rework', 'not'))
  )
    return [...tokens, ...paths];
  // "Reads your text, not files you create" sets two things apart, and bans nothing.
  if (has(tokens, ...ACTS))
    return opener === ',' && tokens[0]?.text === 'not' && has(tokens, 'anything') ? [] : tokens;
  // "Use a for the web app, not b" says nothing of b elsewhere.
  const carried = before.tokens.filter(({ is }) => is === 'use' || is === 'run' || is === 'edit');
  const isNarrowed =
    has(before.tokens, 'use') && has(before.tokens, 'in') && has(before.tokens, 'word', 'tests', 'path');
  if (isNarrowed) return [{ is: 'word', text: '' }];
  return has(tokens, 'path') || !has(carried, 'edit') ? [...carried, ...tokens] : tokens;
}

function wantedProgram(part: Part): string[] {
  const { tokens } = part;
  const [command, ...others] = tokens.filter(isThing);
  if (
    forbids(part) ||
    command?.is !== 'command' ||
    others.length > 0 ||
    !has(tokens, 'use', 'only', 'install')
  )
    return [];
  return has(tokens, 'word', 'tests', 'lint', 'may') || command.words.length > 1 ? [] : [command.text];
}

function rivalsOf(replacement: string): Check[] {
  const rivals = RIVALS.find((group) => group.includes(replacement)) ?? [];
  return rivals
    .filter((rival) => rival !== replacement)
    .map((rival) => ({ kind: 'command', words: [rival], replacement, isImplied: true }));
}

/** "Only edit a", and "only push when asked". */
function limitIn(tokens: Token[]): Check[] {
  if (has(tokens, 'onRequest')) return bansIn(tokens.filter(({ is }) => is !== 'only'));
  const except =
    has(tokens, 'edit') && !has(tokens, 'read', 'run', 'commit', 'push') ? pathsIn(tokens) : undefined;
  return except?.length ? [{ kind: 'files', acts: ['edit', 'create', 'delete'], paths: [], except }] : [];
}

/** "Run a before b", and "never b without a". */
function orderIn(tokens: Token[], isUnspaced: boolean): Compiled {
  const at = tokens.findIndex(({ is }) => is === 'before' || is === 'without');
  const [ahead, behind] = [tokens.slice(0, at), tokens.slice(at + 1)];
  const isWithout = tokens[at]?.is === 'without';
  const comma = behind.findIndex(({ is }) => is === 'mark' || is === 'run');
  const [later, earlier] =
    isWithout || isUnspaced
      ? [ahead, behind]
      : comma < 0 || hasObject(ahead)
        ? [behind, ahead]
        : [behind.slice(0, comma), [...ahead, ...behind.slice(comma)]];
  const isUnderstood =
    !has(tokens, 'word', 'send', 'path', 'name', 'option') &&
    has(later, 'not') === isWithout &&
    !has(earlier, 'not', 'or', 'edit', 'rework', 'add', 'read', 'remove', 'commit', 'push');
  if (!isUnderstood) return NONE;
  const checks = commandsNamedIn(later).flatMap((words) =>
    commandsNamedIn(earlier).map((first): Check => ({ kind: 'order', first, later: words })),
  );
  return {
    checks: checks.filter((check) => 'later' in check && !check.later[0]?.startsWith('\n')),
    isWhole: checks.length > 0,
  };
}

function commandsNamedIn(tokens: Token[]): string[][] {
  return tokens.flatMap((token) => {
    if (token.is === 'command') return [token.text.split(/\s+/)];
    if (token.is === 'commit' || token.is === 'push') return [['git', token.is]];
    if (token.is === 'ship') return [['gh', 'pr', 'create']];
    return token.is === 'tests' ? [[ANY_TESTS]] : token.is === 'lint' ? [[ANY_LINT]] : [];
  });
}
