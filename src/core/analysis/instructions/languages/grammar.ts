import { remember } from '../../../basics/remember';
import { chinese } from './chinese';
import { english } from './english';
import { french } from './french';
import { german } from './german';
import { japanese } from './japanese';
import { korean } from './korean';
import type { Concept, Language } from './language';
import { Lexicon, type Phrase } from './lexicon';
import { portuguese } from './portuguese';
import { russian } from './russian';
import { spanish } from './spanish';

export type PatternName =
  | 'afterthoughts'
  | 'verbless'
  | 'choices'
  | 'additions'
  | 'orders'
  | 'rules'
  | 'guides'
  | 'remarks'
  | 'narratives'
  | 'bareClauses'
  | 'reported'
  | 'asides'
  | 'assents'
  | 'lifts';

export interface Clause {
  /** Without its fillers. Empty where it was nothing else. */
  words: string;
  /** With them. */
  whole: string;
  /** The mark or the word ahead of it. Empty for the first. */
  opener: string;
}

const UNSPACED_UNIT = /[^ \u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]+|[^ ]/g;
/**
 * V8 first compiles a pattern to bytecode, which takes several times as long for these as machine code does. A first
 * subject of over 1,000 characters makes it skip that step.
 */
const LONG_SUBJECT = '\n'.repeat(1001);
/** V8 does not optimise a pattern of over 20,480 characters, which then takes five times as long. */
const MOST_PATTERN_CHARS = 18_000;
const compact = (source: string): string => source.replace(/\n\s*/g, '');

function compiled(source: string): RegExp {
  const pattern = new RegExp(compact(source));
  pattern.test(LONG_SUBJECT);
  return pattern;
}

/** Joins alternatives into as few patterns as a length allows. */
function joinedInto(mostChars: number, sources: string[]): string[] {
  const joined: string[] = [];
  for (const source of sources) {
    const fits = (joined.at(-1)?.length ?? Infinity) + source.length < mostChars;
    joined.push(fits ? `${joined.pop()}|${source}` : source);
  }
  return joined;
}

/** A language's words as patterns and tables. Each is made when it is first used, as most runs need one language. */
export class Grammar {
  private readonly patterns = new Map<string, RegExp>();
  private readonly lists = new Map<PatternName, RegExp[]>();
  private cues: Set<string> | undefined;
  private lexicon: Lexicon | undefined;

  constructor(readonly language: Language) {}

  /** Whether a clause fits one of the language's lists. */
  fits(name: PatternName, clause: string): boolean {
    const { isUnspaced, [name]: sources } = this.language;
    if (!sources) return false;
    const patterns = this.lists.get(name) ?? this.compileList(name, sources);
    // Every word is followed by a space, so that a pattern needs no test for the end of a word.
    const subject = isUnspaced ? clause : `${clause} `;
    return patterns.some((pattern) => pattern.test(subject));
  }

  mayHoldRule(words: readonly string[]): boolean {
    const { cues } = this.language;
    if (!cues) return true;
    const known = (this.cues ??= new Set(cues.split(/\s+/)));
    return words.some((word) => known.has(word));
  }

  /** Whether a text in lower case has a word that forbids, limits or demands. */
  restricts(text: string): boolean {
    return this.phrasesOf('not|only|must|lasting|without|insteadOf|before').test(text);
  }

  mayExcept(text: string): boolean {
    return this.phrasesOf('may|except|if').test(text);
  }

  allows(text: string): boolean {
    return this.phrasesOf('may').test(text);
  }

  hasStandingMark(sentence: string): boolean {
    const { isUnspaced, standing } = this.language;
    const pattern =
      this.patterns.get('standing') ??
      this.compile('standing', isUnspaced ? standing.join('|') : `(?:^| )(?:${standing.join('|')})(?= |$)`);
    return pattern.test(sentence);
  }

  isPolite(clause: string): boolean {
    const pattern =
      this.patterns.get('polite') ??
      this.compile('polite', `^(?:${this.fillers})*(?:${this.language.polite})`);
    return pattern.test(`${clause} `);
  }

