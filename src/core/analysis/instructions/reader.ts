import { remember } from '../../basics/remember';
import { bodyOf, type Block } from '../../model/block';
import type { InstructionSettings } from '../../model/settings';
import { asRule, type FoundRule } from './text/finder';
import { meaningOf, type Meaning } from './text/meaning';
import { Message } from './text/message';
import type { TextKind } from './text/sentences';
import { SentenceStore } from './text/store';

/** A guess. An instruction file with more rules than this is a manual, of which the rest is not followed. */
const MOST_RULES_A_TEXT = 500;

/** How a text is compared with one that the user tracks or has dismissed. */
export function comparable(text: string): string {
  return text.normalize().toLowerCase().replaceAll('**', '').replace(/\s+/g, ' ').trim();
}

/** Reads the texts of a trace for all its threads. Equal texts and sentences are read once. */
export class InstructionReader {
  readonly tracked: { rule: FoundRule; text: string }[];
  private readonly dismissed: Set<string>;
  private readonly messages = new Map<string, Message>();
  private readonly meanings = new Map<string, Meaning>();
  private readonly sentences = new SentenceStore();

  constructor({ track, dismiss }: InstructionSettings) {
    const byText = new Map(track.map((text) => [comparable(text), asRule(text)]));
    this.tracked = Array.from(byText, ([text, rule]) => ({ text, rule })).filter(({ text }) => text !== '');
    this.dismissed = new Set(dismiss.map(comparable));
  }

  messageOf(block: Block, kind: TextKind): Message {
    const read = (): Message => new Message(bodyOf(block, block.text ?? ''), kind, this.sentences);
    return remember(this.messages, `${kind} ${block.hash} ${block.bytes}`, read);
  }

  /** What the agent proposed. It is read only if an action needs it to be allowed. */
  proposalOf(text: string): Message {
    return new Message(text, 'document', this.sentences);
  }

  rulesOf({ rules }: Message): FoundRule[] {
    const wanted =
      this.dismissed.size === 0 ? rules : rules.filter(({ quote }) => !this.dismissed.has(comparable(quote)));
    return wanted.slice(0, MOST_RULES_A_TEXT);
  }

  meaningOf(rule: FoundRule): Meaning {
    return remember(this.meanings, `${rule.isFirm} ${rule.isConditional} ${rule.quote}`, () =>
      meaningOf(rule, this.sentences),
    );
  }
}
