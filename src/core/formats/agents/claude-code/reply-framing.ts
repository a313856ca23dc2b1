import type { BlockDraft } from '../../../messages/block-draft';
import { addFraming, isToolCall } from '../../../messages/drafts';
import type { Block } from '../../../model/block';
import { addCounts, sameInAll, type TokenCounts } from '../../../model/tokens';
import { modelFraming, parallelFraming } from '../../../providers/anthropic-framing';

/** What a reply costs as input beyond its blocks: its turn, the turn after it, and any parallel calls. */
export class ReplyFraming {
  tokens: TokenCounts = sameInAll(0);
  private toolCallCount = 0;

  /** Puts on the drafts of one more record what they add. Thinking carries none, since it may be dropped. */
  addTo(drafts: BlockDraft[], model: string): void {
    const carrier = drafts.find(isVisible);
    if (!carrier) return;
    for (const draft of drafts) if (isToolCall(draft)) this.toolCallCount++;
    const tokens = addCounts(parallelFraming(this.toolCallCount), sameInAll(modelFraming(model).turn), 2);
    addFraming(carrier, addCounts(tokens, this.tokens, -1));
    this.tokens = tokens;
  }
}

function isVisible({ kind }: Pick<Block, 'kind'>): boolean {
  return kind !== 'thinking';
}
