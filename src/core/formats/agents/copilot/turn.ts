import { apportion } from '../../../basics/apportion';
import { asCount } from '../../../basics/json';
import { summaryDraft } from '../../../messages/injected-text';
import { usageOf } from '../../../messages/usage';
import type { Source } from '../../../model/block';
import { blocksOf } from '../../../model/chain';
import { sizeIn } from '../../../model/tokens';
import type { Call } from '../../../model/trace';
import type { TraceBuilder } from '../../reader/builder';
import type { Conversation } from '../../reader/conversation';
import { draftsOf } from '../../reader/conversation-rows';
import { noteSummaryCall } from '../../reader/bills';
import { roundOf, type Round, type TurnFields, type TurnResult } from './turn-fields';
import { GLOBAL_CONTEXT } from './user-message';

/** Each round of a turn is one call. */
export function linkTurn(turn: TurnFields, conversation: Conversation): void {
  const { modelId = '', result, typed, timeMs } = turn;
  conversation.model = (modelId.endsWith('/auto') && result?.resolvedModel) || modelId;
  if (result && conversation.history === null) {
    const context = draftsOf(result.context, conversation).map((draft) => ({ ...draft, ...GLOBAL_CONTEXT }));
    conversation.add(context, result.source);
  }
  const prompt = result?.rendered.length ? { content: result.rendered, source: result.source } : typed;
  if (prompt) conversation.add(draftsOf(prompt.content, conversation), prompt.source, timeMs);
  if (!result) return;
  const calls = roundsOf(turn, result).map((round) => linkRound(round, conversation, result.source));
  billTurn(conversation.builder, calls, turn, result);
}

/** Without rounds, as in ask mode, the reply is known only as it was shown. */
function roundsOf({ shown = [] }: TurnFields, { rounds, hasFailed }: TurnResult): Round[] {
  if (rounds.length > 0) return rounds;
  const response = shown.join('');
  return response || !hasFailed ? [roundOf({ response }, {})] : [];
}

function linkRound(
  { reply, details, results, summary }: Round,
  conversation: Conversation,
  source: Source,
): Call {
  const call = conversation.reply(draftsOf(reply, conversation), source, details);
  conversation.add(draftsOf(results, conversation), source);
  if (summary) {
    const kept = blocksOf(conversation.history).filter(({ label }) => label === GLOBAL_CONTEXT.label);
    conversation.compact([...kept, ...conversation.blocksFrom([summaryDraft(summary)], source)], source);
    noteSummaryCall(conversation.thread);
  }
  return call;
}

/** A turn's result states at most its last call, and nothing of the cache. The request counts the output of all its calls. */
function billTurn(
  builder: TraceBuilder,
  calls: Call[],
  { promptTokens, completionTokens = 0 }: TurnFields,
  result: TurnResult,
): void {
  const last = calls.at(-1);
  if (!last) return;
  const lastOutput = result.outputTokens;
  const sharing = lastOutput === undefined ? calls : calls.slice(0, -1);
  const restTokens = completionTokens - asCount(lastOutput);
  const sizes = sharing.map(({ reply }) => sizeIn('o200k', reply));
  const shares = restTokens > 0 ? apportion(restTokens, sizes) : [];
  sharing.forEach((call, index) => builder.amend(call, { outputTokens: shares[index] }));
  const outputTokens = last.outputTokens ?? (asCount(lastOutput) || undefined);
  const { usage } = usageOf({
    input: result.inputTokens ?? promptTokens,
    output: lastOutput ?? outputTokens,
  });
  builder.amend(last, { outputTokens, usage });
}
