import { fileNameOf } from '../../basics/file-name';
import type { Block, ReadTexts } from '../../model/block';
import type { Carried, ThreadFacts } from '../facts';
import { firstCallOf } from './actions';

// Whether the model took up what a tool gave it, by the words of its later replies and calls. A model can also use a
// text and quote none of it, and can repeat words by chance, so this is a sign of use and no proof.

/** Long words, names and numbers: what a text can be told by. */
const TERM = /[a-z_]\w{6,}|\d[\d,.]{2,}\d/g;
/** A guess. A text with fewer counts as used. */
const LEAST_TERMS_TO_JUDGE = 10;
/** A guess: one shared word is often chance. */
const LEAST_TERMS_FOR_USE = 2;

/** One of the model's replies or calls, with the index of the call that made it. */
export interface Said {
  block: Block;
  index: number;
}

export function saidIn({ calls }: ThreadFacts): Said[] {
  return calls.flatMap(({ call, index }) => call.reply.map((block) => ({ block, index })));
}

/** Gives a test of whether nothing that was said after a text entered names its file, or takes up its words. */
export async function unusedTestOf(
  said: Said[],
  textsOf: ReadTexts,
): Promise<(carried: Carried, text: string) => boolean> {
  const texts = await textsOf(said.map(({ block }) => block));
  const firstSaid = new Map<string, number>();
  for (const { block, index } of said)
    for (const term of termsIn(texts.get(block) ?? '')) if (!firstSaid.has(term)) firstSaid.set(term, index);
  return (carried, text) => {
    const call = firstCallOf(carried);
    const terms = termsIn(text);
    // A word that the model had used before it saw the text need not come from the text.
    if (hasDistinct(terms, LEAST_TERMS_FOR_USE, (term) => (firstSaid.get(term) ?? -1) >= call)) return false;
    if (!hasDistinct(terms, LEAST_TERMS_TO_JUDGE, () => true)) return false;
    const name = fileNameOf(carried.block.path ?? '').replace(/\.\w+$/, '');
    return !name || !said.some(({ block, index }) => index >= call && texts.get(block)?.includes(name));
  };
}

function termsIn(text: string): string[] {
  return text.toLowerCase().match(TERM) ?? [];
}

/** Whether so many different terms pass a test. */
function hasDistinct(terms: string[], count: number, passes: (term: string) => boolean): boolean {
  const found = new Set<string>();
  return terms.some((term) => passes(term) && found.add(term).size >= count);
}
