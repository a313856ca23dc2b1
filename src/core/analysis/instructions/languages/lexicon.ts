import { remember } from '../../../basics/remember';
import type { Concept } from './language';

export interface Phrase {
  concepts: Concept[];
  /** In words, or in letters for a script without spaces. */
  length: number;
}

/** One word of some phrases: the phrase that ends with it, and the words that can follow it. */
interface Branch {
  phrase: Phrase | undefined;
  next: Map<string, Branch> | undefined;
}

/** The shortest stem of any language. */
const LEAST_STEM_CHARS = 3;

const emptyBranch = (): Branch => ({ phrase: undefined, next: undefined });

/** Looks up the phrases of one language. */
export class Lexicon {
  private readonly root = emptyBranch();
  /** By their first letters, the longest first. */
  private readonly stems = new Map<string, { stem: string; phrase: Phrase }[]>();

  /** It replaces an equal phrase. A single word that ends in `*` is a stem. */
  add(units: string[], concepts: Concept[]): void {
    const phrase = { concepts, length: units.length };
    if (units.length === 1 && units[0]?.endsWith('*')) return this.addStem(units[0].slice(0, -1), phrase);
    let branch = this.root;
    for (const unit of units) branch = remember((branch.next ??= new Map()), unit, emptyBranch);
    branch.phrase = phrase;
  }

  /** The longest phrase that starts at a word, or else the word's longest stem. */
  phraseAt(units: readonly string[], at: number): Phrase | undefined {
    let found: Phrase | undefined;
    let branch: Branch | undefined = this.root;
    for (let index = at; branch?.next && index < units.length; index++) {
      branch = branch.next.get(units[index] as string);
      found = branch?.phrase ?? found;
    }
    return found ?? this.stemOf(units[at] as string);
  }

  private stemOf(word: string): Phrase | undefined {
    return this.stems.get(word.slice(0, LEAST_STEM_CHARS))?.find(({ stem }) => word.startsWith(stem))?.phrase;
  }

  private addStem(stem: string, phrase: Phrase): void {
    const alike = remember(this.stems, stem.slice(0, LEAST_STEM_CHARS), () => []);
    alike.unshift({ stem, phrase });
    alike.sort((a, b) => b.stem.length - a.stem.length);
  }
}
