import { sameInAll } from '../../../model/tokens';
import { gptVersion } from '../../../providers/openai-framing';
import { openAiPatches, openAiTiles } from '../../../tokens/images';
import { asText } from '../../json';
import { framingBlock, schemaBlock } from './added-blocks';
import type { Renderer } from './renderer';

export function openAiRenderer(model: string): Renderer {
  const isReasoning = gptVersion(model) >= 5;
  return {
    id: `openai ${isReasoning}`,
    message: () => sameInAll(isReasoning ? 5 : 4),
    toolCall: (name, input) => ({ rendered: `${name} ${asText(input)}`, framing: sameInAll(3) }),
    toolResult: () => sameInAll(2),
    toolDefinition: ({ name, description, schema }) => ({ rendered: asText({ name, description, schema }) }),
    image: (pixels) =>
      sameInAll(isReasoning ? Math.ceil(1.2 * openAiPatches(pixels, 2500)) : 85 + 170 * openAiTiles(pixels)),
    surroundings: (outline) => ({
      opening: framingBlock('tools', "OpenAI's tool preamble", outline.hasTools ? 9 : 0),
      closing: [
        ...schemaBlock(outline, 8, ({ schema }) => asText(schema)),
        ...framingBlock('system', 'Request framing', isReasoning ? 1 : 3),
      ],
    }),
  };
}
