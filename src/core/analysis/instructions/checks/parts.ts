import { concatMap } from '../../../basics/concat-map';
import { has, isThing, type Token } from '../text/tokens';

/** A stretch of a sentence that says one thing: "use pnpm", "not npm". */
export interface Part {
  /** The mark or the concept that sets it off from the part before. Empty for the first. */
  opener: string;
  tokens: Token[];
}

const OPENERS = new Set<Token['is']>(['mark', 'and', 'but', 'because', 'if', 'except', 'without']);
export const ACTS: Token['is'][] = [
  'edit',
  'rework',
  'read',
  'remove',
  'add',
  'use',
  'run',
  'install',
  'commit',
  'push',
  'ship',
];
const OBJECTS: Token['is'][] = [
  'anything',
  'code',
  'tests',
  'lockFile',
  'dependency',
  'web',
  'subAgent',
  'comment',
  'emoji',
];

export function hasObject(tokens: readonly Token[]): boolean {
  return tokens.some((token) => isThing(token) || OBJECTS.includes(token.is));
}

/** In a language whose verb comes last, a negation and "instead of" follow what they speak of. */
export function partsOf(tokens: Token[], isVerbLast = false): Part[] {
  const pieces: Part[] = [{ opener: '', tokens: [] }];
  for (const token of tokens) {
    const last = pieces.at(-1) as Part;
    const opener = token.is === 'mark' ? token.text : token.is;
    if (token.is === 'neutral' || token.is === 'untilTold') continue;
    if (!OPENERS.has(token.is)) last.tokens.push(token);
    else if (last.tokens.length > 0 || last.opener === 'if') pieces.push({ opener, tokens: [] });
    else if (token.is !== 'mark' && last.opener !== 'except') last.opener = opener;
  }
  const said = pieces.filter(
    (piece) => piece.tokens.length > 0 || piece.opener === 'if' || piece.opener === 'except',
  );
  return concatMap(joinLists(said), (part) => concatMap(splitChoice(part, isVerbLast), splitActs));
}

/** "Never edit a, b or c" is one part. */
function joinLists(pieces: Part[]): Part[] {
  const parts: Part[] = [];
  pieces.forEach((piece, index) => {
    const last = parts.at(-1);
    if (last && continuesList(last, piece, pieces.slice(index)))
      last.tokens.push({ is: 'or', text: '' }, ...piece.tokens);
    else parts.push(piece);
  });
  return parts;
}

function continuesList(last: Part, { opener, tokens }: Part, rest: Part[]): boolean {
  if (![',', 'and', ':'].includes(opener) || has(tokens, 'word', 'not', 'only', 'may', 'must', 'insteadOf'))
    return false;
  const hasOr = rest.some((piece) => has(piece.tokens, 'or'));
  if (has(tokens, ...ACTS))
    return opener === ',' && hasOr && (tokens[0]?.is === 'or' || !hasObject(last.tokens));
  if (!hasObject(tokens) || tokens[0]?.is === 'in') return false;
  // In "not npm, pnpm please" the second program is the one to use.
  return opener !== ',' || hasOr || rest.some((piece) => piece.opener === 'and') || !has(tokens, 'command');
}

/** "Use a instead of b" and "use a not b" are a wish and a ban. */
function splitChoice(part: Part, isVerbLast: boolean): Part[] {
  const { opener, tokens } = part;
  const at = tokens.findIndex(({ is }) => is === 'insteadOf' || is === 'not');
  if (at < 0) return [part];
  const [ahead, behind] = [tokens.slice(0, at), tokens.slice(at + 1)];
  const isChoice = tokens[at]?.is === 'insteadOf' || (has(ahead, 'command') && has(behind, 'command'));
  if (!isChoice) return [part];
  const wishStart = ahead.length > 0 ? -1 : behind.findIndex(({ is }, index) => is === 'use' && index > 0);
  const [wanted, unwanted] = isVerbLast
    ? [behind, ahead]
    : wishStart < 0
      ? [ahead, behind]
      : [behind.slice(wishStart), behind.slice(0, wishStart)];
  // "Don't use a instead of b" turns it round, and is left alone.
  if (has([...wanted, ...unwanted], 'not')) return [part];
  return [
    { opener, tokens: wanted },
    { opener: 'insteadOf', tokens: [{ is: 'not', text: '' }, ...unwanted] },
  ];
}

/** "Don't push or edit a" is two bans, and "don't edit or delete a" is one. */
function splitActs({ opener, tokens }: Part): Part[] {
  const negation = tokens.filter(({ is }) => is === 'not').slice(0, 1);
  const parts: Part[] = [{ opener, tokens: [] }];
  tokens.forEach((token, index) => {
    const last = parts.at(-1) as Part;
    if (token.is === 'or' && opensOwnAct(tokens, index, last))
      parts.push({ opener: 'or', tokens: [...negation] });
    else last.tokens.push(token);
  });
  return parts;
}

/** Whether what follows the "or" at `index` is an act beside that of `last`. */
function opensOwnAct(tokens: Token[], index: number, last: Part): boolean {
  const isWhole = hasObject(last.tokens) || has(last.tokens, 'commit', 'push', 'ship');
  const next = tokens.slice(index + 1, index + 2);
  const isSharedObject =
    !hasObject(last.tokens) &&
    hasObject(tokens.slice(index)) &&
    !has(tokens, 'command') &&
    has(next, 'commit', 'push');
  const opensAct = has(next, ...ACTS, 'force') || (has(next, 'command') && !hasObject(last.tokens));
  return isWhole && opensAct && !isSharedObject && !has(tokens, 'word');
}

export function forbids({ opener, tokens }: Part): boolean {
  return has(tokens, 'not') || opener === 'without';
}