  clausesOf(sentence: string): Clause[] {
    const { joins, polite, isVerbLast } = this.language;
    const breaks =
      this.patterns.get('breaks') ?? this.compile('breaks', ` ([,;:()~${joins ? `]|${joins}` : ']'})(?= )`);
    const fillers =
      this.patterns.get('fillers') ??
      this.compile('fillers', `^(?:${this.fillers}${isVerbLast ? '' : `|(?:${polite}) ?`})*`);
    const pieces = ` ${sentence} `.split(breaks);
    const clauses: Clause[] = [];
    for (let at = 0, opener = ''; at < pieces.length; at += 2) {
      const whole = pieces[at]?.trim() ?? '';
      // Of ", but" the comma counts, and of ", so" the word.
      if (whole) clauses.push({ whole, words: `${whole} `.replace(fillers, '').trim(), opener });
      if (whole || pieces[at + 1] === 'so' || (!opener && clauses.length > 0)) opener = pieces[at + 1] ?? '';
    }
    return clauses;
  }

  /** Words, or single letters in a script without spaces. */
  unitsOf(words: string[]): string[] {
    return this.language.isUnspaced ? (words.join(' ').match(UNSPACED_UNIT) ?? []) : words;
  }

  phraseAt(units: readonly string[], at: number): Phrase | undefined {
    return (this.lexicon ??= this.readLexicon()).phraseAt(units, at);
  }

  private compileList(name: PatternName, sources: string[]): RegExp[] {
    const patterns = joinedInto(MOST_PATTERN_CHARS, sources).map((any) =>
      compiled(this.language.isUnspaced ? any : `^(?:${any.replaceAll('$', '(?= $)')})(?= )`),
    );
    this.lists.set(name, patterns);
    return patterns;
  }

  /** Finds the phrases of some concepts, which is much cheaper than making tokens. */
  private phrasesOf(concepts: string): RegExp {
    return this.patterns.get(concepts) ?? this.compile(concepts, this.sourceOf(concepts.split('|')));
  }

  private sourceOf(concepts: string[]): string {
    const phrases = Object.entries(this.language.lexicon)
      .filter(([key]) => concepts.includes(key.split(' ')[0] ?? ''))
      .flatMap(([, list = '']) => compact(list).split('|'))
      .map((phrase) => phrase.replace('*', '\\S*').replace(/nt\b/, "n['’]?t").replaceAll(' ', '[ -]'));
    const any = phrases.join('|');
    return this.language.isUnspaced
      ? phrases.map((phrase) => phrase.split('').join(' ?')).join('|')
      : `(?:^|[\\s("*])(?:${any})(?![a-zа-я])`;
  }

  private readLexicon(): Lexicon {
    const lexicon = new Lexicon();
    for (const [key, list = ''] of Object.entries(this.language.lexicon)) {
      const concepts = key.split(' ') as Concept[];
      for (const phrase of compact(list).split('|')) {
        const words = phrase.split(' ');
        lexicon.add(this.unitsOf(words), concepts);
        if (words.length > 1 && !this.language.isUnspaced) lexicon.add([words.join('-')], concepts);
      }
    }
    return lexicon;
  }

  private get fillers(): string {
    return `(?:${this.language.fillers}) ${this.language.isUnspaced ? '?' : ''}`;
  }

  private compile(name: string, source: string): RegExp {
    const pattern = compiled(source);
    this.patterns.set(name, pattern);
    return pattern;
  }
}

export const ENGLISH = new Grammar(english);
/** Japanese comes ahead of Chinese, whose letters it also uses. */
const BY_SCRIPT = [japanese, korean, chinese, russian].map((language) => new Grammar(language));
const BY_WORDS = [ENGLISH, ...[spanish, portuguese, french, german].map((language) => new Grammar(language))];
/** For each common word, the places in `BY_WORDS` of the languages that have it. */
const VOTERS = new Map<string, number[]>();
BY_WORDS.forEach(({ language }, index) => {
  for (const word of new Set(language.commonWords?.split(/\s+/)))
    remember(VOTERS, word, () => []).push(index);
});
/** Guesses: a longer sentence is English, unless one in five of its words plainly belongs to another language. */
const MOST_DOUBTFUL_WORDS = 6;
const LEAST_SHARE_OF_WORDS = 0.2;
const BEYOND_LATIN = /[\u0400-\u04ff\u3040-\ud7af]/;

/** The likeliest language of a sentence. Where its words leave that open, all that fit as well, English first. */
export function grammarsOf(plain: string, words = plain.split(' ')): [Grammar, ...Grammar[]] {
  const byScript = BEYOND_LATIN.test(plain) && BY_SCRIPT.find(({ language }) => language.script?.test(plain));
  if (byScript) return [byScript];
  const votes = BY_WORDS.map(() => 0);
  const vote = (index: number): number => (votes[index] as number)++;
  words.forEach((word) => VOTERS.get(word)?.forEach(vote));
  const most = Math.max(...votes);
  const isLong = words.length > MOST_DOUBTFUL_WORDS;
  if (most === 0 || (isLong && (most === votes[0] || most < words.length * LEAST_SHARE_OF_WORDS)))
    return [ENGLISH];
  return BY_WORDS.filter((_, index) => votes[index] === most) as [Grammar, ...Grammar[]];
}
