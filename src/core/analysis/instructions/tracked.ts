import type { Carried, Instruction } from '../facts';
import type { Journal } from './journal';
import { comparable, type InstructionReader } from './reader';
import type { RuleBook } from './rule-book';

/** Follows the texts that the user asked for. Each holds from the start, until the trace shows where it was given. */
export class TrackedTexts {
  private readonly entries: { rule: Instruction; text: string }[];

  constructor(
    private readonly journal: Journal,
    reader: InstructionReader,
    private readonly book: RuleBook,
  ) {
    this.entries = reader.tracked.map(({ rule, text }) => ({
      text,
      rule: book.addRule(rule, reader.meaningOf(rule), 'tracked'),
    }));
  }

  findIn(carried: Carried): void {
    const { book, journal } = this;
    const { text: written = '', kind, layer } = carried.block;
    const text = comparable(written);
    for (const { rule, text: wanted } of this.entries) {
      const charOffset = text.indexOf(wanted);
      const isFirst = rule.mentions.length === 0;
      // A summary only quotes what was written before it, unless the trace begins with it.
      if (charOffset < 0 || (isFirst && layer === 'summary' && book.callIndex > 0)) continue;
      book.mention(rule, {
        carried,
        share: charOffset / text.length,
        isSaidAgain: !isFirst && kind === 'prompt',
      });
      if (!isFirst) continue;
      journal.set(rule, 'givenAtCall', book.callIndex);
      journal.set(rule, 'breaches', []);
      journal.set(rule, 'saidInMessage', book.messageCount + Number(kind === 'prompt'));
    }
  }
}
