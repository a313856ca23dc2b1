import type { Source } from '../../../model/block';
import { blocksOf } from '../../../model/chain';
import { sameInAll } from '../../../model/tokens';
import type { Call } from '../../../model/trace';
import type { BlockDraft } from '../../../messages/block-draft';
import type { Conversation } from '../../reader/conversation';
import { asFailed, summaryDraft } from '../../../messages/injected-text';
import { asCount, asObject, asObjects, asString, asTimeMs, type JsonObject } from '../../../basics/json';
import { apportion } from '../../../basics/apportion';
import { usageOf } from '../../../messages/usage';
import { replyTokensOf } from './cli-bills';
import { openAiChat } from '../../../messages';
import { thinkingDraft } from '../../../messages/drafts';
import { chatParts, resultText } from './content';
import { GLOBAL_CONTEXT, splitUserMessage } from './user-message';

/** A request of the person with all that followed it. A log can write its result in a later record. */
export interface Turn {
  request: JsonObject;
  source: Source;
  resultSource: Source;
}

const FAILED_TOOL = /^ERROR(?: while calling tool)?:/;

/** Each round of a turn is one call. */
export function readTurn(turn: Turn, conversation: Conversation): void {
  const { request, resultSource } = turn;
  const result = asObject(request.result);
  const metadata = asObject(result.metadata);
  const modelId = asString(request.modelId);
  conversation.model =
    (modelId.endsWith('/auto') && asString(metadata.resolvedModel ?? result.resolvedModel)) || modelId;
  readPrompt(turn, metadata, conversation);
  const rounds = request.result ? roundsOf(request, metadata) : [];
  const summaries = [...asObjects(metadata.summaries), asObject(metadata.summary)];
  const calls: Call[] = [];
  for (const round of rounds) {
    calls.push(readRound(round, asObject(metadata.toolCallResults), conversation, resultSource));
    const summary = asString(
      round.summary ?? summaries.findLast((each) => round.id && each.toolCallRoundId === round.id)?.text,
    );
    if (!summary) continue;
    const kept = blocksOf(conversation.history).filter(({ label }) => label === GLOBAL_CONTEXT.label);
    conversation.compact(
      [...kept, ...conversation.blocksFrom([summaryDraft(summary)], resultSource)],
      resultSource,
    );
  }
  billTurn(calls, request, { ...asObject(result.usage), ...metadata });
}

function readPrompt(
  { request, source, resultSource }: Turn,
  metadata: JsonObject,
  conversation: Conversation,
): void {
  const timeMs = asTimeMs(request.timestamp);
  const context = userDrafts(metadata.renderedGlobalContext, conversation).map((draft) => ({
    ...draft,
    ...GLOBAL_CONTEXT,
  }));
  if (conversation.history === null) conversation.add(context, resultSource);
  const rendered = userDrafts(metadata.renderedUserMessage, conversation);
  if (rendered.length > 0) conversation.add(rendered, resultSource, timeMs);
  else
    conversation.add(
      userDrafts(asObject(request.message).text ?? request.message, conversation),
      source,
      timeMs,
    );
}

/** Without rounds, as in ask mode, the reply is known only as it was shown. */
function roundsOf(request: JsonObject, metadata: JsonObject): JsonObject[] {
  const rounds = asObjects(metadata.toolCallRounds);
  if (rounds.length > 0) return rounds;
  const response = asObjects(request.response)
    .map(({ kind, value }) => (kind ? '' : asString(value)))
    .join('');
  return response || !asObject(request.result).errorDetails ? [{ response }] : [];
}

/** A turn's result states at most its last call, and nothing of the cache. The request counts the output of all its calls. */
function billTurn(calls: Call[], request: JsonObject, result: JsonObject): void {
  const last = calls.at(-1);
  if (!last) return;
  const lastOutput = result.outputTokens ?? result.completionTokens;
  const sharing = lastOutput === undefined ? calls : calls.slice(0, -1);
  const restTokens = asCount(request.completionTokens) - asCount(lastOutput);
  const shares = restTokens > 0 ? apportion(restTokens, sharing.map(replyTokensOf)) : [];
  sharing.forEach((call, index) => (call.outputTokens = shares[index]));
  last.outputTokens ??= asCount(lastOutput) || undefined;
  last.usage = usageOf({
    input: result.promptTokens ?? request.promptTokens,
    output: lastOutput ?? last.outputTokens,
  }).usage;
}

function userDrafts(content: unknown, conversation: Conversation): BlockDraft[] {
  const parts = chatParts(content).filter(({ text }) => text !== '');
  if (parts.length === 0) return [];
  return openAiChat.messageDrafts({ role: 'user', content: parts }, conversation).flatMap(splitUserMessage);
}

function readRound(round: JsonObject, results: JsonObject, conversation: Conversation, source: Source): Call {
  const calls = asObjects(round.toolCalls);
  const drafts = openAiChat.messageDrafts(
    { role: 'assistant', content: round.response, tool_calls: calls },
    conversation,
  );
  const { text, tokens } = asObject(round.thinking);
  const thinking = thinkingDraft([text].flat().map(asString).join(''), '');
  if (asCount(tokens) > 0)
    drafts.unshift({ ...thinking, size: sameInAll(asCount(tokens)), isSizeUnknown: false });
  else if (thinking.text) drafts.unshift(thinking);
  const call = conversation.reply(drafts, source, {
    id: asString(round.id),
    timeMs: asTimeMs(round.timestamp),
  });
  for (const { id } of calls) {
    const content = resultText(results[asString(id)]);
    const made = openAiChat.messageDrafts({ role: 'tool', tool_call_id: id, content }, conversation);
    conversation.add(FAILED_TOOL.test(content) ? made.map(asFailed) : made, source);
  }
  return call;
}
