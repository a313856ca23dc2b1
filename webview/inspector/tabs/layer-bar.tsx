import type { JSX } from 'preact';
import { formatTokens } from '../../../src/core/wording/quantities';
import { LAYER_WORDS, LAYERS, type LayerTokens } from '../../../src/core/model/layers';
import { percent } from '../../parts/basics';

/** A stack by layer, as long as its share of `scaleTokens`. */
export function LayerBar({ layers, scaleTokens }: { layers: LayerTokens; scaleTokens: number }): JSX.Element {
  const parts = LAYERS.filter((layer) => layers[layer]).map((layer) => ({
    layer,
    width: percent((layers[layer] ?? 0) / scaleTokens),
    words: `${LAYER_WORDS[layer].name} ${formatTokens(layers[layer] ?? 0, 'estimated')}`,
  }));
  return (
    <span class="layer-bar" role="img" aria-label={parts.map(({ words }) => words).join(', ') || 'Empty'}>
      {parts.map(({ layer, width, words }) => (
        <span key={layer} class="fill" data-layer={layer} style={{ width }} title={words} />
      ))}
    </span>
  );
}
