import type { Block } from '../../model/block';
import type { Layer } from '../../model/layers';
import { addCounts, sameInAll } from '../../model/tokens';
import { CLAUDE_FRAMING, toolPreambleTokens } from '../../providers/anthropic-framing';
import { claudeImageTokens, pixelsOf } from '../../tokens/images';
import type { BlockDraft } from '../builder';
import { asObject, asObjects, asString, asText, type JsonObject } from '../json';
import { describeToolCall, layerOfResult } from '../tools';

// The content blocks of Anthropic's Messages API, as drafts of ours.

export interface ContentContext {
  /** The call that a result answers. */
  toolCall(id: string): Block | undefined;
  workingFolder?: string;
}

/** For an image or a PDF whose pixels or pages we cannot see. */
const UNSEEN_MEDIA_TOKENS = 1500;

/** A message's content as a list, which it may also give as one string. */
export function partsOf(content: unknown): JsonObject[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : asObjects(content);
}

export function draftsOfPart(part: JsonObject, textLayer: Layer, context: ContentContext): BlockDraft[] {
  const type = asString(part.type);
  if (type === 'text') {
    return [{ layer: textLayer, kind: textLayer === 'user' ? 'prompt' : 'text', text: asString(part.text) }];
  }
  if (type === 'thinking' || type === 'redacted_thinking') return [thinkingDraft(part)];
  if (type.endsWith('tool_use')) return [toolCallDraft(part, context)];
  if (type.endsWith('tool_result')) return toolResultDrafts(part, context);
  if (type === 'image' || type === 'document') return [mediaDraft(part)];
  if (type === 'compaction') return [{ layer: 'summary', kind: 'text', text: asString(part.content) }];
  return [{ layer: textLayer, kind: 'text', label: type, text: asText(part) }];
}

function thinkingDraft(part: JsonObject): BlockDraft {
  const text = asString(part.thinking);
  if (text) return { layer: 'thinking', kind: 'thinking', text };
  return { layer: 'thinking', kind: 'thinking', text, label: 'Hidden thinking', isSizeUnknown: true };
}

function toolCallDraft(part: JsonObject, context: ContentContext): BlockDraft {
  const name = asString(part.name);
  const input = asObject(part.input);
  const lines = Object.entries(input).map(([key, value]) => `${key}: ${asText(value)}`);
  return {
    ...describeToolCall(name, input, context.workingFolder),
    layer: 'assistant',
    text: [name, ...lines].join('\n'),
    toolCallId: asString(part.id),
    framing: addCounts(CLAUDE_FRAMING.toolCall, CLAUDE_FRAMING.toolArgument, lines.length),
  };
}

function toolResultDrafts(part: JsonObject, context: ContentContext): BlockDraft[] {
  const toolCallId = asString(part.tool_use_id);
  const call = context.toolCall(toolCallId);
  const isError = part.is_error === true;
  const details = { toolCallId, toolName: call?.toolName, path: call?.path, isError };
  const parts = partsOf(part.content);
  const isMedia = ({ type }: JsonObject): boolean => type === 'image' || type === 'document';
  const texts = parts
    .filter((inner) => !isMedia(inner))
    .map((inner) => asText(inner.text ?? inner.tool_name ?? inner));
  const result: BlockDraft = {
    ...details,
    layer: layerOfResult(call?.toolName, isError),
    kind: 'toolResult',
    label: call?.label,
    text: texts.join('\n'),
    framing: addCounts(CLAUDE_FRAMING.toolResult, CLAUDE_FRAMING.errorResult, Number(isError)),
  };
  return [result, ...parts.filter(isMedia).map((inner) => ({ ...mediaDraft(inner), ...details }))];
}

function mediaDraft(part: JsonObject): BlockDraft {
  const source = asObject(part.source);
  const data = asString(source.data);
  if (source.type === 'text') return { layer: 'retrieved', kind: 'text', text: data };
  const pixels = part.type === 'image' ? pixelsOf(data) : null;
  const name = part.type === 'image' ? 'Image' : 'Document';
  const label = pixels ? `${name}, ${pixels.width} × ${pixels.height}` : name;
  return {
    layer: 'retrieved',
    kind: 'media',
    label,
    text: `[${label}, ${data.length} characters of base64]`,
    size: pixels ? claudeImageTokens(pixels) : sameInAll(UNSEEN_MEDIA_TOKENS),
    isSizeUnknown: !pixels,
  };
}

/** The names of the deferred tools that a tool result loads. */
export function referencedTools(part: JsonObject): string[] {
  const references = asObjects(part.content).filter(({ type }) => type === 'tool_reference');
  return references.map((reference) => asString(reference.tool_name));
}

/** This rendering reproduces billed counts; compact JSON does not. */
export function toolDefinitionDraft(tool: JsonObject): BlockDraft {
  const toolName = asString(tool.name);
  const fields = { description: tool.description, name: toolName, parameters: tool.input_schema };
  const json = JSON.stringify(fields, null, 1).replace(/,\n */g, ', ').replace(/\n */g, '');
  const text = `<function>${json}</function>`;
  const framing = CLAUDE_FRAMING.toolDefinition;
  return { layer: 'tools', kind: 'toolDefinition', label: toolName, toolName, text, framing };
}

export function toolPreambleDraft(model: string): BlockDraft {
  const size = sameInAll(toolPreambleTokens(model));
  return { layer: 'tools', kind: 'framing', label: "Anthropic's tool preamble", text: '', size };
}
