import { remember } from '../../../basics/remember';
import { Reading } from './reading';
import type { TextKind } from './sentences';
import { strengthOf, type Strength } from './strength';

/** Takes each sentence apart once, however many questions are asked of it, and however many texts hold it. */
export class SentenceStore {
  private readonly readings = new Map<string, Reading>();
  /** By the kind of text, and the words ahead of the sentence. */
  private readonly strengths = new Map<string, Map<Reading, Strength>>();

  read(text: string): Reading {
    return remember(this.readings, text, () => new Reading(text));
  }

  strengthOf(sentence: Reading, lead: string, kind: TextKind): Strength {
    // In a message, a lead-in such as "Rules:" makes rules of the orders under it.
    const ahead = kind === 'message' && lead ? `${lead}: ` : '';
    const known = remember(this.strengths, kind + ahead, () => new Map<Reading, Strength>());
    return remember(known, sentence, () => strengthOf(sentence, ahead ? this.read(ahead) : undefined, kind));
  }
}
