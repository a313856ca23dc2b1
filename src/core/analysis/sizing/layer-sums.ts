import { apportion } from '../../basics/apportion';
import { LAYERS, type LayerTokens } from '../../model/layers';
import type { Carried } from '../facts';

/** Running sums over the blocks of a window. */
export class LayerSums {
  blockTokens = 0;
  /** The sum of the blocks' own estimates, whatever was billed. */
  estimatedTokens = 0;
  uncountedBlocks = 0;
  /** In the order of `LAYERS`. */
  private byLayer = LAYERS.map(() => 0);

  /** With `sign` -1, the block leaves. */
  add({ block, tokens, estimatedTokens }: Carried, sign: 1 | -1): void {
    (this.byLayer[LAYERS.indexOf(block.layer)] as number) += sign * tokens;
    this.blockTokens += sign * tokens;
    this.estimatedTokens += sign * estimatedTokens;
    if (!block.isCounted) this.uncountedBlocks += sign;
  }

  /** Input beyond the blocks is unrecorded. Where the blocks are more than the input, all layers shrink by one factor. */
  addingUpTo(inputTokens: number): LayerTokens {
    const restTokens = inputTokens - this.blockTokens;
    const sizes = restTokens < 0 ? apportion(inputTokens, this.byLayer) : this.byLayer;
    const layers: LayerTokens = {};
    for (let index = 0; index < LAYERS.length; index++) {
      const layer = LAYERS[index] as keyof LayerTokens;
      const tokens = (sizes[index] as number) + (layer === 'unrecorded' ? Math.max(0, restTokens) : 0);
      if (tokens > 0) layers[layer] = tokens;
    }
    return layers;
  }

  copy(): LayerSums {
    return Object.assign(new LayerSums(), this, { byLayer: this.byLayer.slice() });
  }
}
