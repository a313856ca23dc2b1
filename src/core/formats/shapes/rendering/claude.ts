import { addCounts, sameInAll } from '../../../model/tokens';
import { CLAUDE_FRAMING, toolPreambleTokens } from '../../../providers/anthropic-framing';
import { claudeImageTokens } from '../../../tokens/images';
import { argumentLines, parseArguments } from '../tool-arguments';
import { forcedToolName, framingBlock, schemaBlock } from './added-blocks';
import type { Renderer } from './renderer';

/** JSON with a space after each comma and colon. It reproduces billed counts; compact JSON does not. */
export function spacedJson(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/,\n */g, ', ').replace(/\n */g, '');
}

export function claudeRenderer(model: string): Renderer {
  return {
    id: 'claude',
    message: (role) => (role === 'system' || role === 'tool' ? sameInAll(0) : CLAUDE_FRAMING.turn),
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
    toolDefinition: ({ name, description, schema }) => ({
      rendered: `<function>${spacedJson({ description, name, parameters: schema })}</function>`,
      framing: CLAUDE_FRAMING.toolDefinition,
    }),
    image: claudeImageTokens,
    surroundings(outline) {
      const isForced =
        outline.toolNames.length > 0 && outline.toolChoice !== 'auto' && outline.toolChoice !== 'none';
      return {
        opening: framingBlock(
          'tools',
          "Anthropic's tool preamble",
          outline.toolNames.length > 0 ? toolPreambleTokens(model) : 0,
        ),
        closing: [
          ...framingBlock('tools', 'Forced tool use', isForced ? 92 : 0, forcedToolName(outline)),
          ...schemaBlock(outline, 120, ({ schema }) => spacedJson(schema)),
          ...framingBlock('system', 'Request framing', outline.thinking === 'enabled' ? 33 : 4),
        ],
      };
    },
  };
}
