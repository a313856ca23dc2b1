import { asAmount, asObject, asObjects, asString, decoded, type JsonObject } from '../../basics/json';
import {
  messagesIn,
  replyIn,
  requestIn,
  toolsIn,
  type FrameworkRequest,
} from '../../messages/frameworks/bodies';
import { frameworkShape } from '../../messages/frameworks/shape';
import { usageOf } from '../../messages/usage';
import type { ResponseParts } from '../../messages/shape';
import { Attributes } from './attributes';
import { aiSdkBill, aiSdkReply } from './otel-ai-sdk';
import { mergeReplies, mergeRequests, type ModelCall, type Span } from './span';

// A call in the vocabularies of OpenInference, of OpenTelemetry's GenAI conventions in their
// indexed, event and JSON forms, and of the frameworks that add attributes of their own.

export interface SpanEvent {
  name: string;
  attributes: Attributes;
}

const usageKeys = (...names: string[]): string[] => names.map((name) => `gen_ai.usage.${name}`);

const INPUT_KEYS = [...usageKeys('input_tokens', 'prompt_tokens'), 'llm.token_count.prompt'];
const OUTPUT_KEYS = [...usageKeys('output_tokens', 'completion_tokens'), 'llm.token_count.completion'];
const TOTAL_KEYS = [
  ...usageKeys('total_tokens'),
  'llm.usage.total_tokens',
  'llm.token_count.total',
  'ai.usage.totalTokens',
];
const READ_KEYS = [
  ...usageKeys('cache_read.input_tokens', 'cache_read_input_tokens', 'input_tokens.cached'),
  ...usageKeys('details.cache_read_tokens', 'details.cache_read_input_tokens'),
  'llm.token_count.prompt_details.cache_read',
  'ai.usage.inputTokenDetails.cacheReadTokens',
  'ai.usage.cachedInputTokens',
];
const WRITE_KEYS = [
  ...usageKeys('cache_creation.input_tokens', 'cache_write.input_tokens', 'input_tokens.cache_write'),
  ...usageKeys('cache_creation_input_tokens', 'cache_write_input_tokens', 'details.cache_write_tokens'),
  'llm.token_count.prompt_details.cache_write',
  'ai.usage.inputTokenDetails.cacheWriteTokens',
];
const LONG_WRITE_KEY = 'anthropic.usage.cache_creation.ephemeral_1h_input_tokens';
const TIER_KEYS = ['openai.response.service_tier', 'gen_ai.openai.response.service_tier'];
const COST_KEYS = [...usageKeys('cost'), 'llm.cost.total', 'operation.cost'];
const REASONING_KEYS = [
  ...usageKeys('reasoning.output_tokens', 'reasoning_tokens'),
  'llm.usage.reasoning_tokens',
  'ai.usage.outputTokenDetails.reasoningTokens',
  'ai.usage.reasoningTokens',
  'llm.token_count.completion_details.reasoning',
];
const MODEL_KEYS = ['gen_ai.response.model', 'llm.model_name', 'gen_ai.request.model', 'ai.model.id'];
const KIND_KEYS = [
  'openinference.span.kind',
  'langfuse.observation.type',
  'langsmith.span.kind',
  'gen_ai.operation.name',
  'llm.request.type',
  'traceloop.span.kind',
  'ai.operationId',
];
const MODEL_KIND =
  /^(llm|generation|chat(\.completions)?|(text_)?completion|generate_content|responses?)$|\.do(generate|stream)$/;
const TOOL_KIND = /^(tool|execute_tool|ai\.toolcall)$/;
const OTHER_KIND = /agent|embed|chain|workflow|retriev|rerank|task/;

export function kindOf(attributes: Attributes, statedKind: unknown): Span['kind'] {
  const kind = asString(attributes.get(...KIND_KEYS) ?? statedKind).toLowerCase();
  if (MODEL_KIND.test(kind)) return 'model';
  if (TOOL_KIND.test(kind)) return 'tool';
  // An agent's span may carry the totals of its calls, and is no call for that. Some frameworks record nothing else.
  const isCounted =
    attributes.get(...INPUT_KEYS, 'gen_ai.prompt.0.role', 'gen_ai.input.messages') !== undefined;
  return isCounted && !OTHER_KIND.test(kind) ? 'model' : 'other';
}

export function callInAttributes(own: Attributes, spanEvents: SpanEvent[]): ModelCall {
  // Events such as `gen_ai.client.inference.operation.details` carry what would be attributes.
  const details = spanEvents.filter(({ name }) => /^gen_ai\.(client|content)\./.test(name));
  const attributes = details.reduce(
    (all, event) => new Attributes({ ...event.attributes.toObject(), ...all.toObject() }),
    own,
  );
  const events = [...spanEvents, ...listedEvents(attributes)];
  return { request: requestOf(attributes, events), reply: replyOf(attributes, events) };
}

