import type { CallFacts } from '../../analysis/facts';
import { windowOf, type PositionedBlock } from '../../analysis/window';
import type { Block } from '../../model/block';
import type { Basis } from '../../model/tokens';
import type { BlockView } from '../../views/call';

export const UNRECORDED_LABEL = 'Billed, but not in the file';

/** The blocks of a call, in order. */
export function blockViewsOf(facts: CallFacts): BlockView[] {
  return windowOf(facts).map((placed) => blockViewOf(placed, facts));
}

export function blockViewOf(
  { carried, layer, tokens, tokenOffset }: PositionedBlock,
  facts: CallFacts,
): BlockView {
  const block = carried?.block;
  const { file, line } = block?.source ?? facts.call.source;
  const label = block?.label ?? UNRECORDED_LABEL;
  return {
    id: block?.id ?? null,
    layer,
    label,
    tokens,
    basis: basisOf(block, tokens),
    tokenOffset,
    file,
    line,
  };
}

/** A bill gives only a call's total, so a block is never `billed`. */
export function basisOf(block: Block | undefined, tokens: number): Basis {
  return block?.isCounted && tokens === block.size.o200k ? 'counted' : 'estimated';
}
