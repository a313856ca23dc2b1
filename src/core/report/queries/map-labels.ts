import type { ThreadFacts } from '../../analysis/facts';
import { groupBy } from '../../basics/group';
import { largestBy, sum, tokensIn } from '../../basics/sums';
import type { Block } from '../../model/block';
import { LAYER_WORDS } from '../../model/layers';
import type { Band, MapLabel } from '../../views/inspector';
import { UNRECORDED_LABEL } from './block-view';
import { blockCostsOf, unrecordedCostUsd } from './listed-blocks';
import { mainLayerOf, type Piece } from './pieces';
import type { InLane, WindowPieces } from './window-pieces';

/** Far more than a map has room for. A smaller band is not among the dearest, since cost goes with area. */
const MOST_LABELS = 30;
/** Of the whole picture. Chosen by eye: a label on less would hide more than it names. */
const LEAST_SHARE = 0.015;

/** Names the pieces that cost most to carry, dearest first. With no price, those that take most of the map. */
export function labelsOf(thread: ThreadFacts, bands: Band[], pieces: WindowPieces): MapLabel[] {
  const costsUsd = blockCostsOf(thread);
  const largest = [...groupBy(bands, (band) => band[5]).values()]
    .map((own) => ({ own, band: largestBy(own, areaOf), area: sum(own.map(areaOf)) }))
    .sort((a, b) => b.area - a.area);
  const leastArea = sum(bands.map(areaOf)) * LEAST_SHARE;
  const named = new Set<Block>();
  const labels = largest.slice(0, MOST_LABELS).flatMap(({ own, band, area }): MapLabel[] => {
    if (area < leastArea) return [];
    const piece = pieces.behind(band);
    const blocks = piece?.blocks.map(({ slot }) => slot.carried.block) ?? [];
    // When history is edited, its blocks fall into new stretches, and their cost must not be shown twice.
    if (blocks.some((block) => named.has(block))) return [];
    for (const block of blocks) named.add(block);
    const costUsd = piece ? sum(blocks.map((block) => costsUsd.get(block) ?? 0)) : unrecordedCostUsd(thread);
    const tokens = piece?.isStretch ? piece.tokens : band[3];
    return [{ band: lengthened(band, own), ...describe(piece), tokens, carryCostUsd: costUsd || null }];
  });
  return labels.sort((a, b) => (b.carryCostUsd ?? 0) - (a.carryCostUsd ?? 0));
}

/** A piece that grows or shifts a little has several bands, which look like one. */
function lengthened([firstCall, endCall, ...rest]: Band, others: Band[]): Band {
  const middle = rest[0] + rest[1] / 2;
  const level = others.filter(([, , bottom, height]) => bottom <= middle && middle <= bottom + height);
  return [level[0]?.[0] ?? firstCall, level.at(-1)?.[1] ?? endCall, ...rest];
}

function areaOf([firstCall, endCall, , height]: Band): number {
  return (endCall - firstCall) * height;
}

function describe(piece: Piece<InLane> | undefined): Pick<MapLabel, 'layer' | 'name'> {
  if (!piece) return { layer: 'unrecorded', name: UNRECORDED_LABEL };
  const [{ slot }, second] = piece.blocks;
  return { layer: mainLayerOf(piece), name: second ? stretchName(piece) : slot.carried.block.label };
}

/** By the calls at which its blocks entered, and by what most of it is. */
function stretchName(piece: Piece<InLane>): string {
  const [main, next] = [...groupBy(piece.blocks, ({ slot }) => contentsOf(slot.carried.block))]
    .map(([words, blocks]) => ({ words, tokens: tokensIn(blocks) }))
    .sort((a, b) => b.tokens - a.tokens);
  const isMixed = main && next && main.tokens <= piece.tokens / 2;
  const what = isMixed ? `${main.words} and ${next.words}` : `mostly ${main?.words}`;
  const calls = piece.blocks
    .map(({ slot }) => (slot.carried.slots[0]?.firstCall ?? 0) + 1)
    .sort((a, b) => a - b);
  const [first, last] = [calls[0], calls.at(-1)];
  if (last === 1) return `From the start: ${what}`;
  return `${first === last ? `Call ${first}` : `Calls ${first}–${last}`}: ${what}`;
}

function contentsOf({ layer, tool }: Block): string {
  if (!tool) return LAYER_WORDS[layer].contents;
  return tool.effect === 'edit' ? 'edits' : 'tool calls';
}
