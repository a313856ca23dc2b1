import type { Check } from '../checks/check';
import { compile, namesRival } from '../checks/compile';
import { ACTS, forbids, partsOf, type Part } from '../checks/parts';
import { grammarsOf } from '../languages/grammar';
import type { FoundRule } from './finder';
import type { Reading } from './reading';
import type { SentenceStore } from './store';
import { termsOf } from './terms';
import { has, tokensOf, type Token } from './tokens';

/** What a rule says, as far as its words tell. */
export interface Meaning {
  /** The stems of the words that tell it apart. */
  terms: string[];
  isBan: boolean;
  /** It says "never" or "from now on". */
  isLasting: boolean;
  /** It says "for now" or "yet". */
  isPassing: boolean;
  /** It says that, or "until I say so", and so any "ok" may end it. */
  awaitsWord: boolean;
  /** It opens as an order, and not with its subject, as "the list must stay sorted" does. */
  isDirect: boolean;
  /** It protects a place and says why, as "it is being audited" does. Such a reason outlasts a request. */
  hasReason: boolean;
  checks: Check[];
  /** The checks cover all that it forbids. */
  isWhollyChecked: boolean;
  /** Equal for rules that forbid the same, or else have the same terms. */
  key: string;
  /** What it asks for, which no other rule can then forbid. */
  wishes: Token[][];
}

export const NO_MEANING: Meaning = {
  terms: [],
  isBan: false,
  isLasting: false,
  isPassing: false,
  awaitsWord: false,
  isDirect: true,
  hasReason: false,
  checks: [],
  isWhollyChecked: false,
  key: '',
  wishes: [],
};

function isReason({ opener, tokens }: Part): boolean {
  return opener === 'because' || (opener !== '' && /^(?:it|its)$/.test(tokens[0]?.text ?? ''));
}

/** Where several languages fit a sentence, the one that knows the most of its words. */
function bestUnderstood(reading: Reading): Pick<Reading, 'grammar' | 'tokens'> {
  const unknown = (tokens: Token[]): number => tokens.filter(({ is }) => is === 'word').length;
  let best: Pick<Reading, 'grammar' | 'tokens'> = reading;
  for (const grammar of reading.grammars.slice(1)) {
    if (unknown(best.tokens) === 0) break;
    const tokens = tokensOf(reading.plain, grammar);
    if (unknown(tokens) < unknown(best.tokens)) best = { grammar, tokens };
  }
  return best;
}

/** The sentences of one rule are in one language. */
function readTogether(sentences: Reading[]): Pick<Reading, 'grammar' | 'tokens'> {
  if (sentences.length === 1) return bestUnderstood(sentences[0] as Reading);
  const [grammar] = grammarsOf(sentences.map(({ plain }) => plain.words).join(' '));
  const tokens = sentences.flatMap(({ plain }, index): Token[] => [
    ...(index > 0 ? [{ is: 'mark' as const, text: ';' }] : []),
    ...tokensOf(plain, grammar),
  ]);
  return { grammar, tokens };
}

export function meaningOf({ sentences, isFirm, isConditional }: FoundRule, store: SentenceStore): Meaning {
  // Most of a document is plain orders, of which only a choice of program can be checked.
  if (!isFirm && !sentences.some(namesRival)) return { ...NO_MEANING, key: sentences.join(' ') };
  const { grammar, tokens } = readTogether(sentences.map((text) => store.read(text)));
  const { isUnspaced = false, isVerbLast } = grammar.language;
  const parts = partsOf(tokens, isVerbLast);
  const { checks, isWhole } = isConditional
    ? { checks: [], isWhole: false }
    : compile(tokens, parts, isUnspaced);
  const bans = parts.filter(forbids);
  // In "sort the parcels, but leave the scale alone" the rule is about the scale.
  const terms = termsOf(isFirm && bans.length > 0 ? bans.flatMap((part) => part.tokens) : tokens);
  const isBan = bans.length > 0;
  return {
    terms,
    isBan,
    isLasting: has(tokens, 'lasting'),
    isPassing: has(tokens, 'passing'),
    awaitsWord: has(tokens, 'passing', 'untilTold'),
    isDirect:
      isUnspaced ||
      (has(
        tokens.filter(({ is }) => is !== 'neutral' && is !== 'minor' && is !== 'mark').slice(0, 1),
        'not',
        'only',
        'must',
        'lasting',
        'before',
        'if',
        ...ACTS,
      ) &&
        !/^no,/i.test(sentences[0] ?? '')),
    hasReason:
      checks.some((check) => check.kind === 'files' && check.paths.length > 0) && parts.some(isReason),
    checks,
    isWhollyChecked: isWhole,
    key: isWhole ? JSON.stringify(checks) : `${isBan} ${terms.toSorted().join(' ') || sentences.join(' ')}`,
    wishes: has(tokens, 'before') ? [] : parts.filter((part) => !forbids(part)).map((part) => part.tokens),
  };
}
