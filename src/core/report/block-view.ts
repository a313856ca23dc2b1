import type { CallFacts } from '../analysis/facts';
import { windowOf } from '../analysis/window';
import type { BlockView } from '../model/views';

/** The blocks of a call, in order. A bill gives only the total, so a block is never `billed`. */
export function blockViewsOf(facts: CallFacts): BlockView[] {
  return windowOf(facts).map(({ carried, layer, tokens, tokenOffset }) => {
    const block = carried?.block;
    const { file, line } = block?.source ?? facts.call.source;
    const basis = block?.isCounted && tokens === block.size.o200k ? 'counted' : 'estimated';
    return {
      id: block?.id ?? null,
      layer,
      label: block?.label ?? 'Billed, but not in the file',
      tokens,
      basis,
      tokenOffset,
      file,
      line,
    };
  });
}
