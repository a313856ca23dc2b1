import {
  asArray,
  asObject,
  asObjects,
  asString,
  asText,
  decoded,
  isObject,
  type JsonObject,
} from '../../basics/json';
import { gemini, openAiChat, shapeOfResponse } from '..';
import type { ResponseParts } from '../shape';
import { fieldsOf } from './messages';
import { isMessage } from './shape';
import { usageOf, type Counts } from './usage';

// Tracing tools keep "the input" and "the output" of a call, in whatever form the program had them.

export interface FrameworkRequest extends JsonObject {
  messages: JsonObject[];
  tools: JsonObject[];
}

/** Plain text is one message from `role`. Anything that is neither text nor messages gives none. */
export function messagesIn(given: unknown, role: string): JsonObject[] {
  const value = decoded(given);
  if (typeof value === 'string') return value ? [{ role, content: value }] : [];
  const items: unknown[] = [value].flat(2).map(decoded);
  if (items.some(isMessage)) return asObjects(items).filter((item) => isMessage(item) || item.role);
  const isParts = items.length > 0 && items.every((item) => asObject(item).type ?? asObject(item).text);
  return isParts ? [{ role, content: items }] : [];
}

export function toolsIn(given: unknown): JsonObject[] {
  return asObjects(asArray(decoded(given)).map(decoded));
}

export function requestIn(input: unknown): FrameworkRequest {
  const value = decoded(input);
  const body = isMessage(value) ? {} : { ...asObject(asObject(value).kwargs), ...asObject(value) };
  if (body.contents) {
    const { tools, system, messages } = gemini.request(body);
    return { tools, messages: [...system, ...messages.map(withGeminiParts)] };
  }
  const listed = body.messages ?? body.input ?? body.prompt ?? asArray(body.prompts)[0];
  const all = [
    ...messagesIn(body.system ?? body.instructions ?? body.system_instructions, 'system'),
    ...messagesIn(listed ?? (Object.keys(body).length > 0 ? undefined : value), 'user'),
  ];
  // Langfuse's LangChain handler lists the tools' definitions among the messages.
  const isTool = ({ role, content }: JsonObject): boolean =>
    role === 'tool' && isObject(content) && Boolean(content.function ?? content.input_schema);
  return {
    ...body,
    messages: all.filter((message) => !isTool(message)),
    tools: [
      ...toolsIn(body.tools ?? body.functions ?? asObject(body.toolConfig).tools),
      ...asObjects(all.filter(isTool).map(({ content }) => content)),
    ],
  };
}

function withGeminiParts(item: JsonObject): JsonObject {
  return item.parts ? item : { role: 'user', parts: [item] };
}

export function replyIn(output: unknown): ResponseParts {
  const value = decoded(output);
  const body = asObject(value);
  if (body.generations) return langChainReply(body);
  if (body.choices ?? body.candidates ?? (Array.isArray(body.output) || body.type === 'message' || undefined))
    return shapeOfResponse(body, openAiChat).response(body);
  const held = isMessage(body)
    ? body
    : (body.message ?? body.messages ?? body.output ?? body.content ?? value);
  const messages = messagesIn(held, 'assistant');
  // A structured answer is JSON that is no message.
  if (messages.length === 0 && typeof output === 'string' && output)
    messages.push({ role: 'assistant', content: output });
  const usage = body.usage_metadata ?? fieldsOf(messages[0] ?? {}).usage_metadata;
  return { id: '', model: asString(body.model), messages, ...langChainUsage(usage) };
}

function langChainReply(body: JsonObject): ResponseParts {
  const generation = asObject([body.generations].flat(2)[0]);
  const message = asObject(generation.message ?? { role: 'assistant', content: asText(generation.text) });
  const { usage_metadata, response_metadata } = fieldsOf(message);
  const details = { ...asObject(body.llm_output ?? body.llmOutput), ...asObject(response_metadata) };
  const counts = usage_metadata ?? body.usage_metadata;
  const { usage, thinkingTokens } = counts
    ? langChainUsage(counts)
    : openAiChat.response({ usage: details.token_usage });
  const model = asString(details.model_name ?? details.model);
  return { id: asString(details.id), model, messages: [message], usage, thinkingTokens };
}

/** LangChain's input includes what the cache read and wrote. */
export function langChainUsage(value: unknown): ReturnType<typeof usageOf> {
  const { input_tokens, output_tokens, input_token_details, output_token_details } = asObject(value);
  const details = asObject(input_token_details);
  const counts: Counts = {
    input: input_tokens,
    output: output_tokens,
    cacheRead: details.cache_read,
    cacheWrite: details.cache_creation || details.ephemeral_5m_input_tokens,
    longCacheWrite: details.ephemeral_1h_input_tokens,
    reasoning: asObject(output_token_details).reasoning,
  };
  return usageOf(counts);
}
