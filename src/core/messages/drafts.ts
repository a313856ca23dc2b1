import type { Block } from '../model/block';
import type { Layer } from '../model/layers';
import { addCounts, sameInAll, type TokenCounts } from '../model/tokens';
import { withoutCredentials } from './credentials';
import { asObjects, asText, type JsonObject } from '../basics/json';
import { describeToolCall, layerOfResult } from './tools';
import { withoutMarker } from './cache-markers';
import type { Renderer, Role, ToolSpec } from './rendering/renderer';
import type { ContentContext, SentDraft } from './shape';
import { argumentLines, parseArguments } from './tool-arguments';

// The kinds of block that every shape has. The common ones are written without spreads, which would
// give each draft a hidden class of its own and double the time that a large trace takes to read.

export const LAYER_OF_ROLE: Record<Role, Layer> = {
  system: 'system',
  user: 'user',
  assistant: 'assistant',
  tool: 'toolResults',
};

/** A message's content as a list, which it may also give as one string. */
export function partsOf(content: unknown): JsonObject[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : asObjects(content);
}

export function textDraft(text: string, layer: Layer): SentDraft {
  // Agents inject their reminders into the user's messages.
  if (layer === 'user' && text.startsWith('<system-reminder>'))
    return { layer: 'system', kind: 'text', label: 'Reminder', text };
  return { layer, kind: layer === 'user' ? 'prompt' : 'text', text };
}

/** A part that we do not know is sized as its JSON. */
export function unknownDraft(part: JsonObject, label: string, layer: Layer): SentDraft {
  return { layer, kind: 'text', label: label || undefined, text: asText(withoutMarker(part)) };
}

/** `opaque` is the signature or the encrypted reasoning. */
export function thinkingDraft(text: string, opaque: string): SentDraft {
  if (text) return { layer: 'thinking', kind: 'thinking', text, opaque };
  return { layer: 'thinking', kind: 'thinking', text, opaque, label: 'Hidden thinking', isSizeUnknown: true };
}

export function toolCallDraft(
  {
    id,
    name,
    input,
    namespace,
  }: { id: string; name: string; input: JsonObject | string; namespace?: string },
  context: ContentContext,
  renderer: Renderer,
): SentDraft {
  const { label, kind, path, tool } = describeToolCall(
    name,
    parseArguments(input),
    context.workingFolder,
    namespace,
  );
  const { framing, rendered, size } = renderer.toolCall(name, input);
  const text = typeof input === 'string' ? `${name}\n${input}` : argumentLines(name, input);
  return {
    layer: 'assistant',
    kind,
    label,
    text,
    toolName: name,
    toolCallId: id,
    path,
    tool,
    framing,
    rendered,
    size,
  };
}

export interface ToolResult {
  id: string;
  /** Where the result names its tool by itself. */
  name?: string;
  isError?: boolean;
  /** Texts are joined into one block. Media follow it. */
  parts: SentDraft[];
}

export function toolResultDrafts(
  result: ToolResult,
  context: ContentContext,
  renderer: Renderer,
): SentDraft[] {
  const { id: toolCallId, isError = false, parts } = result;
  const call = context.toolCall(toolCallId);
  const toolName = call?.toolName ?? (result.name || undefined);
  const draft: SentDraft = {
    layer: layerOfResult(toolName, isError, undefined),
    kind: 'toolResult',
    label: toolName,
    text: '',
    toolName,
    toolCallId,
    path: undefined,
    isError,
    framing: renderer.toolResult(toolName ?? '', isError),
    loadsTools: undefined,
  };
  const drafts = [draft];
  let textCount = 0;
  for (const part of parts) {
    if (part.kind === 'media') drafts.push({ ...part, toolCallId, toolName, isError });
    else draft.text = textCount++ === 0 ? part.text : `${draft.text}\n${part.text}`;
  }
  if (call) for (const each of drafts) tieToCall(each, call);
  return drafts;
}

/** Gives a tool's result, or an image in it, what only its call tells. */
export function tieToCall(draft: SentDraft, call: Block): void {
  draft.toolName = call.toolName ?? draft.toolName;
  // An equal string, which is then kept once and compared by its address.
  draft.toolCallId = call.toolCallId ?? draft.toolCallId;
  draft.path = call.path;
  if (draft.kind !== 'toolResult') return;
  draft.layer = layerOfResult(draft.toolName, draft.isError === true, call.tool);
  draft.label = call.label;
}

/** Its text is the definition as it was sent, so that any edit shows, a new key order too. */
export function definitionDraft(tool: ToolSpec, renderer: Renderer): SentDraft {
  return {
    layer: 'tools',
    kind: 'toolDefinition',
    label: tool.name,
    toolName: tool.name,
    description: tool.description,
    text: JSON.stringify(shownDefinition(tool), null, 2),
    isDeferred: tool.sent.defer_loading === true,
    ...renderer.toolDefinition(tool),
  };
}

/** A message's first block carries its framing, unless that is thinking, which may be dropped. */
export function framed(drafts: SentDraft[], role: Role, renderer: Renderer): SentDraft[] {
  const first = drafts.find(({ kind }) => kind !== 'thinking') ?? drafts[0];
  const tokens = renderer.message(role, drafts.filter(isToolCall).length);
  if (first) addFraming(first, tokens);
  const { extraTokens } = renderer;
  if (extraTokens)
    for (const draft of drafts)
      if (!draft.size) addFraming(draft, sameInAll(extraTokens(draft.rendered ?? draft.text)));
  return drafts;
}

export function addFraming(draft: SentDraft, tokens: TokenCounts): void {
  draft.framing = draft.framing ? addCounts(draft.framing, tokens) : tokens;
}

export function isToolCall({ layer, toolCallId }: Pick<SentDraft, 'layer' | 'toolCallId'>): boolean {
  return layer === 'assistant' && toolCallId !== undefined;
}

/** A tool that the provider runs, such as a remote MCP server, comes with the keys to reach it. */
function shownDefinition({ sent, builtIn }: ToolSpec): unknown {
  return builtIn ? withoutCredentials(withoutMarker(sent)) : withoutMarker(sent);
}
