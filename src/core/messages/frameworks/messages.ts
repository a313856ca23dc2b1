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

// Frameworks write messages in their own words: LangChain, OpenTelemetry's GenAI parts, Vercel's AI
// SDK, Bedrock's Converse, ShareGPT. These put each into OpenAI's Chat shape.

const ROLES = new Map([
  ...['system', 'developer', 'user', 'assistant', 'tool', 'function'].map((role) => [role, role] as const),
  ['human', 'user'],
  ['ai', 'assistant'],
  ['gpt', 'assistant'],
  ['model', 'assistant'],
  ['observation', 'tool'],
  ['tool-response', 'tool'],
  ['tool-call', 'assistant'],
]);

/** A message's own fields, out of the wrapper that LangChain serialises them in. */
export function fieldsOf(message: JsonObject): JsonObject {
  if (isObject(message.kwargs) && Array.isArray(message.id)) {
    const className = asString(asArray(message.id).at(-1));
    return { ...message.kwargs, type: className.replace(/Message(Chunk)?$/, '') };
  }
  return isObject(message.data) && 'content' in message.data
    ? { type: message.type, ...message.data }
    : message;
}

/** Undefined where the value is no message, or has a role that no provider knows. */
export function knownRole(message: JsonObject): string | undefined {
  const { role, type, from } = fieldsOf(message);
  return ROLES.get(
    asString(role ?? from ?? type)
      .trim()
      .toLowerCase()
      .replace(/^messagerole\./, ''),
  );
}

/** One message, or several where it holds the results of tools. */
export function chatMessages(message: JsonObject): JsonObject[] {
  const fields = fieldsOf(message);
  const given = fields.content ?? fields.parts ?? fields.blocks ?? fields.value;
  const extra = asObject(fields.additional_kwargs);
  const role = knownRole(message);
  const chat: JsonObject = {
    ...fields,
    // Langfuse puts the tool's name in place of the role of its result.
    role: role ?? 'tool',
    name: role ? fields.name : fields.role,
    content: given,
    cache_control: markerOf(fields),
    reasoning_content: fields.reasoning_content ?? extra.reasoning_content,
    tool_call_id: fields.tool_call_id ?? asArray(fields.tool_call_ids)[0] ?? extra.tool_call_id,
    tool_calls: [fields.tool_calls, extra.tool_calls]
      .map((calls) => asObjects(decoded(calls)))
      .find((calls) => calls.length > 0),
  };
  return Array.isArray(given) ? withParts(chat, given) : [chat];
}

function withParts(chat: JsonObject, parts: unknown[]): JsonObject[] {
  const results: JsonObject[] = [];
  const content: unknown[] = [];
  const calls = asObjects(chat.tool_calls);
  const listedIds = new Set(calls.map(({ id }) => id));
  for (const [index, given] of parts.entries()) {
    const part = asObject(given);
    const call = toolCallOf(part);
    const result = toolResultOf(part);
    // In Converse, a cache point is a part of its own, after the part that it marks.
    const cache_control = markerOf(part) ?? asObject(parts[index + 1]).cachePoint;
    if (call) chat.cache_control ??= cache_control;
    // LangChain lists a call both among the parts and beside them.
    if (call && !listedIds.has(call.id)) calls.push(call);
    else if (result) results.push({ ...result, cache_control });
    // A `custom` part is the AI SDK's own note on a reply, and is not sent.
    else if (!call && !part.cachePoint && part.type !== 'custom')
      content.push(isObject(given) ? { ...contentPartOf(given), cache_control } : given);
  }
  const isSpent = results.length > 0 && content.length + calls.length === 0;
  const last = results.at(-1);
  if (last && isSpent) last.cache_control ??= chat.cache_control;
  return isSpent ? results : [...results, { ...chat, content, tool_calls: calls }];
}

