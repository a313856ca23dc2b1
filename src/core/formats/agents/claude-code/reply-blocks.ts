import type { Block } from '../../../model/block';
import { addCounts, sameInAll, type TokenCounts } from '../../../model/tokens';
import { modelFraming, parallelFraming } from '../../../providers/anthropic-framing';
import type { BlockDraft } from '../../../messages/block-draft';
import { asObject, asString, type JsonObject } from '../../../basics/json';
import { draftsOfPart } from '../../../messages/anthropic-content';
import { addFraming, isToolCall, partsOf } from '../../../messages/drafts';
import type { Session } from './session';

/** The blocks of one `assistant` record, as they are sent again. `earlier` is the rest of its reply. */
export function replyDrafts(record: JsonObject, earlier: Block[], session: Session): BlockDraft[] {
  const message = asObject(record.message);
  const model = asString(message.model);
  const context = {
    model,
    workingFolder: session.workingFolder,
    toolCall: (id: string) => session.toolCall(id),
  };
  const drafts: BlockDraft[] = [];
  for (const part of partsOf(message.content)) {
    for (const draft of draftsOfPart(part, 'assistant', context)) {
      if (holdsUnsentPlan(part, record)) draft.size = sameInAll(0);
      drafts.push(draft);
    }
  }
  const carrier = drafts.find(({ kind }) => kind !== 'thinking');
  if (!carrier) return drafts;
  const whole = inputFraming(earlier.length === 0 ? drafts : [...earlier, ...drafts], model);
  addFraming(carrier, earlier.length === 0 ? whole : addCounts(whole, inputFraming(earlier, model), -1));
  return drafts;
}

/** What a reply costs as input beyond its blocks: its turn, the turn after it, and any parallel calls. */
export function inputFraming(
  reply: Pick<Block, 'kind' | 'layer' | 'toolCallId'>[],
  model: string,
): TokenCounts {
  if (reply.every(({ kind }) => kind === 'thinking')) return sameInAll(0);
  return addCounts(parallelFraming(reply.filter(isToolCall).length), sameInAll(modelFraming(model).turn), 2);
}

/** From about 2.0.51, Claude Code copies the plan's file into the recorded call, and sends the call without it. */
function holdsUnsentPlan({ name }: JsonObject, { version }: JsonObject): boolean {
  return name === 'ExitPlanMode' && asString(version).localeCompare('2.0.51', 'en', { numeric: true }) >= 0;
}
