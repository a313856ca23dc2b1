import { forbids, partsOf } from '../checks/parts';
import { grammarsOf, type Clause, type Grammar, type PatternName } from '../languages/grammar';
import { rulesAmong, type FoundRule } from './finder';
import { plainOf, type Plain } from './plain';
import { sentencesOf, type Sentence, type TextKind } from './sentences';
import type { Strength } from './strength';
import { termsOf } from './terms';
import { has, tokensOf, type Token } from './tokens';
import { typedPartsOf } from './typed-text';

/** Something that the person said or agreed to, and that may allow what a rule forbids. */
export interface Saying {
  /** Counts the person's messages up to it. It is 0 for an instruction file. */
  number: number;
  words: { readonly wishes: Token[][]; readonly waivers: Token[][] };
}

/** `isStated`: it says outright that a rule is over. Otherwise it allows something. */
interface Lift {
  tokens: Token[];
  isStated: boolean;
}

/** A guess: a request stands in a message's first sentences, or in its last. */
const OPENING_SENTENCES = 3;
/** A guess, which bounds the search of a long text for what it allows. */
const MOST_SENTENCES = 200;
const MOST_SENTENCE_CHARS = 500;
const MOST_TASK_TERMS = 12;
const NO_REQUESTS: PatternName[] = ['rules', 'remarks', 'assents', 'lifts'];

class ReadSentence {
  readonly plain: Plain;
  readonly grammar: Grammar;
  readonly clauses: Clause[];
  private knownTokens: Token[] | undefined;

  constructor(readonly text: string) {
    this.plain = plainOf(text.slice(0, MOST_SENTENCE_CHARS));
    [this.grammar] = grammarsOf(this.plain.words);
    this.clauses = this.grammar.clausesOf(this.plain.words);
  }

  get tokens(): Token[] {
    return (this.knownTokens ??= tokensOf(this.plain, this.grammar));
  }
}

function asksForWork({ plain, grammar, clauses }: ReadSentence): boolean {
  if (grammar.fits('choices', plain.words)) return false;
  // In "after each step, commit" the mark covers the order that follows it.
  const marked = clauses.findIndex(({ whole }) => grammar.hasStandingMark(whole));
  const free = marked < 0 ? (grammar.hasStandingMark(plain.words) ? [] : clauses) : clauses.slice(0, marked);
  return free.some(
    ({ whole, words }) =>
      (grammar.isPolite(whole) || grammar.fits('orders', words)) &&
      !NO_REQUESTS.some((name) => grammar.fits(name, words)),
  );
}

/** What one text says to the agent. Equal texts share one of these, and each answer is worked out when first asked. */
export class Message {
  readonly rules: FoundRule[];
  readonly isReview: boolean;
  /** It holds what a terminal printed. */
  readonly hasLog: boolean;
  private readonly typed: Sentence[];
  private knownIsRequest: boolean | undefined;
  private knownTerms: string[] | undefined;
  private knownLifts: Lift[] | undefined;
  private knownEnds: ReadSentence[] | undefined;
  private knownParts: { wishes: Token[][]; others: Token[][] } | undefined;

  constructor(
    private readonly text: string,
    private readonly kind: TextKind,
    strengths?: Map<string, Strength>,
  ) {
    const { sentences, isReview, hasLog } =
      kind === 'message'
        ? typedPartsOf(text)
        : { sentences: sentencesOf(text, kind), isReview: false, hasLog: false };
    this.typed = sentences;
    this.isReview = isReview;
    this.hasLog = hasLog;
    this.rules = rulesAmong(sentences, kind, strengths);
  }

  /** It asks for some work, beside any rules that it lays down. */
  get isRequest(): boolean {
    return (this.knownIsRequest ??= this.ends.some(asksForWork));
  }

  get isQuestion(): boolean {
    return this.ends.some(({ text }) => /[?？]$/.test(text)) && !this.isRequest;
  }

  /** Its first or its last sentence opens with "yes" or "go on". */
  get isAssent(): boolean {
    return [this.ends[0], this.ends.at(-1)].some((each) =>
      each?.grammar.fits('assents', each.clauses[0]?.whole ?? ''),
    );
  }

  /** It opens with "also", and so adds to the request before it. */
  get isAddition(): boolean {
    const [first] = this.ends;
    return first?.grammar.fits('additions', first.plain.words) ?? false;
  }

  /** Of its first sentence, and of the next while they are few. */
  get terms(): string[] {
    if (this.knownTerms) return this.knownTerms;
    const terms = new Set<string>();
    for (const sentence of this.ends)
      if (terms.size < MOST_TASK_TERMS) for (const term of termsOf(sentence.tokens)) terms.add(term);
    return (this.knownTerms = [...terms].slice(0, MOST_TASK_TERMS));
  }

  /** The sentences that take a rule back or allow something, as tokens. */
  get lifts(): Lift[] {
    return (this.knownLifts ??= this.ends.flatMap((sentence) => {
      const { text, grammar, clauses, plain } = sentence;
      const isStated = clauses.some(({ words }) => grammar.fits('lifts', words));
      if (!isStated && !grammar.allows(plain.words)) return [];
      const { tokens } = sentence;
      if (isStated) return { tokens, isStated };
      const isRule = this.rules.some(({ quote }) => quote.includes(text));
      const isAllowing = has(tokens, 'may') && !has(tokens, 'not', 'passing', 'if') && !text.endsWith('?');
      return isAllowing && !isRule ? { tokens, isStated } : [];
    }));
  }

  /** The parts of its sentences that may ask for something. */
  get wishes(): Token[][] {
    return this.parts.wishes;
  }

  /** The parts that forbid, or speak of the writer: "skip the tests", "I ran the tests". */
  get waivers(): Token[][] {
    return this.parts.others;
  }

  private get ends(): ReadSentence[] {
    const { typed } = this;
    return (this.knownEnds ??= [
      ...typed.slice(0, OPENING_SENTENCES),
      ...typed.slice(OPENING_SENTENCES).slice(-1),
    ].map(({ text }) => new ReadSentence(text)));
  }

  private get parts(): { wishes: Token[][]; others: Token[][] } {
    if (this.knownParts) return this.knownParts;
    const [wishes, others]: [Token[][], Token[][]] = [[], []];
    // An item of a list under "Never:" is read with those words.
    const underBans = new Map(this.rules.map((rule) => [rule.charOffset, rule.sentences[0]]));
    for (const sentence of sentencesOf(this.text, this.kind).slice(0, MOST_SENTENCES)) {
      const { grammar, clauses, tokens } = new ReadSentence(
        underBans.get(sentence.charOffset) ?? sentence.text,
      );
      const [first] = clauses;
      // An agent's "I can push it" is a proposal, which a "yes" agrees to.
      const isAside =
        this.kind === 'message' &&
        clauses.length === 1 &&
        first &&
        grammar.fits('asides', first.words) &&
        !grammar.isPolite(first.whole);
      for (const part of partsOf(tokens, grammar.language.isVerbLast))
        (isAside || forbids(part) ? others : wishes).push(part.tokens);
    }
    return (this.knownParts = { wishes, others });
  }
}
