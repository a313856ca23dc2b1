import type { Layer } from '../../model/layers';
import type { Call, Usage } from '../../model/trace';
import { tierCharges } from '../../providers/service-tiers';
import { asCount, asObject, asObjects, asString, asText, isObject, type JsonObject } from '../json';
import { draftsOfPart } from './anthropic-content';
import { definitionDraft, marked, partsOf, textDraft, ttlOf } from './drafts';
import { mediaAt, mediaDraft, type Media } from './media';
import type { Options, Renderer, Role } from './rendering/renderer';
import type { ContentContext, RequestParts, SentDraft } from './shape';

// What OpenAI's Chat and Responses shapes share.

const TEXT_TYPES = new Set(['', 'text', 'input_text', 'output_text', 'refusal']);
const ROLES = new Map<string, Role>([
  ['system', 'system'],
  ['developer', 'system'],
  ['assistant', 'assistant'],
  ['tool', 'tool'],
  ['function', 'tool'],
]);

export function roleNamed(role: unknown): Role {
  return ROLES.get(asString(role).toLowerCase()) ?? 'user';
}

export function contentDrafts(
  content: unknown,
  layer: Layer,
  context: ContentContext,
  renderer: Renderer,
): SentDraft[] {
  const listed = Array.isArray(content)
    ? content.flatMap((part) => partsOf(isObject(part) ? [part] : part))
    : null;
  const parts = listed ?? partsOf(isObject(content) ? asText(content) : content);
  return parts.flatMap((part) => marked(partDrafts(part, layer, context, renderer), part));
}

function partDrafts(
  part: JsonObject,
  layer: Layer,
  context: ContentContext,
  renderer: Renderer,
): SentDraft[] {
  const text = part.text ?? part.refusal;
  if (TEXT_TYPES.has(asString(part.type)) && typeof text === 'string') return [textDraft(text, layer)];
  const media = mediaOf(part);
  // Gateways pass Anthropic's parts through in OpenAI's messages.
  return media ? [mediaDraft(media, renderer)] : draftsOfPart(part, layer, context);
}

function mediaOf(part: JsonObject): Media | undefined {
  switch (part.type) {
    case 'image_url':
    case 'input_image':
    case 'computer_screenshot': {
      const { url = part.image_url ?? part.file_id, detail = part.detail } = asObject(part.image_url);
      return mediaAt('Image', asString(url), asString(detail));
    }
    case 'file':
    case 'input_file': {
      const file = asObject(part.file ?? part);
      return {
        name: 'Document',
        data: asString(file.file_data),
        reference: asString(file.file_id ?? file.file_url),
      };
    }
    case 'input_audio':
      return { name: 'Audio', data: asString(asObject(part.input_audio).data) };
    default:
      return undefined;
  }
}

/** Chat nests a definition under its type, Responses does not, and a namespace holds several. */
export function definitionDrafts(tool: JsonObject, renderer: Renderer): SentDraft[] {
  if (tool.type === 'namespace') {
    const inner = asObjects(tool.tools).flatMap((each) => definitionDrafts(each, renderer));
    const text = asString(tool.description);
    const label = `Namespace ${asString(tool.name)}`;
    return text ? [{ layer: 'tools', kind: 'text', label, text }, ...inner] : inner;
  }
  const fields = asObject(tool.function ?? tool.custom ?? tool);
  const type = asString(tool.type) || 'function';
  const format = asObject(fields.format);
  // A free-form tool's grammar is shown with its description.
  const grammar = asString(asObject(format.grammar ?? format).definition);
  const spec = {
    name: asString(fields.name ?? fields.server_label) || type,
    description: `${asString(fields.description)}${grammar && `\n${grammar}`}` || undefined,
    schema: asObject(fields.parameters ?? fields.input_schema),
    builtIn: type === 'function' || type === 'custom' ? undefined : type,
    sent: tool,
  };
  return marked([definitionDraft(spec, renderer)], tool);
}

export function optionsOf(body: JsonObject, format: JsonObject): Options {
  const choice = body.tool_choice ?? body.function_call;
  const name = asString(asObject(asObject(choice).function ?? choice).name);
  const { schema } = format;
  return {
    toolChoice: name ? { name } : choice === 'required' ? 'any' : choice === 'none' ? 'none' : 'auto',
    allowsParallelCalls: body.parallel_tool_calls !== false,
    outputSchema: isObject(schema)
      ? { name: asString(format.name), description: asString(format.description) || undefined, schema }
      : undefined,
    thinking: asString(asObject(body.thinking).type) || undefined,
  };
}

/** What the body itself asks for. Whether a provider caches unasked is not the shape's to say. */
export function automaticCacheOf(body: JsonObject): RequestParts['automaticCache'] {
  return body.cache_control ? { ttl: ttlOf(body.cache_control) } : null;
}

/** The instructions that open a list of messages are its system prompt. */
export function splitSystem(
  all: JsonObject[],
  roleOf: (message: JsonObject) => Role,
): Pick<RequestParts, 'system' | 'messages'> {
  const first = all.findIndex((message) => roleOf(message) !== 'system');
  return first < 0
    ? { system: all, messages: [] }
    : { system: all.slice(0, first), messages: all.slice(first) };
}

/** Either API's usage. Reads and writes are part of the input, and reasoning is part of the output. */
export function readOpenAiUsage(value: unknown): { usage: Usage | null; thinkingTokens: number } {
  const counts = asObject(value);
  const input = asObject(counts.prompt_tokens_details ?? counts.input_tokens_details);
  const output = asObject(counts.completion_tokens_details ?? counts.output_tokens_details);
  // Gateways report Anthropic's cache counts under Anthropic's names.
  const cacheReadTokens =
    asCount(input.cached_tokens) || asCount(counts.cache_read_input_tokens ?? counts.prompt_cache_hit_tokens);
  const cacheWriteTokens = asCount(
    input.cache_write_tokens ?? input.cache_creation_tokens ?? counts.cache_creation_input_tokens,
  );
  const lifetimes = asObject(input.cache_write_tokens_details ?? input.cache_creation_token_details);
  const statedTokens = asCount(counts.prompt_tokens ?? counts.input_tokens);
  // Some gateways leave the writes out of the total, which then cannot hold its parts.
  const isShort = statedTokens < cacheReadTokens + cacheWriteTokens;
  const inputTokens = isShort
    ? statedTokens + cacheWriteTokens + (statedTokens < cacheReadTokens ? cacheReadTokens : 0)
    : statedTokens;
  const usage = {
    inputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    longCacheWriteTokens: Math.min(
      asCount(lifetimes.ttl_12h_tokens ?? lifetimes.ephemeral_1h_input_tokens),
      cacheWriteTokens,
    ),
    outputTokens: asCount(counts.completion_tokens ?? counts.output_tokens),
  };
  return { usage: inputTokens > 0 ? usage : null, thinkingTokens: asCount(output.reasoning_tokens) };
}

/** A response names the service tier that it was really served in. */
export function readOpenAiBill(
  response: JsonObject,
): Pick<Call, 'usage' | 'charges'> & { thinkingTokens: number } {
  const bill = readOpenAiUsage(response.usage);
  return {
    ...bill,
    charges: tierCharges(bill.usage, asString(response.model), asString(response.service_tier)),
  };
}
