import { asCount, asObject, asObjects, asString, asTimeMs, type JsonObject } from '../../../basics/json';
import { openAiChat } from '../../../messages';
import { thinkingDraft } from '../../../messages/drafts';
import { asFailed } from '../../../messages/injected-text';
import type { Source } from '../../../model/block';
import { sameInAll } from '../../../model/tokens';
import type { ReplyDetails } from '../../reader/conversation';
import type { Content, Message } from '../../reader/conversation-rows';
import { chatParts, resultText } from './content';
import { splitUserMessage } from './user-message';

/** A request of the person with all that followed it. A log sets each field in a record of its own. */
export interface TurnFields {
  modelId?: string;
  timeMs?: number | null;
  typed?: { content: Content; source: Source };
  /** The reply as it was shown, part by part. */
  shown?: string[];
  result?: TurnResult;
  /** Of its last call. */
  promptTokens?: unknown;
  /** Of all its calls. */
  completionTokens?: number;
}

export interface TurnResult {
  source: Source;
  resolvedModel: string;
  context: Content;
  /** The person's message as it was sent. */
  rendered: Content;
  rounds: Round[];
  hasFailed: boolean;
  /** Both of its last call. */
  inputTokens: unknown;
  outputTokens: unknown;
}

/** One call, and the results of its tools. */
export interface Round {
  reply: Content;
  details?: ReplyDetails;
  results: Content;
  /** Where the history was summarised after it. */
  summary?: string;
}

const FAILED_TOOL = /^ERROR(?: while calling tool)?:/;

/** Only the fields that the request has. */
export function turnFieldsOf(request: JsonObject, source: Source): TurnFields {
  const { modelId, timestamp, message, response, result, promptTokens, completionTokens } = request;
  return {
    ...('modelId' in request && { modelId: asString(modelId) }),
    ...('timestamp' in request && { timeMs: asTimeMs(timestamp) }),
    ...('message' in request && {
      typed: { content: userContent(asObject(message).text ?? message), source },
    }),
    ...('response' in request && {
      shown: asObjects(response).map(({ kind, value }) => (kind ? '' : asString(value))),
    }),
    ...('result' in request && { result: result ? resultOf(asObject(result), source) : undefined }),
    ...('promptTokens' in request && { promptTokens }),
    ...('completionTokens' in request && { completionTokens: asCount(completionTokens) }),
  };
}

function resultOf(result: JsonObject, source: Source): TurnResult {
  const metadata = asObject(result.metadata);
  const counts = { ...asObject(result.usage), ...metadata };
  return {
    source,
    resolvedModel: asString(metadata.resolvedModel ?? result.resolvedModel),
    context: userContent(metadata.renderedGlobalContext),
    rendered: userContent(metadata.renderedUserMessage),
    rounds: asObjects(metadata.toolCallRounds).map((round) => roundOf(round, metadata)),
    hasFailed: Boolean(result.errorDetails),
    inputTokens: counts.promptTokens,
    outputTokens: counts.outputTokens ?? counts.completionTokens,
  };
}

function userContent(content: unknown): Content {
  const parts = chatParts(content).filter(({ text }) => text !== '');
  return parts.length === 0
    ? []
    : [{ shape: openAiChat, body: { role: 'user', content: parts }, refile: splitUserMessage }];
}

export function roundOf(round: JsonObject, metadata: JsonObject): Round {
  const calls = asObjects(round.toolCalls);
  const summaries = [...asObjects(metadata.summaries), asObject(metadata.summary)];
  const said = { shape: openAiChat, body: { role: 'assistant', content: round.response, tool_calls: calls } };
  return {
    reply: [...thinkingOf(asObject(round.thinking)), said],
    details: { id: asString(round.id), timeMs: asTimeMs(round.timestamp) },
    results: calls.map(({ id }): Message => {
      const content = resultText(asObject(metadata.toolCallResults)[asString(id)]);
      const refile = FAILED_TOOL.test(content) ? asFailed : undefined;
      return { shape: openAiChat, body: { role: 'tool', tool_call_id: id, content }, refile };
    }),
    summary: asString(
      round.summary ?? summaries.findLast((each) => round.id && each.toolCallRoundId === round.id)?.text,
    ),
  };
}

function thinkingOf({ text, tokens }: JsonObject): Content {
  const draft = thinkingDraft([text].flat().map(asString).join(''), '');
  if (asCount(tokens) > 0) return [{ ...draft, size: sameInAll(asCount(tokens)), isSizeUnknown: false }];
  return draft.text ? [draft] : [];
}
