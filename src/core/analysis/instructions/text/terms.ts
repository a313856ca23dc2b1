import { grammarsOf } from '../languages/grammar';
import { has, isThing, type Token } from './tokens';

// Tells when a text repeats a rule, also in other words: by what the rule is about, and not by its verb.

/** A guess: two of three terms make a repeat, and one of two does not. */
const LEAST_SHARED_TERMS = 0.6;
/** A guess. A longer sentence is a list or a log, in which any words can meet. */
const MOST_RESTATEMENT_CHARS = 600;
/** A guess at how much of a text tells its language. */
const LANGUAGE_CHARS = 200;
/** A plan is JSON, with a step in each string. */
const SENTENCE = /(?:[^\n.!?。"]|[.!?](?! )|"(?![,}]))+/g;
const WORD = /[^\s/\\.*@()`-]+/g;
const SUBJECTS = new Set<Token['is']>(
  'word commit push force ship send install tests lint lockFile dependency web subAgent comment emoji commitMessage'.split(
    ' ',
  ) as Token['is'][],
);
const EMPTY_WORDS = new Set(
  `about and are been can could have how that them these they this those than very was what will would src lib module thing
  way user asked`.split(/\s+/),
);

/** Stems of the words that carry a text's meaning. `includes` finds a stem in its other forms. */
export function termsOf(tokens: readonly Token[]): string[] {
  const terms = new Set<string>();
  let letters = '';
  for (const token of tokens) {
    // In a script without spaces, each two letters that the lexicon lacks make a term.
    const isLetter = token.is === 'word' && token.text >= '\u3040';
    if (isLetter && letters) terms.add(letters + token.text);
    letters = isLetter ? token.text : '';
    if (isLetter || !(isThing(token) || SUBJECTS.has(token.is))) continue;
    for (const word of token.text.toLowerCase().match(WORD) ?? [])
      if ((word.length > 2 || token.is !== 'word') && !EMPTY_WORDS.has(word)) terms.add(stemOf(word));
  }
  // A rule such as "Do not edit files" is about nothing but its verb.
  return terms.size > 0
    ? [...terms]
    : tokens
        .filter((token) => has([token], 'edit', 'remove', 'add', 'read', 'anything', 'code'))
        .map(({ text }) => stemOf(text));
}

function stemOf(word: string): string {
  return word.length <= 4 ? word : word.slice(0, 4) + word.slice(4, 8).replace(/(?:ing|in|ed|es|e|s)$/, '');
}

/** For comparing with terms, which have no accents. */
function foldedText(text: string): string {
  return text.toLowerCase().replace(/[à-ÿ]/g, (letter) => letter.normalize('NFD').charAt(0));
}

export function holdsTerms(
  terms: readonly string[],
  folded: string,
  leastShare = LEAST_SHARED_TERMS,
): boolean {
  let mayMiss = terms.length - Math.ceil(terms.length * leastShare);
  for (let at = 0; at < terms.length; at++)
    if (!folded.includes(terms[at] as string) && --mayMiss < 0) return false;
  return terms.length > 0;
}

/** A text that is searched for one rule after another. It is cut into sentences only if it holds a rule's terms. */
export class RestatementSearch {
  private readonly folded: string;
  private restrictions: { text: string; charOffset: number }[] | undefined;

  constructor(text: string) {
    this.folded = foldedText(text);
  }

  holds(terms: readonly string[], leastShare?: number): boolean {
    return holdsTerms(terms, this.folded, leastShare);
  }

  /** Where it repeats a rule, or -1. Merely naming the same things is no repeat. */
  offsetOf(terms: readonly string[]): number {
    if (!this.restrictions && !this.holds(terms)) return -1;
    this.restrictions ??= restrictionsIn(this.folded);
    return this.restrictions.find(({ text }) => holdsTerms(terms, text))?.charOffset ?? -1;
  }
}

/** The sentences that forbid, limit or demand something, and the items of a list that opens with such words. */
function restrictionsIn(folded: string): { text: string; charOffset: number }[] {
  const [grammar] = grammarsOf(folded.slice(0, LANGUAGE_CHARS));
  const found: { text: string; charOffset: number }[] = [];
  let isUnderRestriction = false;
  for (const { 0: text, index: charOffset } of folded.matchAll(SENTENCE)) {
    const restricts = text.length <= MOST_RESTATEMENT_CHARS && grammar.restricts(text);
    const isListed = /^\s*(?:[-*]|\d+\.) /.test(text);
    if (restricts || (isListed && isUnderRestriction)) found.push({ text, charOffset });
    if (!isListed) isUnderRestriction = restricts && /:\W*$/.test(text.slice(-4));
  }
  return found;
}
