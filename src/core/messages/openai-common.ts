import { concatMap } from '../basics/concat-map';
import type { Layer } from '../model/layers';
import { asObject, asObjects, asString, asText, isObject, type JsonObject } from '../basics/json';
import { draftsOfPart } from './anthropic-content';
import { marked } from './cache-markers';
import { definitionDraft, partsOf, textDraft } from './drafts';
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
    ? concatMap(content, (part) => partsOf(isObject(part) ? [part] : part))
    : null;
  const parts = listed ?? partsOf(isObject(content) ? asText(content) : content);
  return concatMap(parts, (part) => marked(partDrafts(part, layer, context, renderer), part));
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
    outputSchema: isObject(schema)
      ? { name: asString(format.name), description: asString(format.description) || undefined, schema }
      : undefined,
    thinking: asString(asObject(body.thinking).type) || undefined,
  };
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
