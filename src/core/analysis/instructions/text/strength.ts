import type { Clause, Grammar } from '../languages/grammar';
import type { Reading } from './reading';
import type { TextKind } from './sentences';
import { has, tokensOf } from './tokens';

// Whether one sentence lays down a rule, by the patterns of its language.

/** `order` is a plain order, which is a rule only in a document. */
export type Strength = 'firm' | 'order' | undefined;

/** `lead` is the heading or the lead-in that it stands under, with a colon. */
export function opensAsRule({ grammar, tokens, clauses }: Reading, lead: Reading | undefined): boolean {
  if (lead && grammar.hasStandingMark(lead.plain.words)) return true;
  const first = tokens.find(({ is }) => is !== 'neutral' && is !== 'minor' && is !== 'mark');
  const opening = clauses.find(({ words }) => words)?.words ?? '';
  if (grammar.fits('verbless', opening)) return false;
  return (
    grammar.language.isUnspaced ||
    grammar.fits('orders', opening) ||
    (first !== undefined && has([first], 'not', 'lasting', 'only', 'must'))
  );
}

export function strengthOf(sentence: Reading, ahead: Reading | undefined, kind: TextKind): Strength {
  const { text, plain } = sentence;
  const isQuestion =
    /[?？][\s"')]*$/.test(text) && !/\b(?:ok(?:ay)?|got it|understood|please|will you)\?$/i.test(text);
  const context = ahead ? `${ahead.plain.words} ${plain.words}` : plain.words;
  let strength: Strength;
  for (const grammar of sentence.grammars) {
    if (!grammar.mayHoldRule(plain.wordList) && !(ahead && grammar.mayHoldRule(ahead.plain.wordList))) {
      if (kind === 'document' && !isQuestion && isGuidance(sentence.clausesIn(grammar), grammar))
        strength = 'order';
      continue;
    }
    const clauses = meantClauses(sentence.clausesIn(grammar), grammar, isQuestion, kind);
    if (clauses.some(({ words }) => grammar.fits('rules', words))) return 'firm';
    if (clauses.some((_, index) => isVerblessRule(clauses, index, grammar))) return 'firm';
    if (!isQuestion && clauses.length > 0 && grammar.fits('choices', plain.words)) return 'firm';
    const hasOrder = clauses.some(({ words }) => grammar.fits('orders', words));
    if (hasOrder && grammar.hasStandingMark(context)) return 'firm';
    if (kind === 'document' && isGuidance(clauses, grammar)) strength = 'order';
  }
  return strength;
}

/** After a remark, as in "it builds, no warnings", such a clause is a remark too. */
function isVerblessRule(clauses: Clause[], index: number, grammar: Grammar): boolean {
  const isRemark = ({ words }: Clause): boolean =>
    words.includes(' ') &&
    !grammar.fits('orders', words) &&
    !grammar.fits('verbless', words) &&
    !grammar.fits('assents', words);
  const clause = clauses[index] as Clause;
  return (
    grammar.fits('verbless', clause.words) &&
    (clause.opener === ':' || clause.opener === 'so' || !clauses.slice(0, index).some(isRemark))
  );
}

/** A document's plain order has an object, and opens the sentence or follows its condition. */
function isGuidance(clauses: Clause[], grammar: Grammar): boolean {
  return clauses.some(
    ({ words, opener }, index) =>
      grammar.fits('guides', words) ||
      (grammar.fits('orders', words) &&
        grammar.unitsOf(words.split(' ')).length > 1 &&
        (index === 0 || (index === 1 && (opener === ',' || opener === ':')))),
  );
}

/** The clauses in which the writer may be telling the reader what to do. */
function meantClauses(clauses: Clause[], grammar: Grammar, isQuestion: boolean, kind: TextKind): Clause[] {
  const meant: Clause[] = [];
  let isAsking = isQuestion;
  let isTelling = false;
  for (let index = 0; index < clauses.length; index++) {
    const clause = clauses[index] as Clause;
    if (isAsking && grammar.isPolite(clause.whole)) isAsking = false;
    const isReported = kind === 'message' && reportsSpeech(clause, grammar);
    if (isReported && clauses[index + 1]?.opener === ':') break;
    // In "they start and never stop", the second verb has the subject of the first.
    const sharesSubject =
      isTelling && grammar.fits('bareClauses', clause.words) && /^(?:\w+|,)$/.test(clause.opener);
    const isFaultReport =
      kind === 'message' &&
      /\b(?:must|should) /.test(clause.words) &&
      grammar.fits('afterthoughts', clauses[index + 1]?.words ?? '');
    if (!isAsking && !sharesSubject && !isFaultReport && !grammar.fits('remarks', clause.words)) {
      if (!isReported || grammar.fits('orders', clause.words)) meant.push(clause);
    }
    if (clause.words && index < clauses.length - 1)
      isTelling = kind === 'message' && grammar.fits('narratives', clause.words);
  }
  return meant;
}

/** "No debug prints" ends like "the tool prints", and reports nothing. */
function reportsSpeech({ words }: Clause, grammar: Grammar): boolean {
  if (!grammar.fits('reported', words)) return false;
  return !has(
    tokensOf({ wordList: words.split(' '), things: [] }, grammar).slice(0, 1),
    'not',
    'lasting',
    'only',
    'must',
    'neutral',
  );
}
