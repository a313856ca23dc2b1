import { priceFactorOf } from '../../analysis/cost/carry-cost';
import { followsCompaction } from '../../analysis/instructions/compaction-loss';
import type { Analysis, CallFacts, ThreadFacts } from '../../analysis/facts';
import { middleOf } from '../../analysis/instructions/positions';
import { offsetIn, slotAtCall, windowOf } from '../../analysis/window';
import { largestBy, largestOf } from '../../basics/sums';
import type { CallRef } from '../../model/finding';
import type { Band, MapColumn, MapEvent, MapMode, MapPoint, MapView } from '../../views/inspector';
import { LAYERS } from '../../model/layers';
import type { QueryParams } from '../../views/queries';
import type { PositionSettings } from '../../model/settings';
import { blockViewOf } from './block-view';
import { factsAt } from './call-view';
import { labelsOf } from './map-labels';
import { mapBreachesOf, mapPinsOf, type Column } from './pins';
import { WindowPieces, type BandSlice } from './window-pieces';
import { totalsOf } from '../../analysis/cost/totals';

const MOST_COLUMNS = 640;
/** Keeps an answer near one megabyte. */
const MOST_BANDS = 24_000;

export function buildMap(analysis: Analysis, params: QueryParams<'map'>): MapView {
  const { mode, firstCall, endCall } = params;
  const { thread } = factsAt(analysis, { thread: params.thread, call: 0 });
  const calls = thread.calls.slice(Math.max(0, firstCall), endCall);
  const top = largestOf(calls.map((call) => heightOf(call, mode)));
  const columns = columnsOf(calls, mode);
  const { position } = analysis.settings;
  return {
    thread: thread.index,
    mode,
    top,
    ...(mode === 'order' ? inOrder(thread, columns, top) : inStacks(columns, mode)),
    columns: columns.map((column) => describeColumn(column, position)),
    events: columns.flatMap(eventsOf),
    pins: mode === 'order' ? mapPinsOf(thread, columns, position) : [],
    breaches: mode === 'order' ? mapBreachesOf(thread, firstCall, endCall) : [],
  };
}

/** Where one block lies on the map in order, however small it is. */
export function buildBlockBands(analysis: Analysis, params: QueryParams<'blockBands'>): Band[] {
  const { thread } = factsAt(analysis, { thread: params.thread, call: 0 });
  const copies = thread.carried.filter(({ block }) => block.id === params.blockId);
  const slicesIn = (call: CallFacts): BandSlice[] =>
    copies.flatMap((carried): BandSlice[] => {
      const slot = slotAtCall(carried, call.index);
      const { layer, id } = carried.block;
      return slot ? [[offsetIn(call, slot), carried.tokens * call.scale, layer, id, false]] : [];
    });
  const calls = thread.calls.slice(Math.max(0, params.firstCall), params.endCall);
  return bandsOf(columnsOf(calls, 'order'), slicesIn) ?? [];
}

export function buildMapPoint(analysis: Analysis, at: CallRef, tokenOffset: number): MapPoint {
  const { facts } = factsAt(analysis, at);
  const { inputTokens, basis, layers } = facts;
  const { cost, cacheRead } = totalsOf([facts]);
  const placed = windowOf(facts).find((item) => tokenOffset < item.tokenOffset + item.tokens);
  const block = placed ? blockViewOf(placed, facts) : null;
  return { call: at.call, inputTokens, basis, cost, cacheRead, layers, block };
}

function heightOf(call: CallFacts, mode: MapMode): number {
  return mode === 'cost' ? (call.costUsd ?? 0) : call.inputTokens;
}

/** Columns start at multiples of their width, so that panning does not change which call stands for one. */
function columnsOf(calls: CallFacts[], mode: MapMode): Column[] {
  const width = Math.ceil(calls.length / MOST_COLUMNS);
  const columns: Column[] = [];
  for (const call of calls) {
    let column = columns.at(-1);
    if (!column || call.index % width === 0)
      columns.push((column = { firstCall: call.index, endCall: 0, calls: [], shown: call }));
    column.endCall = call.index + 1;
    column.calls.push(call);
    if (heightOf(call, mode) > heightOf(column.shown, mode)) column.shown = call;
  }
  return columns;
}

