import type { ResponseBill } from '../../messages/shape';
import type { Source } from '../../model/block';
import type { Call, Thread } from '../../model/trace';
import { traitsOf } from '../../providers/models';
import { tierFactor } from '../../providers/service-tiers';
import { MAIN_THREAD, type TraceBuilder } from './builder';

export type Bill = Pick<ResponseBill, 'usage'> & Partial<ResponseBill>;

/** Call it once the reply is whole: what its visible part leaves of the output sizes its hidden thinking. */
export function applyBill(builder: TraceBuilder, call: Call, bill: Bill): void {
  const { usage, charges, thinkingTokens = 0, serviceTier, statedUsd } = bill;
  builder.amend(call, { usage, charges });
  if (statedUsd) builder.statePart({ costUsd: statedUsd });
  if (!usage) return;
  const factor = tierFactor(call.model, serviceTier ?? call.settings?.service_tier ?? '');
  if (factor)
    builder.amend(call, { charges: (charges ?? [usage]).map((charge) => ({ ...charge, ...factor })) });
  builder.hiddenThinking.size(
    call.reply,
    traitsOf(call.model).vocabulary,
    usage.outputTokens,
    thinkingTokens,
  );
}

/** For a compaction whose summary a model wrote, with no bill in this thread. With no call before it, another run paid. */
export function noteSummaryCall(thread: Thread): void {
  if (thread.calls.length > 0) (thread.summarizedAfter ??= []).push(thread.calls.length - 1);
}

/** A call that is billed beside the conversation, and of which the trace has nothing but the bill. */
export function addSideCall(
  builder: TraceBuilder,
  { title, model, source, timeMs }: { title: string; model: string; source: Source; timeMs: number | null },
  bill: Bill,
): void {
  if (!bill.usage) return;
  const thread = builder.addThread({ id: 'side-call', parentId: MAIN_THREAD.id, title });
  const window = { preamble: null, history: null, isWholeRequest: false };
  const call: Call = { id: thread.id, source, model, timeMs, ...window, reply: [], usage: null, events: [] };
  applyBill(builder, builder.addCall(thread, call), bill);
}
