import type { Analysis, CallFacts, ThreadFacts } from '../../analysis/facts';
import { middleOf } from '../../analysis/instructions/positions';
import { largestBy } from '../../basics/sums';
import { formatTokens } from '../../wording/quantities';
import type { CallRef } from '../../model/finding';
import { InputError } from '../../basics/input-error';
import { rankLayers } from '../../model/layers';
import type { PositionSettings } from '../../model/settings';
import type { BlockView, CallView, LayerView, Segment } from '../../views/call';
import { blockViewsOf } from './block-view';
import { layersOf, piecesOf, type Piece } from './pieces';
import { instructionsAt } from './pins';
import { callCacheOf } from './cache-view';
import { totalsOf } from '../../analysis/cost/totals';

const LARGEST_BLOCKS = 8;

export function factsAt({ threads }: Analysis, at: CallRef): { thread: ThreadFacts; facts: CallFacts } {
  const thread = threads[at.thread];
  const facts = thread?.calls[at.call];
  if (!thread || !facts) throw new InputError(`The trace has no call ${at.call + 1} in that thread.`);
  return { thread, facts };
}

export function buildCallView(analysis: Analysis, at: CallRef): CallView {
  const { thread, facts } = factsAt(analysis, at);
  const { call, usage, inputTokens, cacheBreak } = facts;
  const { position } = analysis.settings;
  const blocks = blockViewsOf(facts);
  const holds =
    (tokenOffset: number) =>
    (block: BlockView): boolean =>
      tokenOffset < block.tokenOffset + block.tokens;
  return {
    at,
    id: call.id,
    file: call.source.file,
    line: call.source.line,
    callCount: thread.calls.length,
    model: call.model,
    basis: facts.basis,
    inputTokens,
    outputTokens: usage.outputTokens,
    cost: totalsOf([facts]).cost,
    windowTokens: facts.windowTokens,
    compactsAtTokens: facts.compactsAtTokens,
    compactedTo: (facts === thread.calls.at(-1) && thread.thread.compactedTo) || null,
    layers: layerViews(facts, blocks),
    segments: piecesOf(blocks, inputTokens, 'strip').map(segmentOf),
    regime: regimeOf(inputTokens, position),
    middle: middleOf(inputTokens, position),
    ...instructionsAt(analysis, thread, facts),
    cache: callCacheOf(thread, facts, blocks),
    cacheBreak: cacheBreak && {
      ...cacheBreak,
      block: (cacheBreak.tokenOffset > 0 && blocks.find(holds(cacheBreak.tokenOffset))) || null,
    },
  };
}

function segmentOf(piece: Piece<BlockView>): Segment {
  const { blocks, ...place } = piece;
  const largest = largestBy(blocks, ({ tokens }) => tokens);
  return { ...place, blockCount: blocks.length, layers: layersOf(piece), largest };
}

function layerViews({ layers }: CallFacts, blocks: BlockView[]): LayerView[] {
  return rankLayers(layers).map(({ layer, tokens }) => {
    const own = blocks.filter((block) => block.layer === layer).sort((a, b) => b.tokens - a.tokens);
    const basis = own.every((block) => block.basis === 'counted') ? 'counted' : 'estimated';
    return { layer, tokens, basis, blockCount: own.length, largest: own.slice(0, LARGEST_BLOCKS) };
  });
}

function regimeOf(
  inputTokens: number,
  { shortWindowTokens, longWindowTokens }: PositionSettings,
): CallView['regime'] {
  const [short, long] = [formatTokens(shortWindowTokens), formatTokens(longWindowTokens)];
  if (inputTokens < shortWindowTokens) return { name: 'short', words: `under ${short}` };
  return inputTokens <= longWindowTokens
    ? { name: 'medium', words: `${short} to ${long}` }
    : { name: 'long', words: `over ${long}` };
}
