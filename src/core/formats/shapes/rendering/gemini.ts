import { sameInAll } from '../../../model/tokens';
import { geminiTiles } from '../../../tokens/images';
import { asText } from '../../json';
import type { Renderer } from './renderer';

export function geminiRenderer(model: string): Renderer {
  const isTiled = /gemini-[12]/.test(model);
  return {
    id: `gemini ${isTiled}`,
    message: () => sameInAll(1),
    toolCall: (name, input) => ({ rendered: `${name} ${asText(input)}` }),
    toolResult: () => sameInAll(4),
    toolDefinition: ({ name, description, schema }) => ({ rendered: asText({ name, description, schema }) }),
    image: (pixels) => sameInAll(isTiled ? 258 * geminiTiles(pixels) : 1120),
    surroundings: () => ({ opening: [], closing: [] }),
  };
}
