import { forbids, partsOf } from '../checks/parts';
import type { PatternName } from '../languages/grammar';
import { rulesAmong, type FoundRule } from './finder';
import type { Reading } from './reading';
import { sentencesOf, type TextKind } from './sentences';
import type { SentenceStore } from './store';
import { has, type Token } from './tokens';
import { typedPartsOf, type TypedParts } from './typed-text';

/** Something that the person said or agreed to, and that may allow what a rule forbids. */
export interface Saying {
  /** Counts the person's messages up to it. It is 0 for an instruction file. */
  number: number;
  words: { readonly wishes: Token[][]; readonly waivers: Token[][]; readonly isAssent?: boolean };
  /** The words are a question of the agent's, to which the person said yes. */
  isProposal?: boolean;
}

/** `isStated`: it says outright that a rule is over. Otherwise it allows something. */
interface Lift {
  tokens: Token[];
  isStated: boolean;
}

/** One of a message's first sentences, or its last. The reading of a long one is that of its start. */
interface End {
  text: string;
  reading: Reading;
}

/** A guess: a request stands in a message's first sentences, or in its last. */
const OPENING_SENTENCES = 3;
/** A guess, which bounds the search of a long text for what it allows. */
const MOST_SENTENCES = 200;
/** Guesses, which bound the work: how much of a sentence is read, and how many terms stand for a task. */
const MOST_SENTENCE_CHARS = 500;
const MOST_TASK_TERMS = 12;
const NO_REQUESTS: PatternName[] = ['rules', 'remarks', 'assents', 'lifts'];

function asksForWork({ plain, grammar, clauses }: Reading): boolean {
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
  private knownTyped: TypedParts | undefined;
  private knownRules: FoundRule[] | undefined;
  private knownIsRequest: boolean | undefined;
  private knownTerms: string[] | undefined;
  private knownLifts: Lift[] | undefined;
  private knownEnds: End[] | undefined;
  private knownParts: { wishes: Token[][]; others: Token[][] } | undefined;

  constructor(
    private readonly text: string,
    private readonly kind: TextKind,
    private readonly store: SentenceStore,
  ) {}

  get rules(): FoundRule[] {
    return (this.knownRules ??= rulesAmong(this.typed.sentences, this.kind, this.store));
  }

  get isReview(): boolean {
    return this.typed.isReview;
  }

  /** It holds what a terminal printed. */
  get hasLog(): boolean {
    return this.typed.hasLog;
  }

  /** It asks for some work, beside any rules that it lays down. */
  get isRequest(): boolean {
    return (this.knownIsRequest ??= this.ends.some(({ reading }) => asksForWork(reading)));
  }

  get isQuestion(): boolean {
    return this.ends.some(({ text }) => /[?？]$/.test(text)) && !this.isRequest;
  }

  /** Its first or its last sentence opens with "yes" or "go on". */
  get isAssent(): boolean {
    return [this.ends[0]?.reading, this.ends.at(-1)?.reading].some((each) =>
      each?.grammar.fits('assents', each.clauses[0]?.whole ?? ''),
    );
  }

  /** After a question, whatever does not refuse, ask back or ask for other work may be a yes. */
  get mayAgree(): boolean {
    return (
      !this.isRequest && !this.isQuestion && !this.ends.some(({ reading }) => has(reading.tokens, 'not'))
    );
  }

  /** It opens with "also", and so adds to the request before it. */
  get isAddition(): boolean {
    const first = this.ends[0]?.reading;
    return first?.grammar.fits('additions', first.plain.words) ?? false;
  }

  /** Of its first sentence, and of the next while they are few. */
  get terms(): string[] {
    if (this.knownTerms) return this.knownTerms;
    const terms = new Set<string>();
    for (const { reading } of this.ends)
      if (terms.size < MOST_TASK_TERMS) for (const term of reading.terms) terms.add(term);
    return (this.knownTerms = [...terms].slice(0, MOST_TASK_TERMS));
  }

  /** The sentences that take a rule back or allow something, as tokens. */
  get lifts(): Lift[] {
    return (this.knownLifts ??= this.ends
      .map((end) => this.liftIn(end))
      .filter((lift) => lift !== undefined));
  }

  /** The parts of its sentences that may ask for something. */
  get wishes(): Token[][] {
    return this.parts.wishes;
  }

  /** The parts that forbid, or speak of the writer: "skip the tests", "I ran the tests". */
  get waivers(): Token[][] {
    return this.parts.others;
  }

  private get typed(): TypedParts {
    const { text, kind } = this;
    return (this.knownTyped ??=
      kind === 'message'
        ? typedPartsOf(text, this.store)
        : { sentences: sentencesOf(text, kind), isReview: false, hasLog: false });
  }

  private get ends(): End[] {
    return (this.knownEnds ??= this.typed.sentences
      .filter((_, index, all) => index < OPENING_SENTENCES || index === all.length - 1)
      .map(({ text }) => ({ text, reading: this.read(text) })));
  }

  private read(sentence: string): Reading {
    return this.store.read(sentence.slice(0, MOST_SENTENCE_CHARS));
  }

  private liftIn({ text, reading }: End): Lift | undefined {
    const { grammar, clauses, plain } = reading;
    const isStated = clauses.some(({ words }) => grammar.fits('lifts', words));
    if (!isStated && !grammar.allows(plain.words)) return undefined;
    const { tokens } = reading;
    if (isStated) return { tokens, isStated };
    const isRule = this.rules.some(({ quote }) => quote.includes(text));
    const isAllowing = has(tokens, 'may') && !has(tokens, 'not', 'passing', 'if') && !text.endsWith('?');
    return isAllowing && !isRule ? { tokens, isStated } : undefined;
  }

  private get parts(): { wishes: Token[][]; others: Token[][] } {
    if (this.knownParts) return this.knownParts;
    const [wishes, others]: [Token[][], Token[][]] = [[], []];
    // An item of a list under "Never:" is read with those words.
    const underBans = new Map(this.rules.map((rule) => [rule.charOffset, rule.sentences[0]]));
    for (const sentence of sentencesOf(this.text, this.kind).slice(0, MOST_SENTENCES)) {
      const { grammar, clauses, tokens } = this.read(underBans.get(sentence.charOffset) ?? sentence.text);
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
