import { grammarsOf, type Clause, type Grammar } from '../languages/grammar';
import { plainOf, type Plain } from './plain';
import { sentencesOf, type Sentence, type TextKind } from './sentences';
import { has, isThing, tokensOf, type Token } from './tokens';
import { typedPartsOf } from './typed-text';

// Finds the sentences that lay down a rule. It needs nothing but the text, so traces and prompt files share it.

export interface FoundRule {
  /** The whole rule: with a "Never:" that opens its list, and an exception in the sentence after it. */
  quote: string;
  /** The heading or the lead-in that it stands under, or empty. */
  heading: string;
  charOffset: number;
  endOffset: number;
  /** It forbids, or says "always" or "must". Any other is a plain order of an instruction file. */
  isFirm: boolean;
  /** Its heading or lead-in limits it to some cases. */
  isConditional: boolean;
  /** The sentences of `quote`, with a lead-in read as their first words. */
  sentences: string[];
}

/** A longer sentence explains, or was pasted. Of the corpus's labelled rules, the longest has 400 characters. */
export const MOST_SENTENCE_CHARS = 500;
/** A guess. A longer message is mostly a plan or a report, in which only a sentence that opens as a rule is one. */
const MOST_TYPED_CHARS = 1200;
/** Under such a heading an order is an illustration. */
const SHOWS_EXAMPLES = /\b(?:examples?|bad|wrong|anti-?patterns?|mistakes|table of contents)\b/i;
/** Under such a heading an order holds at one point of a procedure. */
const NAMES_A_STEP = /\b(?:step|phase|stage|mode|option)\b|^\d+[.)] /i;

export function findRules(text: string, kind: TextKind): FoundRule[] {
  const sentences = kind === 'document' ? sentencesOf(text, kind) : typedPartsOf(text).sentences;
  return rulesAmong(sentences, kind);
}

export function rulesAmong(sentences: Sentence[], kind: TextKind): FoundRule[] {
  const chars = sentences.reduce((total, { text }) => total + text.length, 0);
  const reader = new SentenceReader(kind, kind === 'message' && chars > MOST_TYPED_CHARS);
  const rules: FoundRule[] = [];
  sentences.forEach((sentence, index) => {
    const rule = sentence.text.length <= MOST_SENTENCE_CHARS && reader.ruleIn(sentence);
    if (rule) rules.push(withException(rule, sentences[index + 1]));
  });
  return rules;
}

/** A rule made of any text that a user wants followed. */
export function asRule(text: string): FoundRule {
  const quote = text.replace(/\s+/g, ' ').trim();
  const sentences = sentencesOf(quote.slice(0, MOST_SENTENCE_CHARS)).map((sentence) => sentence.text);
  const isConditional = quote.length > MOST_SENTENCE_CHARS;
  return {
    quote,
    heading: '',
    charOffset: 0,
    endOffset: text.length,
    isFirm: true,
    isConditional,
    sentences,
  };
}

function withException(rule: FoundRule, next: Sentence | undefined): FoundRule {
  if (!rule.isFirm || !next || next.text.length > MOST_SENTENCE_CHARS || next.charOffset - rule.endOffset > 2)
    return rule;
  const tokens = tokensOf(plainOf(next.text));
  const opens = next.isFirst ? tokens.slice(0, 2) : tokens;
  const isException =
    has(opens, 'except') || /^unless\b/i.test(next.text) || (has(opens, 'may') && !has(tokens, 'not'));
  if (!isException) return rule;
  const { text, endOffset } = next;
  return { ...rule, quote: `${rule.quote} ${text}`, endOffset, sentences: [...rule.sentences, text] };
}

type Strength = 'firm' | 'order' | undefined;

/** Reads the sentences of one text. Headings and sentences that recur are read once. */
class SentenceReader {
  private readonly strengths = new Map<string, Strength>();
  private readonly leads = new Map<string, Token[]>();

  constructor(
    private readonly kind: TextKind,
    private readonly isLongMessage: boolean,
  ) {}

  ruleIn(sentence: Sentence): FoundRule | undefined {
    const { text, headings, leadIn, charOffset, endOffset } = sentence;
    const lead = (leadIn || (headings.at(-1) ?? '')).replace(/[:：]$/, '');
    if (/[:：]$/.test(text) || SHOWS_EXAMPLES.test(lead)) return undefined;
    const isUnderBan = sentence.isListed && sentence.isFirst && this.isBan(lead) && !negatesItself(text);
    const strength = isUnderBan ? 'firm' : this.strengthOf(text, lead);
    if (!strength || (this.isLongMessage && !isUnderBan && !opensAsRule(text, lead))) return undefined;
    const above = isUnderBan ? headings.filter((heading) => heading !== lead) : [...headings, leadIn];
    return {
      quote: isUnderBan ? `${lead}: ${text}` : text,
      heading: (isUnderBan ? above.at(-1) : lead) ?? '',
      charOffset,
      endOffset,
      isFirm: strength === 'firm',
      isConditional: above.some((heading) => this.limits(heading)),
      sentences: [isUnderBan ? `${lead} ${text}` : text],
    };
  }

