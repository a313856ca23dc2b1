import { rankLayers, type Layer, type LayerTokens } from '../../model/layers';

// A long window has thousands of blocks, and drawn one by one they are only stripes. So the map and the
// strip draw a large block by itself, and the small ones between them in stretches.

/** Chosen by eye: about 5 of a picture's 250 pixels. */
const LARGE_SHARE = 1 / 50;
/** Chosen by eye. The map stacks a stretch's layers along the window, so more stretches would be stripes again. */
const STRETCH_SHARES = { strip: 1 / 14, map: 1 / 7 };

interface Placed {
  layer: Layer;
  tokenOffset: number;
  tokens: number;
}

/** One large block, or a stretch of small ones. */
export interface Piece<Item extends Placed> {
  tokenOffset: number;
  tokens: number;
  blocks: [Item, ...Item[]];
  isStretch: boolean;
}

/** `wholeTokens` is what the picture's full size stands for. `before` has the pieces of the blocks ahead. */
export function piecesOf<Item extends Placed>(
  blocks: Item[],
  wholeTokens: number,
  picture: keyof typeof STRETCH_SHARES,
  before: Piece<Item>[] = [],
): Piece<Item>[] {
  // Only the last can still grow.
  const pieces = before.map((piece): Piece<Item> =>
    piece === before.at(-1) ? { ...piece, blocks: [...piece.blocks] } : piece,
  );
  for (const block of blocks) {
    const { tokenOffset, tokens } = block;
    const last = pieces.at(-1);
    const isStretch = tokens < wholeTokens * LARGE_SHARE;
    if (isStretch && last?.isStretch && last.tokens < wholeTokens * STRETCH_SHARES[picture]) {
      last.tokens += tokens;
      last.blocks.push(block);
    } else pieces.push({ tokenOffset, tokens, blocks: [block], isStretch });
  }
  return pieces;
}

/** The layers of a piece, largest first. */
export function layersOf({ blocks }: Piece<Placed>): { layer: Layer; tokens: number }[] {
  const layers: LayerTokens = {};
  for (const { layer, tokens } of blocks) layers[layer] = (layers[layer] ?? 0) + tokens;
  return rankLayers(layers);
}

export function mainLayerOf(piece: Piece<Placed>): Layer {
  return (layersOf(piece)[0] ?? piece.blocks[0]).layer;
}
