import {
  asArray,
  asCount,
  asObject,
  asObjects,
  asString,
  asText,
  decoded,
  isObject,
  type JsonObject,
} from '../../basics/json';
import { gemini, openAiChat, shapeOfResponse } from '..';
import type { ResponseBill, ResponseParts } from '../shape';
import { fieldsOf } from './messages';
import { isMessage } from './shape';
import { usageOf } from '../usage';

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
  const isResponse =
    Array.isArray(body.output) || body.type === 'message' || (body.usage && asObject(body.output).message);
  if (body.choices || body.candidates || isResponse) return shapeOfResponse(body, openAiChat).response(body);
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
  const model = asString(details.model_name ?? details.model);
  const raw = { model, usage: details.token_usage ?? details.usage };
  const bill = counts ? langChainUsage(counts) : shapeOfResponse(raw, openAiChat).response(raw);
  const serviceTier = asString(details.service_tier) || bill.serviceTier;
  return { ...bill, serviceTier, id: asString(details.id), model, messages: [message] };
}

/** LangChain's input includes the cache. Under one of OpenAI's tiers, the details' names start with the tier's. */
export function langChainUsage(value: unknown): ResponseBill {
  const counts = asObject(value);
  const details = { ...asObject(counts.input_token_details), ...asObject(counts.output_token_details) };
  const serviceTier = ['priority', 'flex'].find((tier) => tier in details || `${tier}_cache_read` in details);
  const detail = (name: string): unknown => details[`${serviceTier}_${name}`] ?? details[name];
  const { ephemeral_5m_input_tokens: shortWrite, ephemeral_1h_input_tokens: longWrite } = details;
  const bill = usageOf({
    input: counts.input_tokens,
    output: counts.output_tokens,
    total: counts.total_tokens,
    cacheRead: detail('cache_read'),
    // Where it splits the writes by lifetime, it may set their sum to 0.
    cacheWrite:
      detail('cache_creation') || asCount(shortWrite) + asCount(longWrite) || detail('cache_creation'),
    longCacheWrite: longWrite,
    reasoning: detail('reasoning'),
  });
  return { ...bill, serviceTier };
}
