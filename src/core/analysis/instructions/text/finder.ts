import { ACTS, hasObject } from '../checks/parts';
import type { Reading } from './reading';
import { endsInColon, sentencesOf, type Sentence, type TextKind } from './sentences';
import { SentenceStore } from './store';
import { opensAsRule, type Strength } from './strength';
import { has, isThing, type Token } from './tokens';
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
const MOST_SENTENCE_CHARS = 500;
/** A guess. A longer message is mostly a plan or a report, in which only a sentence that opens as a rule is one. */
const MOST_TYPED_CHARS = 1200;
/** A guess: "Never edit them directly by hand." is about the longest rule that names nothing. */
const MOST_BARE_RULE_CHARS = 50;
/** A guess: what bears on a list stands in the last words ahead of it. */
const MOST_LEAD_CHARS = 120;
/** Under such a heading an order is an illustration. */
const SHOWS_EXAMPLES = /\b(?:examples?|bad|wrong|anti-?patterns?|mistakes|table of contents)\b/i;
/** Under such a heading an order holds at one point of a procedure. */
const NAMES_A_STEP = /\b(?:step|phase|stage|mode|option)\b|^\d+[.)] /i;
/** Under such a sub-heading a rule holds in one part of the project. */
const NAMES_A_PART =
  /^(?:front-?end|back-?end|server|client|mobile|ios|android|docker|ci|production|windows)$/i;

export function findRules(text: string, kind: TextKind): FoundRule[] {
  const store = new SentenceStore();
  const sentences = kind === 'document' ? sentencesOf(text, kind) : typedPartsOf(text, store).sentences;
  return rulesAmong(sentences, kind, store);
}

export function rulesAmong(sentences: Sentence[], kind: TextKind, store: SentenceStore): FoundRule[] {
  const chars = sentences.reduce((total, { text }) => total + text.length, 0);
  const reader = new SentenceReader(kind, kind === 'message' && chars > MOST_TYPED_CHARS, store);
  const rules: FoundRule[] = [];
  sentences.forEach((sentence, index) => {
    const rule = sentence.text.length <= MOST_SENTENCE_CHARS && reader.ruleIn(sentence);
    if (!rule || (kind === 'message' && takesBack(sentences[index + 1], store))) return;
    const whole = sentence.isFirst ? rule : withSubject(rule, sentences[index - 1], store);
    rules.push(withException(whole, sentences[index + 1], store));
  });
  return rules;
}

/** "Scratch that" and "just kidding" mean the sentence before them. "Forget what I said" means an earlier one. */
function takesBack(next: Sentence | undefined, store: SentenceStore): boolean {
  if (!next || next.text.length > MOST_BARE_RULE_CHARS) return false;
  const { grammar, clauses, tokens } = store.read(next.text);
  const pointsElsewhere = hasObject(tokens) || has(tokens, ...ACTS, 'minor');
  return !pointsElsewhere && grammar.fits('lifts', clauses.at(-1)?.words ?? '');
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

/** In "`gen/` is generated. Do not edit it." the rule needs the sentence before it. */
function withSubject(rule: FoundRule, before: Sentence | undefined, store: SentenceStore): FoundRule {
  if (
    !before ||
    !rule.isFirm ||
    rule.quote.length > MOST_BARE_RULE_CHARS ||
    before.text.length > MOST_SENTENCE_CHARS
  )
    return rule;
  if (!/[/.]\w|\w\//.test(before.text)) return rule;
  const { tokens } = store.read(rule.quote);
  if (
    !has(tokens, 'edit') ||
    hasObject(tokens) ||
    has(tokens, 'word') ||
    !has(store.read(before.text).tokens, 'path')
  )
    return rule;
  const { text, charOffset } = before;
  return { ...rule, quote: `${text} ${rule.quote}`, charOffset, sentences: [text, ...rule.sentences] };
}

function withException(rule: FoundRule, next: Sentence | undefined, store: SentenceStore): FoundRule {
  if (!rule.isFirm || !next || next.text.length > MOST_SENTENCE_CHARS || next.charOffset - rule.endOffset > 2)
    return rule;
  const reading = store.read(next.text);
  if (!reading.grammar.mayExcept(reading.plain.words)) return rule;
  const { tokens } = reading;
  const opens = next.isFirst ? tokens.slice(0, 2) : tokens;
  const isException =
    has(opens, 'except') || /^unless\b/i.test(next.text) || (has(opens, 'may') && !has(tokens, 'not'));
  if (!isException) return rule;
  const { text, endOffset } = next;
  return { ...rule, quote: `${rule.quote} ${text}`, endOffset, sentences: [...rule.sentences, text] };
}

/** Reads the sentences of one text. */
class SentenceReader {
  constructor(
    private readonly kind: TextKind,
    private readonly isLongMessage: boolean,
    private readonly store: SentenceStore,
  ) {}

  ruleIn(sentence: Sentence): FoundRule | undefined {
    const { text, headings, leadIn, charOffset, endOffset } = sentence;
    const lead = (leadIn || (headings.at(-1) ?? '')).slice(-MOST_LEAD_CHARS).replace(/[:：]$/, '');
    if (endsInColon(text) || SHOWS_EXAMPLES.test(lead)) return undefined;
    const reading = this.store.read(text);
    const isUnderBan = sentence.isListed && sentence.isFirst && this.isBan(lead) && !negatesItself(reading);
    const strength = isUnderBan ? 'firm' : this.strengthOf(reading, lead);
    if (!strength) return undefined;
    const above = isUnderBan ? headings.filter((heading) => heading !== lead) : [...headings, leadIn];
    return {
      quote: isUnderBan ? `${lead}: ${text}` : text,
      heading: (isUnderBan ? above.at(-1) : lead) ?? '',
      charOffset,
      endOffset,
      isFirm: strength === 'firm',
      isConditional: above.some(
        (heading, depth) => this.limits(heading) || (depth > 0 && NAMES_A_PART.test(heading)),
      ),
      sentences: [isUnderBan ? `${lead} ${text}` : text],
    };
  }

  private strengthOf(sentence: Reading, lead: string): Strength {
    const { store } = this;
    const strength = store.strengthOf(sentence, lead, this.kind);
    if (!strength || !this.isLongMessage) return strength;
    return opensAsRule(sentence, lead ? store.read(`${lead}:`) : undefined) ? strength : undefined;
  }

  private tokensOfLead(lead: string): Token[] {
    return this.store.read(lead.slice(0, MOST_SENTENCE_CHARS)).tokens;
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

function negatesItself({ text, tokens }: Reading): boolean {
  return /^[✅✔✓]/.test(text) || has(tokens.slice(0, 2), 'not', 'lasting');
}
