import { traitsOf } from '../providers/models';
import { asObject, asObjects, asString, isObject, type JsonObject } from '../basics/json';
import { anthropic } from './anthropic';
import { converse, isConverse } from './converse';
import { gemini } from './gemini';
import { openAiChat } from './openai-chat';
import { openAiResponses } from './openai-responses';
import type { Shape } from './shape';

export { anthropic, gemini, openAiChat, openAiResponses };

const CHAT_ROLES = new Set(['tool', 'function', 'developer']);
const CHAT_PARTS = new Set(['image_url', 'file', 'input_audio']);
const ANTHROPIC_PARTS = new Set(['tool_use', 'tool_result', 'thinking', 'image', 'document']);

/** Undefined where the value is no request to a model. */
export function shapeOfRequest(body: unknown, model = ''): Shape | undefined {
  if (!isObject(body)) return undefined;
  if (Array.isArray(body.messages)) return shapeOfMessages(body, model || asString(body.model));
  if (body.contents) return gemini;
  return typeof body.input === 'string' || Array.isArray(body.input) ? openAiResponses : undefined;
}

/** Messages of plain text are valid in both shapes, and there the model decides. */
function shapeOfMessages(body: JsonObject, model: string): Shape {
  const messages = asObjects(body.messages);
  const [tool] = asObjects(body.tools);
  if (tool?.function || body.functions || messages[0]?.role === 'system') return openAiChat;
  if (messages.some(({ role, tool_calls }) => CHAT_ROLES.has(asString(role)) || tool_calls))
    return openAiChat;
  if (isConverse(body)) return converse;
  if (body.system || body.anthropic_version || tool?.input_schema) return anthropic;
  const holds = (types: Set<string>): boolean =>
    messages.some(({ content }) => asObjects(content).some(({ type }) => types.has(asString(type))));
  if (body.response_format || holds(CHAT_PARTS)) return openAiChat;
  return traitsOf(model).provider === 'anthropic' || holds(ANTHROPIC_PARTS) ? anthropic : openAiChat;
}

/** A gateway may log a response in another shape than its request, and a log may keep only the usage. */
export function shapeOfResponse(body: JsonObject, requestShape: Shape): Shape {
  const usage = asObject(body.usage);
  if (body.candidates || body.usageMetadata || body.usage_metadata || usage.promptTokenCount) return gemini;
  if (body.choices || usage.prompt_tokens !== undefined) return openAiChat;
  if (asObject(body.output).message || usage.inputTokens !== undefined) return converse;
  if (Array.isArray(body.output) || usage.input_tokens_details) return openAiResponses;
  if (body.content || usage.cache_read_input_tokens !== undefined) return anthropic;
  return requestShape;
}