function toolCallOf(part: JsonObject): JsonObject | undefined {
  const isCall = /^(tool[_-](call|use)|function_call)$/.test(asString(part.type));
  if (!isCall && !part.toolUse) return undefined;
  const call = asObject(part.toolUse ?? part);
  return {
    id: call.call_id ?? call.id ?? call.toolCallId ?? call.toolUseId,
    name: call.name ?? call.toolName,
    arguments: call.arguments ?? call.input ?? call.args,
  };
}

function toolResultOf(part: JsonObject): JsonObject | undefined {
  if (part.type !== 'tool_call_response' && part.type !== 'tool-result' && !part.toolResult) return undefined;
  const result = asObject(part.toolResult ?? part);
  const output = result.response ?? result.result ?? result.output ?? result.content;
  const value = part.type === 'tool-result' ? (asObject(output).value ?? output) : output;
  const parts = asObjects(value);
  const isParts =
    parts.length > 0 &&
    parts.every((item) => typeof item.text === 'string' || 'json' in item || mediaPartOf(item));
  return {
    role: 'tool',
    tool_call_id: result.id ?? result.toolCallId ?? result.toolUseId,
    name: result.name ?? result.toolName,
    is_error: result.status === 'error' || asString(asObject(output).type).startsWith('error-'),
    content: isParts ? parts.map(contentPartOf) : asText(value),
  };
}

function contentPartOf(part: JsonObject): JsonObject {
  const text = part.text ?? part.content;
  const type = part.type ?? part.block_type;
  if (type === undefined && 'json' in part) return { type: 'text', text: asText(part.json) };
  if (isObject(part.document))
    return { type: 'file', file: { file_data: asObject(part.document.source).bytes } };
  if (type === 'text') return { ...part, type, text: asText(text) };
  if (type === 'reasoning' || type === 'thinking' || part.reasoningContent) {
    const bedrock = asObject(asObject(part.reasoningContent).reasoningText);
    return { ...part, type: 'thinking', thinking: part.thinking ?? part.reasoning ?? bedrock.text ?? text };
  }
  return mediaPartOf(part) ?? part;
}

/** Base64 that passed for text would be sized at a hundred times what an image costs. */
function mediaPartOf(part: JsonObject): JsonObject | undefined {
  const isMedia =
    /^((image|file)(-data|-url)?|media|blob|uri|binary)$/.test(asString(part.type)) || isObject(part.image);
  if (!isMedia || part.source || part.file) return undefined;
  const image = asObject(part.image);
  const held = asObject(image.image).url ?? image.url ?? asObject(image.source).bytes ?? part.image;
  const data = asString(held ?? part.content ?? part.data ?? part.base64 ?? part.uri ?? part.url);
  if (!data && !isObject(part.image)) return undefined;
  const url = /^\w+:/.test(data) || data === '' ? data : `data:;base64,${data}`;
  const kind = asString(part.modality ?? part.mime_type ?? part.mediaType ?? part.mimeType) || 'image';
  if (kind.startsWith('image')) return { type: 'image_url', image_url: { url } };
  return { type: 'file', file: url.startsWith('data:') ? { file_data: url } : { file_url: url } };
}

/** Frameworks have several names for a tool's schema, and may write it as text. */
export function chatTool(given: JsonObject): JsonObject {
  const tool = asObject(given.toolSpec ?? given);
  const schema = tool.inputSchema ?? tool.parameters_json_schema ?? tool.parameters ?? tool.input_schema;
  if (schema === undefined || schema === tool.input_schema) return tool;
  const parameters = decoded(asObject(schema).json ?? schema);
  return {
    type: 'function',
    cache_control: markerOf(given),
    function: { name: tool.name, description: tool.description, parameters },
  };
}

/** The AI SDK keeps a cache marker among each provider's options. */
function markerOf({ cache_control, providerOptions }: JsonObject): unknown {
  const { anthropic, bedrock, openrouter } = asObject(providerOptions);
  const claude = asObject(anthropic ?? openrouter);
  return cache_control ?? claude.cacheControl ?? claude.cache_control ?? asObject(bedrock).cachePoint;
}
