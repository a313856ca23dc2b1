import type { Block } from '../../model/block';
import type { Call } from '../../model/trace';
import type { CallFacts, Carried, Delegation, FoldStep, Instruction } from '../facts';
import { Conduct } from './conduct';
import { Dialogue } from './dialogue';
import { documentOriginOf, Documents } from './documents';
import { Journal } from './journal';
import { isSpentOnceAllowed } from './lifting';
import type { InstructionReader } from './reader';
import { Requests } from './requests';
import { RuleBook } from './rule-book';
import { RestatementSearch } from './text/terms';
import { TrackedTexts } from './tracked';

export interface TrackedThread {
  index: number;
  isSubAgent: boolean;
  /** Its system prompt is an agent builder's, and not that of a coding agent. */
  hasOwnSystemPrompt: boolean;
}

type Step = Pick<CallFacts, 'index' | 'entered' | 'left' | 'isAfterCompaction'> & {
  call: Pick<Call, 'events' | 'reply'>;
};

/** Finds the task and the rules of one thread, and holds each action against them. It is fed every call once, in order. */
export class InstructionTracker implements FoldStep {
  /** By the id of the tool call that started the sub-agent. */
  readonly delegations = new Map<string, Delegation>();
  private readonly journal = new Journal();
  private readonly conduct = new Conduct(this.journal);
  private readonly book = new RuleBook(this.journal, this.conduct.referee);
  private readonly requests = new Requests(this.journal, this.book);
  private readonly dialogue: Dialogue;
  private readonly documents: Documents;
  private readonly tracked: TrackedTexts | undefined;

  constructor(
    reader: InstructionReader,
    private readonly thread: TrackedThread,
  ) {
    const { journal, book, requests, conduct } = this;
    this.dialogue = new Dialogue(journal, reader, book, requests, conduct);
    this.documents = new Documents(journal, reader, book, requests, conduct);
    this.tracked =
      thread.index === 0 && reader.tracked.length > 0 ? new TrackedTexts(journal, reader, book) : undefined;
  }

  get instructions(): Instruction[] {
    return this.book.instructions;
  }

  checkpoint(): () => void {
    return this.journal.open();
  }

  add({ index, entered, left, isAfterCompaction, call }: Step): void {
    this.book.callIndex = index;
    if (call.events.some(({ kind }) => kind === 'rewind'))
      for (const { block } of left) this.dialogue.takeBack(block);
    for (const carried of entered) {
      // A lone request holds its actions in its history. A sub-agent's history is its parent's.
      if (index === 0 && !this.thread.isSubAgent) this.act(carried.block);
      if (carried.block.text) this.read(carried, carried.block.text, isAfterCompaction);
    }
    for (const block of call.reply) this.act(block);
  }

  private read(carried: Carried, text: string, isAfterCompaction: boolean): void {
    const { dialogue, thread } = this;
    const { kind, layer, body, label, outcome } = carried.block;
    this.tracked?.findIn(carried);
    const origin = documentOriginOf(carried, thread.hasOwnSystemPrompt);
    if (origin) this.documents.load(carried, origin);
    else if (kind === 'prompt')
      dialogue.hear(carried, thread.isSubAgent ? 'brief' : 'message', isAfterCompaction);
    else if (kind === 'toolResult' && outcome === 'done' && this.conduct.last?.tool.asksPerson)
      dialogue.agreeTo(text);
    else if (layer === 'user' && body) dialogue.agreeTo(label.replaceAll(/[/-]/g, ' '));
    else if (kind === 'plan' || layer === 'summary') {
      const search = new RestatementSearch(text);
      this.book.findRepeats(carried, search);
      this.requests.findRepeat(carried, search);
    } else if (kind === 'text' && layer === 'assistant') {
      dialogue.noteReply(text);
      if (this.book.spoken.length > 0) this.book.findRepeats(carried, new RestatementSearch(text));
    }
  }

  private act(block: Block): void {
    const { tool, toolCallId = '', text = '' } = block;
    if (!tool) return;
    const { book, conduct, journal } = this;
    this.requests.noteToolCall();
    for (const { rule, verdict, action } of conduct.judge(block, tool)) {
      if (verdict === 'broken')
        journal.push(rule.breaches, {
          block,
          action,
          threadIndex: this.thread.index,
          callIndex: book.callIndex,
        });
      else if (verdict === 'unsure') journal.set(rule, 'isInDoubt', true);
      else if (isSpentOnceAllowed(rule)) book.end(rule, true);
    }
    if (tool.effect === 'delegate')
      journal.put(this.delegations, toolCallId, {
        rules: [book.spoken, book.written],
        sayings: conduct.sayings,
      });
    if (!tool.asksPerson) return;
    // The person's answer is seldom recorded whole, so all that a question or a plan proposes counts as allowed.
    this.dialogue.endPauses();
    this.dialogue.agreeTo(text);
  }
}
