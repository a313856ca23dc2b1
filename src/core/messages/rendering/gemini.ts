import { sameInAll } from '../../model/tokens';
import { traitsOf } from '../../providers/models';
import { geminiExtraTokens } from '../../tokens/gemini-text';
import { geminiTiles } from '../../tokens/images';
import { asText } from '../../basics/json';
import type { Renderer, ToolSpec } from './renderer';

// Google publishes no rendering, so this follows bills. Sizes of media are its own, as of 2027-01-02.

const TILE_TOKENS = 258;
const IMAGE_TOKENS = 1120;
const PAGE_TOKENS = 560;

export function geminiRenderer(model: string): Renderer {
  const version = Number(/^gemini-(\d(?:\.\d)?)/.exec(traitsOf(model).name)?.[1] ?? 3);
  return {
    id: `gemini ${version}`,
    message: () => sameInAll(version < 2.5 ? 0 : 1),
    extraTokens: geminiExtraTokens,
    toolCall: (name, input) => ({
      rendered: `${name} ${asText(input)}`,
      framing: sameInAll(version < 2.5 ? 0 : 4),
    }),
    toolResult: (name) => sameInAll(version < 2.5 ? name.length / 4 : 8 + name.length / 4),
    toolDefinition(tool) {
      const rendered = version < 2.5 ? wordsOf(tool) : jsonOf(tool);
      return { rendered, framing: sameInAll(geminiExtraTokens(rendered)) };
    },
    image: (pixels) =>
      sameInAll(version < 2.5 ? TILE_TOKENS * geminiTiles(pixels) : version < 3 ? TILE_TOKENS : IMAGE_TOKENS),
    pdf: { pageTokens: version < 3 ? TILE_TOKENS : PAGE_TOKENS, billsText: false },
    surroundings: () => ({ opening: [], closing: [] }),
  };
}

function jsonOf({ name, description, schema }: ToolSpec): string {
  return asText({ name, description, schema });
}

/** Before 2.5, the keywords and punctuation of a definition were not billed. */
function wordsOf(tool: ToolSpec): string {
  return jsonOf(tool)
    .replace(/"(name|description|schema|type|properties|required|items|enum)":|[{}[\]":,]/g, ' ')
    .replace(/ +/g, ' ')
    .trim();
}
