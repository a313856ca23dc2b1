import { apportion } from '../../basics/apportion';
import { LAYERS, type LayerTokens } from '../../model/layers';
import type { Carried } from '../facts';

/** Running sums over the blocks of a window. */
export class LayerSums {
  blockTokens = 0;
  /** What the blocks come to by their own sizes, with no look at a bill. */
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

  /** What the blocks leave of the input is unrecorded. Where they hold more, all shrink alike. */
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
