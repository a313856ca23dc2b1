import { addCounts, sameInAll, type TokenCounts } from '../../model/tokens';
import {
  builtInToolTokens,
  CLAUDE_FRAMING,
  modelFraming,
  parallelFraming,
  toolPreambleTokens,
} from '../../providers/anthropic-framing';
import { claudeImageTokens } from '../../tokens/images';
import type { JsonObject } from '../../basics/json';
import { argumentLines, parseArguments } from '../tool-arguments';
import { forcedToolName, framingBlock, schemaBlock, UNPUBLISHED_TOOL } from './added-blocks';
import type { Outline, Renderer, Role, Sizing, ToolSpec } from './renderer';

/** JSON with a space after each comma and colon. It reproduces billed counts; compact JSON does not. */
export function spacedJson(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/,\n */g, ', ').replace(/\n */g, '');
}

export function claudeRenderer(model: string): Renderer {
  const framing = modelFraming(model);
  const callFraming = addCounts(CLAUDE_FRAMING.toolCall, sameInAll(framing.toolCall));
  return {
    id: `claude ${framing.turn} ${framing.escapesTools}`,
    message: (role, toolCallCount) => messageFraming(role, toolCallCount, framing.turn),
    toolCall: (name, input) => callSizing(name, input, callFraming),
    toolResult: (_name, isError) =>
      addCounts(CLAUDE_FRAMING.toolResult, CLAUDE_FRAMING.errorResult, Number(isError)),
    toolDefinition: (tool) => definitionSizing(tool, framing.escapesTools),
    image: (pixels) => addCounts(claudeImageTokens(pixels), CLAUDE_FRAMING.image),
    pdf: { pageTokens: 1590, billsText: true },
    surroundings: (outline) => surroundings(outline, model),
  };
}

function messageFraming(role: Role, toolCallCount: number, turnTokens: number): TokenCounts {
  if (role === 'system') return CLAUDE_FRAMING.systemMessage;
  // Each result of OpenAI's shape is a message, but all of them make one turn here.
  return addCounts(sameInAll(role === 'tool' ? 0 : turnTokens), parallelFraming(toolCallCount));
}

function callSizing(name: string, input: JsonObject | string, callFraming: TokenCounts): Sizing {
  const fields = parseArguments(input);
  const framing = addCounts(callFraming, CLAUDE_FRAMING.toolArgument, Object.keys(fields).length);
  // The text of a call with an object for its input is already these lines.
  return { framing, rendered: typeof input === 'string' ? argumentLines(name, fields) : undefined };
}

function surroundings(outline: Outline, model: string): ReturnType<Renderer['surroundings']> {
  const framing = modelFraming(model);
  const hasTools = outline.toolNames.length > 0;
  const isForced = hasTools && outline.toolChoice !== 'auto' && outline.toolChoice !== 'none';
  // A change of `tool_choice` keeps the cached tools and system prompt, so its share comes after them.
  const forcingTokens = isForced ? toolPreambleTokens(model, true) - toolPreambleTokens(model) : 0;
  const preambleTokens = hasTools ? toolPreambleTokens(model) + Math.min(0, forcingTokens) : 0;
  const thinkingTokens =
    framing.thinking + (hasTools && outline.interleavesThinking ? framing.interleavedThinking : 0);
  const requestTokens = framing.request + (outline.thinking === 'enabled' ? thinkingTokens : 0);
  return {
    opening: framingBlock('tools', "Anthropic's tool preamble", preambleTokens),
    closing: [
      ...framingBlock('tools', 'Forced tool use', Math.max(0, forcingTokens), forcedToolName(outline)),
      ...schemaBlock(outline, framing.outputSchema, ({ schema }) => spacedJson(schema)),
      ...framingBlock('system', 'Request framing', requestTokens),
    ],
  };
}

function definitionSizing({ name, description, schema, builtIn }: ToolSpec, isEscaped: boolean): Sizing {
  if (builtIn) {
    const size = builtInToolTokens(builtIn);
    return size ? { size } : UNPUBLISHED_TOOL;
  }
  const json = spacedJson({ description: description || undefined, name, parameters: schema });
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const rendered = `<function>${isEscaped ? json.replace(/[\x80-\uffff]/g, escape) : json}</function>`;
  return { rendered, framing: CLAUDE_FRAMING.toolDefinition };
}
