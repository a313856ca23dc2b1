import type { Source } from '../../../model/block';
import type { Call } from '../../../model/trace';
import type { TraceBuilder } from '../../reader/builder';
import type { BlockDraft } from '../../../messages/block-draft';
import type { Bill } from '../../reader/bills';
import type { Conversation } from '../../reader/conversation';
import type { Count } from './extract';

/**
 * Groups a rollout's items into calls. Nothing marks where a response ends but its usage, which
 * stands before its items, after them or after their results, depending on the version.
 */
export class Replies {
  /** Running totals that have been seen: Codex repeats a count whenever its rate limits change. */
  readonly totals = new Set<unknown>();
  /** The call that the model's next item belongs to. */
  private open: Call | undefined;
  /** The usage that the open call was given before its items. */
  private earlyBill: Bill | undefined;
  private hasUsage = false;
  /** The input of the last usage record, which a count repeats. */
  private recordedTokens = 0;

  constructor(
    private readonly builder: TraceBuilder,
    private readonly conversation: Conversation,
  ) {}

  addItem(drafts: BlockDraft[], source: Source): void {
    this.open ??= this.conversation.reply([], source);
    this.conversation.continueReply(this.open, drafts, source);
    if (this.earlyBill) this.conversation.bill(this.open, this.earlyBill);
  }

  /** A tool can finish while the model still writes, so a result ends a reply only where usage will not. */
  noteInput(isResult: boolean): void {
    if (!isResult || !this.hasUsage) this.open = this.earlyBill = undefined;
  }

  addUsage(
    { bill, model, responseId }: { bill: Bill; model: string; responseId: string },
    source: Source,
  ): void {
    this.recordedTokens = bill.usage?.inputTokens ?? 0;
    const call = this.settle(bill, source, model);
    if (call && responseId) this.builder.renameCall(call, responseId);
  }

  addCount({ bill, totalTokens }: Count, source: Source, isCopy: boolean): void {
    this.hasUsage = true;
    const total = totalTokens ?? source;
    if (!bill.usage || this.totals.has(total)) return;
    this.totals.add(total);
    const isRecorded = bill.usage.inputTokens === this.recordedTokens;
    this.recordedTokens = 0;
    if (!isCopy && !isRecorded) this.settle(bill, source);
  }

  private settle(bill: Bill, source: Source, model = ''): Call | undefined {
    if (!bill.usage) return undefined;
    this.hasUsage = true;
    const last = this.conversation.thread.calls.at(-1);
    const isEarly = !last || last.usage !== null;
    const call = isEarly ? this.conversation.reply([], source) : last;
    this.builder.amend(call, {
      model: model || call.model,
      windowTokens: this.conversation.details.windowTokens,
    });
    this.conversation.bill(call, bill);
    this.open = isEarly ? call : undefined;
    this.earlyBill = isEarly ? bill : undefined;
    return call;
  }
}