function requestOf(attributes: Attributes, events: SpanEvent[]): FrameworkRequest {
  const messages =
    [
      messagesIn(attributes.get('gen_ai.input.messages', 'ai.prompt.messages'), 'user'),
      attributes.list('llm.input_messages').map(openInferenceMessage),
      attributes.list('gen_ai.prompt').map(indexedMessage),
      events.flatMap(eventMessage),
    ].find((list) => list.length > 0) ?? [];
  const hasSystem = messages.length > 0 && frameworkShape.roleOf(messages[0] ?? {}) === 'system';
  const system = hasSystem ? [] : messagesIn(attributes.get('gen_ai.system_instructions'), 'system');
  const tools =
    [
      toolsIn(attributes.get('gen_ai.tool.definitions', 'ai.prompt.tools')),
      toolsIn(attributes.list('llm.tools').map(({ tool }) => asObject(tool).json_schema)),
      attributes.list('llm.request.functions'),
      toolsIn(asObject(decoded(attributes.get('model_request_parameters'))).function_tools),
    ].find((list) => list.length > 0) ?? [];
  const raw = attributes.get(
    'input.value',
    'gcp.vertex.agent.llm_request',
    'langfuse.observation.input',
    'request_data',
    'gen_ai.prompt',
  );
  const parameters = requestIn(asObject(decoded(attributes.get('llm.invocation_parameters'))));
  // The request as the program had it keeps more, such as cache markers, so it comes first.
  const asSent = requestIn(raw);
  const named = { messages: [...system, ...messages], tools };
  const isProse = typeof decoded(raw) === 'string';
  const rest = { model: attributes.get('gen_ai.request.model'), ...parameters, messages: [] };
  return mergeRequests([...(isProse ? [named, asSent] : [asSent, named]), rest]);
}

function replyOf(attributes: Attributes, events: SpanEvent[]): ResponseParts {
  const raw = attributes.get(
    'output.value',
    'gcp.vertex.agent.llm_response',
    'langfuse.observation.output',
    'response_data',
    'gen_ai.completion',
  );
  const messages = [
    messagesIn(attributes.get('gen_ai.output.messages'), 'assistant').slice(0, 1),
    attributes.list('llm.output_messages').map(openInferenceMessage),
    attributes.list('gen_ai.completion').map(indexedMessage),
    events.filter(({ name }) => name === 'gen_ai.choice').map(choiceMessage),
    aiSdkReply(attributes),
  ].find((list) => list.length > 0);
  const named = {
    id: asString(attributes.get('gen_ai.response.id', 'ai.response.id')),
    model: asString(attributes.get(...MODEL_KEYS)),
    messages: messages?.map((message) => ({ ...message, role: 'assistant' })),
    serviceTier: asString(attributes.get(...TIER_KEYS)) || undefined,
    statedUsd: asAmount(attributes.get(...COST_KEYS)),
    ...usageOf({
      input: attributes.get(...INPUT_KEYS),
      output: attributes.get(...OUTPUT_KEYS),
      total: attributes.get(...TOTAL_KEYS),
      cacheRead: attributes.get(...READ_KEYS),
      cacheWrite: attributes.get(...WRITE_KEYS),
      longCacheWrite: attributes.get(LONG_WRITE_KEY),
      reasoning: attributes.get(...REASONING_KEYS),
    }),
  };
  // The provider's own response has more of the bill than the attributes do, so it comes first.
  const asReceived = replyIn(raw);
  return mergeReplies(asReceived.usage ? [asReceived, named] : [aiSdkBill(attributes), named, asReceived]);
}

function openInferenceMessage(entry: JsonObject): JsonObject {
  const message = asObject(entry.message);
  const parts = asObjects(message.contents).map((part) => part.message_content);
  const { function_call_name: name, function_call_arguments_json: input } = message;
  return {
    ...message,
    content: parts.length > 0 ? parts : (message.content ?? ''),
    tool_calls: asObjects(message.tool_calls).map((call) => call.tool_call),
    function_call: name ? { name, arguments: input } : undefined,
  };
}

/** Content that was a list of parts is written as JSON text. */
function indexedMessage(message: JsonObject): JsonObject {
  const parts = asObjects(decoded(message.content));
  const isParts = parts.length > 0 && parts.every(isPart);
  return { role: 'user', ...message, content: isParts ? parts : (message.content ?? '') };
}

function isPart({ type, text, toolUse, toolResult }: JsonObject): boolean {
  return /text|image|tool|thinking/.test(asString(type)) || (text ?? toolUse ?? toolResult) !== undefined;
}

/** Logfire keeps the events in one attribute. */
function listedEvents(attributes: Attributes): SpanEvent[] {
  return asObjects(decoded(attributes.get('events'))).map((event) => ({
    name: asString(event['event.name']),
    attributes: new Attributes(event),
  }));
}

function eventFields({ attributes }: SpanEvent): JsonObject {
  return { ...attributes.toObject(), ...asObject(decoded(attributes.get('gen_ai.event.content'))) };
}

function eventMessage(event: SpanEvent): JsonObject[] {
  const role = /^gen_ai\.(system|user|assistant|tool)\.message$/.exec(event.name)?.[1];
  const { content, tool_calls, id } = eventFields(event);
  // Without content capture, an event has no more than its role. Google's ADK gives a whole message of Gemini's.
  if (!role || (content ?? tool_calls) === undefined) return [];
  return [
    asObject(content).parts
      ? asObject(content)
      : indexedMessage({ role, content, tool_calls, tool_call_id: id }),
  ];
}

function choiceMessage(event: SpanEvent): JsonObject {
  const { message, content } = eventFields(event);
  if (asObject(content).parts) return asObject(content);
  const fields = asObject(decoded(message));
  return indexedMessage((fields.content ?? fields.tool_calls) ? fields : { content: message });
}