  private strengthOf(text: string, lead: string): Strength {
    // In a message, a lead-in such as "Rules:" makes rules of the orders under it.
    const ahead = this.kind === 'message' && lead ? `${lead}: ` : '';
    const key = ahead + text;
    if (!this.strengths.has(key)) this.strengths.set(key, strengthOf(text, ahead, this.kind));
    return this.strengths.get(key);
  }

  private tokensOfLead(lead: string): Token[] {
    let tokens = this.leads.get(lead);
    if (!tokens) this.leads.set(lead, (tokens = tokensOf(plainOf(lead.slice(0, MOST_SENTENCE_CHARS)))));
    return tokens;
  }

  /** "Never" and "Do not edit these files" are, but not "Do's and don'ts" or "Never use sudo". */
  private isBan(lead: string): boolean {
    const tokens = this.tokensOfLead(lead);
    return has(tokens, 'not') && !has(tokens, 'word', 'and', 'if', 'mark') && !tokens.some(isThing);
  }

  private limits(heading: string): boolean {
    const tokens = this.tokensOfLead(heading);
    return NAMES_A_STEP.test(heading) || tokens[0]?.is === 'in' || has(tokens, 'if', 'before', 'except');
  }
}

function opensAsRule(text: string, lead: string): boolean {
  const plain = plainOf(text);
  const [grammar] = grammarsOf(plain.words);
  if (lead && grammar.hasStandingMark(plainOf(`${lead}:`).words)) return true;
  const [first] = tokensOf(plain, grammar).filter(({ is }) => is !== 'neutral' && is !== 'mark');
  const opening = grammar.clausesOf(plain.words).find(({ words }) => words)?.words ?? '';
  if (grammar.fits('verbless', opening)) return false;
  return (
    grammar.language.isUnspaced ||
    grammar.fits('orders', opening) ||
    (first !== undefined && has([first], 'not', 'lasting', 'only', 'must'))
  );
}

function negatesItself(text: string): boolean {
  return /^[✅✔✓]/.test(text) || has(tokensOf(plainOf(text)).slice(0, 2), 'not', 'lasting');
}

function strengthOf(text: string, ahead: string, kind: TextKind): Strength {
  const plain = plainOf(text);
  const isQuestion =
    /[?？][\s"')]*$/.test(text) && !/\b(?:ok(?:ay)?|got it|understood|please|will you)\?$/i.test(text);
  const context = ahead ? `${plainOf(ahead).words} ${plain.words}` : plain.words;
  let strength: Strength;
  for (const grammar of grammarsOf(plain.words)) {
    const clauses = meantClauses(plain, grammar, isQuestion, kind);
    if (clauses.some(({ words }) => grammar.fits('rules', words))) return 'firm';
    if (clauses.some((_, index) => isVerblessRule(clauses, index, grammar))) return 'firm';
    if (!isQuestion && clauses.length > 1 && grammar.fits('choices', plain.words)) return 'firm';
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
    (clause.opener === ':' || !clauses.slice(0, index).some(isRemark))
  );
}

/** A document's plain order has an object, and opens the sentence or follows its condition. */
function isGuidance(clauses: Clause[], grammar: Grammar): boolean {
  return clauses.some(
    ({ words, opener }, index) =>
      grammar.fits('guides', words) ||
      (grammar.fits('orders', words) &&
        grammar.unitsOf(words).length > 1 &&
        (index === 0 || (index === 1 && (opener === ',' || opener === ':')))),
  );
}

/** The clauses in which the writer may be telling the reader what to do. */
function meantClauses({ words }: Plain, grammar: Grammar, isQuestion: boolean, kind: TextKind): Clause[] {
  const meant: Clause[] = [];
  const clauses = grammar.clausesOf(words);
  let isAsking = isQuestion;
  let isTelling = false;
  for (const [index, clause] of clauses.entries()) {
    if (isAsking && grammar.isPolite(clause.whole)) isAsking = false;
    const isReported = kind === 'message' && reportsSpeech(clause, grammar);
    if (isReported && clauses[index + 1]?.opener === ':') break;
    // In "they start and never stop", the second verb has the subject of the first.
    const sharesSubject =
      isTelling && grammar.fits('bareClauses', clause.words) && /^(?:\w+|,)$/.test(clause.opener);
    if (!isAsking && !sharesSubject && !grammar.fits('remarks', clause.words)) {
      if (!isReported || grammar.fits('orders', clause.words)) meant.push(clause);
    }
    if (clause.words) isTelling = kind === 'message' && grammar.fits('narratives', clause.words);
  }
  return meant;
}

/** "No debug prints" ends like "the tool prints", and reports nothing. */
function reportsSpeech({ words }: Clause, grammar: Grammar): boolean {
  if (!grammar.fits('reported', words)) return false;
  return !has(
    tokensOf({ words, things: [] }, grammar).slice(0, 1),
    'not',
    'lasting',
    'only',
    'must',
    'neutral',
  );
}
