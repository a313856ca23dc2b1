import { grammarsOf, type Clause, type Grammar } from '../languages/grammar';
import { plainOf, type Plain } from './plain';
import { termsOf } from './terms';
import { tokensOf, type Token } from './tokens';

/** One sentence or heading, taken apart in its likeliest language. Each step is taken when it is first needed. */
export class Reading {
  readonly plain: Plain;
  /** All that fit as well as the likeliest, which is `grammar`. */
  readonly grammars: Grammar[];
  readonly grammar: Grammar;
  private knownClauses: Clause[] | undefined;
  private knownTokens: Token[] | undefined;
  private knownTerms: string[] | undefined;

  constructor(readonly text: string) {
    this.plain = plainOf(text);
    this.grammars = grammarsOf(this.plain.words, this.plain.wordList);
    this.grammar = this.grammars[0] as Grammar;
  }

  get clauses(): Clause[] {
    return (this.knownClauses ??= this.grammar.clausesOf(this.plain.words));
  }

  clausesIn(grammar: Grammar): Clause[] {
    return grammar === this.grammar ? this.clauses : grammar.clausesOf(this.plain.words);
  }

  get tokens(): Token[] {
    return (this.knownTokens ??= tokensOf(this.plain, this.grammar));
  }

  get terms(): string[] {
    return (this.knownTerms ??= termsOf(this.tokens));
  }
}
