import type { BlockDraft } from '../../../messages/block-draft';
import { addFraming, isToolCall } from '../../../messages/drafts';
import type { Block } from '../../../model/block';
import { addCounts, sameInAll, type TokenCounts } from '../../../model/tokens';
import { modelFraming, parallelFraming } from '../../../providers/anthropic-framing';

type Part = Pick<Block, 'kind' | 'layer' | 'toolCallId'>;

/** Puts on the drafts of a reply's next record the framing that they add. Thinking carries none, since it may be dropped. */
export function addReplyFraming(drafts: BlockDraft[], earlier: Block[], model: string): void {
  const carrier = drafts.find(isVisible);
  if (!carrier) return;
  if (!earlier.some(isVisible)) return addFraming(carrier, replyFraming(drafts, model));
  addFraming(
    carrier,
    addCounts(replyFraming([...earlier, ...drafts], model), replyFraming(earlier, model), -1),
  );
}

/** What a reply costs as input beyond its blocks: its turn, the turn after it, and any parallel calls. */
export function replyFraming(reply: Part[], model: string): TokenCounts {
  if (!reply.some(isVisible)) return sameInAll(0);
  let toolCallCount = 0;
  for (const part of reply) if (isToolCall(part)) toolCallCount++;
  return addCounts(parallelFraming(toolCallCount), sameInAll(modelFraming(model).turn), 2);
}

function isVisible({ kind }: Part): boolean {
  return kind !== 'thinking';
}
