import { ENGLISH, type Grammar } from '../languages/grammar';
import type { Concept } from '../languages/language';
import { commandAt, thingOf, type Thing } from './things';
import type { Plain } from './plain';

/** A word or phrase by its meaning, in any language. `word` is one that the lexicon lacks. */
export type Token = { is: Concept | 'word' | 'mark'; text: string } | Thing;

const MARKS = new Set(',;:()~');

export function tokensOf({ wordList, things }: Omit<Plain, 'words'>, grammar: Grammar): Token[] {
  let thingCount = 0;
  const units = grammar.unitsOf(wordList);
  const written = units.map((unit) => (unit === '§' ? (things[thingCount++] ?? '') : unit));
  const tokens: Token[] = [];
  for (let at = 0; at < units.length;) {
    const text = written[at] ?? '';
    const command = units[at] === '§' ? undefined : commandAt(written, at, tokens.at(-1)?.is);
    // Every language borrows English words, such as "push" and "branch".
    const phrase =
      grammar.phraseAt(units, at) ?? (grammar === ENGLISH ? undefined : ENGLISH.phraseAt(units, at));
    if (command && command.words.length >= (phrase?.length ?? 0)) tokens.push(command);
    else if (phrase) for (const is of phrase.concepts) tokens.push({ is, text });
    else tokens.push(units[at] === '§' ? thingOf(text) : { is: MARKS.has(text) ? 'mark' : 'word', text });
    at += Math.max(command?.words.length ?? 1, phrase?.length ?? 1);
  }
  return tokens;
}

export function has(tokens: readonly Token[], ...kinds: Token['is'][]): boolean {
  for (let at = 0; at < tokens.length; at++) if (kinds.includes((tokens[at] as Token).is)) return true;
  return false;
}

export function isThing(token: Token): token is Thing {
  return 'words' in token;
}
