import { sum } from '../../../basics/sums';
import type { Block, Source } from '../../../model/block';
import { sizeIn } from '../../../model/tokens';
import type { Conversation } from '../../reader/conversation';
import { KEPT_MESSAGES, rangeCut, type Cut } from './cuts';
import type { Edit } from './task-rows';

/** A guess. Dropped thinking and replaced file reads take less than this out of a window, and a truncation about half. */
const LEAST_TRUNCATED_SHARE = 0.2;

const tokensOf = (parts: Block[][] = []): number => sizeIn('o200k', parts.flat());

/** Which of a task's messages are in the window, and as which blocks. */
export class TaskWindow {
  /** By message, then by part. */
  private readonly blocks: Block[][][] = [];
  private readonly shown = new Set<number>();
  private shownTokens = 0;
  /** Of the first and the latest billed call. */
  private measured: { billedTokens: number; shownTokens: number }[] = [];

  constructor(private readonly conversation: Conversation) {}

  /** The caller puts the blocks of a message that is shown in the conversation. */
  add(index: number, parts: Block[][], isShown: boolean): void {
    this.blocks[index] = parts;
    if (!isShown) return;
    this.shown.add(index);
    this.shownTokens += tokensOf(parts);
  }

  cut(cut: Cut): void {
    for (const index of this.shown) if (cut.hides(index)) this.shown.delete(index);
    if (cut.shows !== undefined) this.shown.add(cut.shows);
    this.conversation.compact(this.layOut(), cut.source);
  }

  /** Cline puts a notice in the place of a file that was read again, and of the task when it truncates. */
  edit(edits: Edit[]): void {
    for (const { messageIndex, partIndex, text, source } of edits) {
      const parts = this.blocks[messageIndex];
      const { layer = 'system', kind = 'text', toolName, toolCallId } = parts?.[partIndex]?.[0] ?? {};
      const draft = {
        layer,
        kind: kind === 'toolResult' ? kind : 'text',
        toolName,
        toolCallId,
        text,
      } as const;
      const [block] = this.conversation.blocksFrom([draft], source);
      if (block && parts?.[partIndex]) parts[partIndex] = [block];
    }
    if (!edits[0]) return;
    this.conversation.replaceHistory(this.layOut());
    this.conversation.note('microcompaction', edits[0].source);
  }

  /** Where no file records Cline's truncation, a fall in the bill shows it. This cuts as many pairs of messages as fit that fall. */
  cutThatFits(at: number, billedTokens: number, source: Source): Cut | undefined {
    const [first, last = first] = this.measured;
    if (!first || !last || billedTokens >= last.billedTokens * (1 - LEAST_TRUNCATED_SHARE)) return undefined;
    const billedPerToken = (last.billedTokens - first.billedTokens) / (last.shownTokens - first.shownTokens);
    let excessTokens =
      this.shownTokens - first.shownTokens - (billedTokens - first.billedTokens) / billedPerToken;
    let upTo = 0;
    for (const index of this.shown) {
      if (index < KEPT_MESSAGES || index % 2 === 1 || index + 2 >= at) continue;
      const pairTokens = tokensOf(this.blocks[index]) + tokensOf(this.blocks[index + 1]);
      if (!(excessTokens > pairTokens / 2)) break;
      excessTokens -= pairTokens;
      upTo = index + 1;
    }
    return upTo > 0 ? rangeCut(at, upTo, source) : undefined;
  }

  noteBill(billedTokens: number): void {
    this.measured = [...this.measured.slice(0, 1), { billedTokens, shownTokens: this.shownTokens }];
  }

  private layOut(): Block[] {
    const messages = [...this.shown].sort((a, b) => a - b).map((index) => this.blocks[index] ?? []);
    this.shownTokens = sum(messages.map((parts) => tokensOf(parts)));
    return messages.flat(2);
  }
}
