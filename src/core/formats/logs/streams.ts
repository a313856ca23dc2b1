import { createParser } from 'eventsource-parser';
import {
  asArray,
  asCount,
  asObject,
  asObjects,
  asString,
  decoded,
  isObject,
  type JsonObject,
} from '../../basics/json';

// A streamed response, put together into the body that the same request gets without streaming.

/** Takes a body, its JSON text, the text of an event stream, or a list of the stream's events. */
export function wholeResponse(logged: unknown): JsonObject {
  const value = decoded(logged);
  if (isObject(value)) return unwrapped(value);
  const items = typeof value === 'string' ? eventData(value) : asArray(value);
  const events = asObjects(items.map((item) => decoded(asObject(item).data ?? item)));
  if (events.some(({ type }) => type === 'message_start')) return anthropicMessage(events);
  if (events.some(({ type }) => asString(type).startsWith('response.'))) return openAiResponse(events);
  if (events.some(({ choices }) => choices)) return chatCompletion(events);
  if (events.some(({ messageStart }) => messageStart)) return converseResponse(events);
  return events.find(({ error }) => error) ?? geminiResponse(events.map(unwrapped));
}

/** Google's Code Assist API wraps Gemini's bodies. */
function unwrapped(body: JsonObject): JsonObject {
  return asObject(body.response).candidates ? asObject(body.response) : body;
}

function eventData(stream: string): string[] {
  const data: string[] = [];
  // A log may have trimmed the blank line that ends the last event.
  createParser({ onEvent: (event) => data.push(event.data) }).feed(`${stream}\n\n`);
  return data;
}

function append(target: JsonObject, key: string, piece: unknown): void {
  if (typeof piece === 'string') target[key] = asString(target[key]) + piece;
}

function entryAt(entries: Map<number, JsonObject>, index: unknown): JsonObject {
  const key = asCount(index);
  const entry = entries.get(key) ?? {};
  entries.set(key, entry);
  return entry;
}

function withoutNulls(value: unknown): JsonObject {
  return Object.fromEntries(Object.entries(asObject(value)).filter(([, field]) => field !== null));
}

function anthropicMessage(events: JsonObject[]): JsonObject {
  let message: JsonObject = {};
  const blocks = new Map<number, JsonObject>();
  for (const event of events) {
    const delta = asObject(event.delta);
    if (event.type === 'message_start') message = { ...asObject(event.message) };
    if (event.type === 'content_block_start')
      blocks.set(asCount(event.index), { ...asObject(event.content_block) });
    if (event.type === 'content_block_delta') {
      for (const key of ['text', 'thinking', 'signature', 'partial_json', 'content'])
        append(entryAt(blocks, event.index), key, delta[key]);
    }
    // These counts are running totals, so they replace the earlier ones.
    if (event.type === 'message_delta')
      message = {
        ...message,
        ...withoutNulls(delta),
        usage: { ...asObject(message.usage), ...withoutNulls(event.usage) },
      };
  }
  const content = [...blocks.values()].map(({ partial_json: input, ...block }) =>
    input ? { ...block, input: decoded(input) } : block,
  );
  return { ...message, content };
}

function openAiResponse(events: JsonObject[]): JsonObject {
  const response = asObject(events.findLast((event) => event.response)?.response);
  if (asArray(response.output).length > 0) return response;
  const finished = events.filter(({ type }) => type === 'response.output_item.done');
  return { ...response, output: finished.map(({ item }) => item) };
}

function chatCompletion(chunks: JsonObject[]): JsonObject {
  const message: JsonObject = {};
  const calls = new Map<number, JsonObject>();
  for (const chunk of chunks) {
    const delta = asObject(asObjects(chunk.choices).find(({ index }) => !index)?.delta);
    for (const key of ['content', 'refusal', 'reasoning_content', 'reasoning'])
      append(message, key, delta[key]);
    for (const piece of asObjects(delta.tool_calls ?? [delta.function_call])) {
      const call = entryAt(calls, piece.index);
      const fields = asObject(piece.function ?? piece);
      call.id ||= piece.id;
      call.name ||= fields.name;
      append(call, 'arguments', fields.arguments);
    }
  }
  message.tool_calls = [...calls.values()].map(({ id, ...fields }) => ({ id, function: fields }));
  const last = (key: string): unknown => chunks.findLast((chunk) => chunk[key])?.[key];
  // Groq streams its usage under a name of its own.
  const usage = last('usage') ?? asObject(last('x_groq')).usage;
  return {
    id: last('id'),
    model: last('model'),
    service_tier: last('service_tier'),
    usage,
    choices: [{ message }],
  };
}

function converseResponse(events: JsonObject[]): JsonObject {
  const blocks = new Map<number, JsonObject>();
  for (const event of events) {
    const { contentBlockIndex, start, delta } = asObject(event.contentBlockStart ?? event.contentBlockDelta);
    if (!start && !delta) continue;
    const block = Object.assign(entryAt(blocks, contentBlockIndex), asObject(start).toolUse);
    const { text, toolUse, reasoningContent } = asObject(delta);
    append(block, 'text', text);
    append(block, 'input', asObject(toolUse).input);
    append(block, 'thinking', asObject(reasoningContent).text);
  }
  const content = [...blocks.values()].map(({ text, thinking, ...toolUse }) => {
    if (toolUse.name) return { toolUse: { ...toolUse, input: decoded(toolUse.input) ?? {} } };
    return thinking ? { reasoningContent: { reasoningText: { text: thinking } } } : { text };
  });
  return {
    ...asObject(events.findLast(({ metadata }) => metadata)?.metadata),
    output: { message: { content } },
  };
}

function geminiResponse(chunks: JsonObject[]): JsonObject {
  if (!chunks.some(({ candidates }) => candidates)) return {};
  const parts: JsonObject[] = [];
  for (const { candidates } of chunks) {
    for (const part of asObjects(asObject(asObjects(candidates)[0]?.content).parts)) {
      const last = parts.at(-1);
      const continues = typeof last?.text === 'string' && last.thought === part.thought;
      if (last && continues && typeof part.text === 'string')
        Object.assign(last, part, { text: asString(last.text) + part.text });
      else parts.push({ ...part });
    }
  }
  const counted = chunks.findLast((chunk) => chunk.usageMetadata ?? chunk.usage_metadata);
  return { ...(counted ?? chunks.at(-1)), candidates: [{ content: { parts } }] };
}
