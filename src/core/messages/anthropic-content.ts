import type { Layer } from '../model/layers';
import { sameInAll } from '../model/tokens';
import {
  CLAUDE_FRAMING,
  signedBytes,
  thinkingTokensIn,
  toolPreambleTokens,
} from '../providers/anthropic-framing';
import { measureText } from '../tokens/estimate';
import type { BlockDraft } from './block-draft';
import { asObject, asObjects, asString, asText, isObject, type JsonObject } from '../basics/json';
import {
  definitionDraft,
  partsOf,
  textDraft,
  thinkingDraft,
  toolCallDraft,
  toolResultDrafts,
  unknownDraft,
} from './drafts';
import { mediaDraft } from './media';
import { rendererOf } from './rendering';
import type { Renderer } from './rendering/renderer';
import type { ContentContext, SentDraft } from './shape';

// The content blocks of Anthropic's Messages API, as drafts of ours.

// Thinking that is shown whole has a signature about as long as itself. Both margins are guesses.
const MOST_SIGNED_RATIO = 1.1;
const SIGNATURE_OWN_BYTES = 60;

export function draftsOfPart(part: JsonObject, textLayer: Layer, context: ContentContext): SentDraft[] {
  const type = asString(part.type);
  if (type === 'text') return [textDraft(asString(part.text), textLayer)];
  if (type === 'thinking' || type === 'redacted_thinking')
    return [signedThinkingDraft(asString(part.thinking), asString(part.signature ?? part.data))];
  const renderer = rendererOf('anthropic', context.model);
  if (type.endsWith('tool_use')) {
    const call = { id: asString(part.id), name: asString(part.name), input: asObject(part.input) };
    return [toolCallDraft(call, context, renderer)];
  }
  if (type.endsWith('tool_result')) return resultDrafts(part, context, renderer);
  if (type === 'image' || type === 'document') return [attachedDraft(part, renderer)];
  if (type === 'compaction') {
    // One without content is a compaction that failed, and changes nothing.
    const text = asString(part.content);
    return text ? [{ layer: 'summary', kind: 'text', text, startsHistory: true }] : [];
  }
  if (type === 'tool_addition') return [toolAdditionDraft(asObject(part.tool), context)];
  return [unknownDraft(part, type, type === 'search_result' ? 'retrieved' : textLayer)];
}

/** Long thinking is shown as a summary, if at all. The signature still holds all of it. */
export function signedThinkingDraft(text: string, signature: string): SentDraft {
  const draft = thinkingDraft(text, signature);
  draft.framing = CLAUDE_FRAMING.thinking;
  const bytes = signedBytes(signature);
  const fits = (textBytes: number): boolean => bytes < textBytes * MOST_SIGNED_RATIO + SIGNATURE_OWN_BYTES;
  // The text's length is at hand, and is never more than its bytes.
  const isWhole = text !== '' && (fits(text.length) || fits(measureText(text).bytes));
  return isWhole ? draft : Object.assign(draft, { size: thinkingTokensIn(bytes), isSizeUnknown: true });
}

function resultDrafts(part: JsonObject, context: ContentContext, renderer: Renderer): SentDraft[] {
  const parts = (isObject(part.content) ? [part.content] : partsOf(part.content)).map((inner) =>
    inner.type === 'image' || inner.type === 'document'
      ? attachedDraft(inner, renderer)
      : textDraft(asText(inner.text ?? inner.tool_name ?? inner), 'toolResults'),
  );
  const result = { id: asString(part.tool_use_id), isError: part.is_error === true, parts };
  const drafts = toolResultDrafts(result, context, renderer);
  if (drafts[0]) drafts[0].loadsTools = referencedTools(part);
  return drafts;
}

function attachedDraft(part: JsonObject, renderer: Renderer): SentDraft {
  const source = asObject(part.source);
  const data = asString(source.data);
  if (source.type === 'text' || source.type === 'content') {
    const texts = partsOf(source.content ?? data).map(({ text }) => asString(text));
    return { ...textDraft(texts.join('\n'), 'retrieved'), framing: CLAUDE_FRAMING.document };
  }
  const name = part.type === 'image' ? 'Image' : 'Document';
  return mediaDraft({ name, data, reference: asString(source.url ?? source.file_id) }, renderer);
}

function toolAdditionDraft(tool: JsonObject, context: ContentContext): SentDraft {
  const definition = asObject(tool.definition ?? tool);
  if (definition.input_schema)
    return { ...toolDefinitionDraft(definition, context.model), isDeferred: false };
  const name = asString(tool.name ?? tool.tool_name);
  return { layer: 'tools', kind: 'text', label: `Added ${name}`, text: name, loadsTools: [name] };
}

/** The names of the deferred tools that a tool result loads. */
export function referencedTools({ content }: JsonObject): string[] {
  if (typeof content === 'string') return [];
  const references = asObjects(asObject(content).tool_references ?? content);
  return references
    .filter(({ type }) => type === 'tool_reference')
    .map(({ tool_name }) => asString(tool_name));
}

export function toolDefinitionDraft(tool: JsonObject, model?: string): SentDraft {
  const type = asString(tool.type);
  const spec = {
    name: asString(tool.name ?? tool.mcp_server_name) || type,
    description: typeof tool.description === 'string' ? tool.description : undefined,
    schema: asObject(tool.input_schema),
    builtIn: type === 'custom' || tool.input_schema ? undefined : type || undefined,
    sent: tool,
  };
  return definitionDraft(spec, rendererOf('anthropic', model));
}

export function toolPreambleDraft(model: string): BlockDraft {
  const size = sameInAll(toolPreambleTokens(model));
  return { layer: 'tools', kind: 'framing', label: "Anthropic's tool preamble", text: '', size };
}
