import type { Block } from '../../model/block';
import type { Carried, Instruction } from '../facts';
import type { Conduct } from './conduct';
import { isSpoken } from './instruction';
import type { Journal } from './journal';
import { goesOnLooking, isPause, rulesLiftedBy } from './lifting';
import type { InstructionReader } from './reader';
import type { Requests } from './requests';
import { mentionOf, type RuleBook } from './rule-book';
import type { FoundRule } from './text/finder';
import type { Meaning } from './text/meaning';
import type { Message } from './text/message';

/** A guess: what a reply proposes or asks stands in its last paragraphs. */
const PROPOSAL_CHARS = 2000;

/** Takes what the person says: the rules that they lay down, say again and take back, and what they allow. */
export class Dialogue {
  lastReply = '';
  /** The instructions that each message gave or repeated, by its hash. */
  private readonly heard = new Map<number, { block: Block; instructions: Instruction[] }>();

  constructor(
    private readonly journal: Journal,
    private readonly reader: InstructionReader,
    private readonly book: RuleBook,
    private readonly requests: Requests,
    private readonly conduct: Conduct,
  ) {}

  hear(carried: Carried, origin: 'message' | 'brief', isAfterCompaction: boolean): void {
    const { block } = carried;
    const earlier = this.heard.get(block.hash);
    // A message that is sized again, or carried over a compaction, was not said again.
    if (earlier && (earlier.block === block || (isAfterCompaction && earlier.instructions.length > 0)))
      for (const instruction of earlier.instructions)
        this.book.mention(instruction, {
          carried,
          share: instruction.mentions[0]?.share ?? 0,
          isSaidAgain: false,
        });
    else this.journal.put(this.heard, block.hash, { block, instructions: this.take(carried, origin) });
  }

  /** The person went back to before they sent this. */
  takeBack(block: Block): void {
    for (const instruction of this.heard.get(block.hash)?.instructions ?? [])
      if (instruction.mentions[0]?.carried.block === block) this.book.end(instruction, true);
  }

  noteReply(text: string): void {
    this.journal.set<Dialogue, 'lastReply'>(this, 'lastReply', text);
  }

  /** A command that the person called, or a question or a plan that they answered. */
  agreeTo(text: string): void {
    if (this.conduct.referee.isIdle) return;
    const words = this.reader.proposalOf(text.replaceAll('"', ' '));
    this.conduct.allow('passing', { number: this.book.countMessage(), words });
  }

  endPauses(repeated: Instruction[] = []): void {
    for (const rule of this.book.spoken) if (isPause(rule) && !repeated.includes(rule)) this.book.end(rule);
  }

  private take(carried: Carried, origin: 'message' | 'brief'): Instruction[] {
    const { book, reader } = this;
    const message = reader.messageOf(carried.block, 'message');
    book.countMessage();
    const found = reader.rulesOf(message).map((rule) => ({ rule, known: this.repeatedBy(rule) }));
    const repeated = found.map(({ known }) => known).filter((known) => known !== undefined);
    for (const rule of rulesLiftedBy(message, book)) if (!repeated.includes(rule)) book.end(rule, true);
    if (book.spoken.some(isPause) && !goesOnLooking(message)) this.endPauses(repeated);
    // A rule of one request that is said again gets its lifetime anew.
    const bound = this.requests.rules;
    const firstNew = book.instructions.length;
    if (this.requests.hear({ carried, message, origin, callIndex: book.callIndex }, repeated))
      this.conduct.endRequest();
    this.allowBy(message);
    for (const { rule, known } of found) {
      const [meaning, mention] = [reader.meaningOf(rule), mentionOf(carried, rule)];
      // A tracked text has just been found in this message.
      if (known && known.mentions[0]?.carried !== carried) book.sayAgain(known, mention);
      if (known && !bound.includes(known) && known.mentions[0]?.carried !== carried) continue;
      if (known || !book.equalTo(meaning))
        this.setLifetime(known ?? book.addRule(rule, meaning, origin, mention), meaning, message);
    }
    return [...repeated, ...book.instructions.slice(firstNew)];
  }

  /** The rule in force that a new one says again. One that it contradicts is lifted. */
  private repeatedBy(rule: FoundRule): Instruction | undefined {
    const meaning = this.reader.meaningOf(rule);
    const equal = this.book.equalTo(meaning);
    const alike = equal ?? this.book.alikeTo(meaning);
    if (equal || !alike) return equal;
    if (alike.meaning.isBan === meaning.isBan) return meaning.checks.length === 0 ? alike : undefined;
    if (isSpoken(alike) && meaning.checks.length + alike.meaning.checks.length === 0)
      this.book.end(alike, true);
    return undefined;
  }

  private setLifetime(rule: Instruction, meaning: Meaning, message: Message): void {
    const { isLasting, isPassing, isDirect, hasReason, checks, wishes } = meaning;
    // "The list must stay sorted" is itself a request, unless it can be checked.
    if (
      isPassing ||
      (!isLasting && ((message.isRequest && !hasReason) || (!isDirect && checks.length === 0)))
    )
      this.requests.bind(rule);
    else if (wishes.length > 0)
      this.conduct.allow('standing', { number: this.book.messageCount, words: { wishes, waivers: [] } });
  }

  private allowBy(message: Message): void {
    const { conduct } = this;
    const number = this.book.messageCount;
    conduct.allow('passing', { number, words: message });
    if (conduct.referee.isIdle) return;
    const wishes = message.lifts.map(({ tokens }) => tokens);
    if (wishes.length > 0) conduct.allow('standing', { number, words: { wishes, waivers: [] } });
    // "Yes" asks for whatever the agent had proposed.
    const wasAsked = /[?？]\W*$/.test(this.lastReply.slice(-4));
    if (message.isAssent || (wasAsked && message.mayAgree))
      conduct.allow('passing', {
        number,
        words: this.reader.proposalOf(this.lastReply.slice(-PROPOSAL_CHARS)),
        isProposal: wasAsked && message.isAssent,
      });
  }
}