/** A piece that keeps its place from one column to the next is one band. Undefined if there are too many. */
function bandsOf(columns: Column[], piecesIn: (call: CallFacts) => BandSlice[]): Band[] | undefined {
  const bands: Band[] = [];
  let open: Band[] = [];
  for (const { firstCall, endCall, shown } of columns) {
    open = piecesIn(shown).map((piece, index) => {
      let band = open[index];
      if (!band || piece.some((value, field) => value !== band?.[field + 2]))
        bands.push((band = [firstCall, endCall, ...piece]));
      band[1] = endCall;
      return band;
    });
    if (bands.length > MOST_BANDS) return undefined;
  }
  return bands;
}

type Picture = Pick<MapView, 'bands' | 'labels'>;

function inOrder(thread: ThreadFacts, columns: Column[], wholeTokens: number): Picture {
  const pieces = new WindowPieces(
    columns.map(({ shown }) => shown),
    wholeTokens,
  );
  const bands = bandsOf(columns, (call) => pieces.of(call));
  // Where blocks move at every call, as in a sliding window, bands do not join up, and must be thicker.
  return bands
    ? { bands, labels: labelsOf(thread, bands, pieces) }
    : inOrder(thread, columns, wholeTokens * 2);
}

function inStacks(columns: Column[], mode: MapMode): Picture {
  const partsOf = (call: CallFacts): [Band[4], number][] =>
    mode === 'cost' ? costParts(call) : LAYERS.map((layer) => [layer, call.layers[layer] ?? 0]);
  return { bands: bandsOf(columns, (call) => stacked(partsOf(call))) ?? [], labels: [] };
}

function stacked(parts: [fill: Band[4], height: number][]): BandSlice[] {
  let top = 0;
  return parts
    .filter(([, height]) => height > 0)
    .map(([fill, height]) => [(top += height) - height, height, fill, null, false]);
}

function costParts(facts: CallFacts): [fill: Band[4], usd: number][] {
  const { usage, rates, costUsd } = facts;
  if (!rates || costUsd === null) return [];
  const factor = priceFactorOf(facts);
  const { inputTokens, cacheReadTokens, cacheWriteTokens, longCacheWriteTokens } = usage;
  const readUsd = cacheReadTokens * rates.cacheRead * factor;
  const shortWriteUsd = (cacheWriteTokens - longCacheWriteTokens) * rates.cacheWrite;
  const writtenUsd = (shortWriteUsd + longCacheWriteTokens * rates.longCacheWrite) * factor;
  const plainUsd = (inputTokens - cacheReadTokens - cacheWriteTokens) * rates.input * factor;
  return [
    ['read', readUsd],
    ['written', writtenUsd],
    ['plain', plainUsd],
    ['output', costUsd - readUsd - writtenUsd - plainUsd],
  ];
}

function describeColumn({ firstCall, endCall, calls, shown }: Column, position: PositionSettings): MapColumn {
  return {
    firstCall,
    endCall,
    inputTokens: shown.inputTokens,
    cacheReadTokens: shown.cacheBasis && shown.usage.cacheReadTokens,
    compactsAtTokens: shown.compactsAtTokens,
    middle: middleOf(shown.inputTokens, position),
    hasPrompt: calls.some(({ entered }) => entered.some(({ block }) => block.kind === 'prompt')),
    hasError: calls.some(({ entered }) => entered.some(({ block }) => block.isError)),
  };
}

/** One for each column: its compaction, or else its largest break. */
function eventsOf({ calls }: Column): MapEvent[] {
  const broken = largestBy(calls, (call) => call.cacheBreak?.lostTokens ?? -1);
  const compacted = calls.find(followsCompaction);
  const { index, cacheBreak } = compacted ?? broken;
  if (!compacted && !cacheBreak) return [];
  const { tokenOffset = 0, cause = null } = cacheBreak ?? {};
  const count = calls.filter((call) => call.cacheBreak ?? followsCompaction(call)).length;
  return [{ kind: compacted ? 'compaction' : 'break', call: index, count, tokenOffset, cause }];
}
