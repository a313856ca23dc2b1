import type { Block } from '../../model/block';
import type { InstructionSettings } from '../../model/settings';
import type { Carried } from '../facts';
import { InstructionReader } from './reader';
import { RestatementSearch } from './text/terms';
import { InstructionTracker } from './tracker';

export interface StandingRule {
  quote: string;
  /** Whether a text, such as a summary, repeats the rule. */
  isRepeatedIn(text: string): boolean;
}

/** The rules that still hold after a person's messages, the earliest first. It needs no trace and no analysis. */
export function standingRulesIn(
  messages: string[],
  settings: InstructionSettings = { track: [], dismiss: [] },
): StandingRule[] {
  const thread = { index: 0, isSubAgent: false, hasOwnSystemPrompt: false };
  const tracker = new InstructionTracker(new InstructionReader(settings), thread);
  messages.forEach((text, index) => {
    // Of a message, the tracker reads no more than this.
    const block = {
      kind: 'prompt',
      layer: 'user',
      text,
      label: '',
      hash: index,
      bytes: text.length,
    } as Block;
    const entered = [{ block } as Carried];
    tracker.add({ index, entered, left: [], isAfterCompaction: false, call: { events: [], reply: [] } });
  });
  return tracker.instructions
    .filter(
      ({ kind, endedAtCall, mentions }) => kind === 'rule' && endedAtCall === Infinity && mentions.length > 0,
    )
    .map(({ quote, meaning }) => ({
      quote,
      isRepeatedIn: (text) => new RestatementSearch(text).offsetOf(meaning.terms) >= 0,
    }));
}
