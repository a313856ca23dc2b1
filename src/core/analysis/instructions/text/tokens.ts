import { ENGLISH, grammarsOf, type Grammar } from '../languages/grammar';
import type { Concept } from '../languages/language';
import { commandAt, thingOf, type Thing } from './things';
import type { Plain } from './plain';

/** A word or phrase by its meaning, in any language. `word` is one that the lexicon lacks. */
export type Token = { is: Concept | 'word' | 'mark'; text: string } | Thing;

/** The shortest stem of any lexicon. */
const LEAST_STEM_CHARS = 3;

export function tokensOf({ words, things }: Plain, grammar = grammarsOf(words)[0]): Token[] {
  let thingCount = 0;
  const units = grammar.unitsOf(words);
  const written = units.map((unit) => (unit === '§' ? (things[thingCount++] ?? '') : unit));
  const tokens: Token[] = [];
  for (let at = 0; at < units.length;) {
    const text = written[at] ?? '';
    const command = units[at] === '§' ? undefined : commandAt(written, at, tokens.at(-1)?.is);
    const phrase = phraseAt(units, at, grammar);
    if (command && command.words.length >= (phrase?.length ?? 0)) tokens.push(command);
    else if (phrase) tokens.push(...phrase.concepts.map((is) => ({ is, text })));
    else
      tokens.push(
        units[at] === '§' ? thingOf(text) : { is: /^[,;:()~]$/.test(text) ? 'mark' : 'word', text },
      );
    at += Math.max(command?.words.length ?? 1, phrase?.length ?? 1);
  }
  return tokens;
}

/** Every language borrows English words, such as "push" and "branch". */
function phraseAt(
  units: string[],
  at: number,
  grammar: Grammar,
): { concepts: Concept[]; length: number } | undefined {
  let found: { concepts: Concept[]; length: number } | undefined;
  const word = units[at] ?? '';
  for (let length = 1, phrase = word; at + length <= units.length; length++) {
    const concepts = grammar.conceptsOf(phrase);
    if (!concepts) break;
    if (concepts.length > 0) found = { concepts, length };
    phrase += ` ${units[at + length]}`;
  }
  for (let chars = word.length; !found && chars >= LEAST_STEM_CHARS; chars--) {
    const concepts = grammar.conceptsOf(`${word.slice(0, chars)}*`);
    if (concepts) found = { concepts, length: 1 };
  }
  return found ?? (grammar === ENGLISH ? undefined : phraseAt(units, at, ENGLISH));
}

export function has(tokens: readonly Token[], ...kinds: Token['is'][]): boolean {
  return tokens.some(({ is }) => kinds.includes(is));
}

export function isThing(token: Token): token is Thing {
  return 'words' in token;
}
