import { addCounts, sameInAll, type TokenCounts } from '../../../model/tokens';
import {
  builtInToolTokens,
  CLAUDE_FRAMING,
  requestFraming,
  toolPreambleTokens,
} from '../../../providers/anthropic-framing';
import { claudeImageTokens } from '../../../tokens/images';
import { argumentLines, parseArguments } from '../tool-arguments';
import { forcedToolName, framingBlock, schemaBlock, UNPUBLISHED_TOOL } from './added-blocks';
import type { Renderer, Role, Sizing, ToolSpec } from './renderer';

/** JSON with a space after each comma and colon. It reproduces billed counts; compact JSON does not. */
export function spacedJson(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/,\n */g, ', ').replace(/\n */g, '');
}

export function claudeRenderer(model: string): Renderer {
  const { escapesTools } = requestFraming(model);
  return {
    id: `claude ${escapesTools}`,
    message: messageFraming,
    toolCall(name, input) {
      const fields = parseArguments(input);
      const framing = addCounts(
        CLAUDE_FRAMING.toolCall,
        CLAUDE_FRAMING.toolArgument,
        Object.keys(fields).length,
      );
      // The text of a call with an object for its input is already these lines.
      return { framing, rendered: typeof input === 'string' ? argumentLines(name, fields) : undefined };
    },
    toolResult: (_name, isError) =>
      addCounts(CLAUDE_FRAMING.toolResult, CLAUDE_FRAMING.errorResult, Number(isError)),
    toolDefinition: (tool) => definitionSizing(tool, escapesTools),
    image: claudeImageTokens,
    surroundings(outline) {
      const framing = requestFraming(model);
      const hasTools = outline.toolNames.length > 0;
      const isForced = outline.toolChoice !== 'auto' && outline.toolChoice !== 'none';
      // A change of `tool_choice` keeps the cached tools and system prompt, so its share comes after them.
      const forcingTokens =
        hasTools && isForced ? toolPreambleTokens(model, true) - toolPreambleTokens(model) : 0;
      const preambleTokens = hasTools ? toolPreambleTokens(model) + Math.min(0, forcingTokens) : 0;
      const requestTokens = framing.request + (outline.thinking === 'enabled' ? framing.thinking : 0);
      return {
        opening: framingBlock('tools', "Anthropic's tool preamble", preambleTokens),
        closing: [
          ...framingBlock('tools', 'Forced tool use', Math.max(0, forcingTokens), forcedToolName(outline)),
          ...schemaBlock(outline, framing.outputSchema, ({ schema }) => spacedJson(schema)),
          ...framingBlock('system', 'Request framing', requestTokens),
        ],
      };
    },
  };
}

function messageFraming(role: Role, toolCallCount: number): TokenCounts {
  if (role === 'system') return CLAUDE_FRAMING.systemMessage;
  // Each result of OpenAI's shape is a message, but all of them make one turn here.
  if (role === 'tool') return sameInAll(0);
  return addCounts(CLAUDE_FRAMING.turn, parallelFraming(toolCallCount));
}

export function parallelFraming(toolCallCount: number): TokenCounts {
  if (toolCallCount < 2) return sameInAll(0);
  return addCounts(CLAUDE_FRAMING.parallelTurn, CLAUDE_FRAMING.parallelCall, toolCallCount);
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
