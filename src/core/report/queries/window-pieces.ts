import type { SizedCall, Slot } from '../../analysis/facts';
import { endOf } from '../../analysis/sizing/lane';
import { tailOf, unrecordedTokens } from '../../analysis/window';
import { remember } from '../../basics/remember';
import { LAYERS, type Layer } from '../../model/layers';
import type { Band } from '../../views/inspector';
import { layersOf, piecesOf, type Piece } from './pieces';

/** One column's part of a band. */
export type BandSlice = [
  bottom: number,
  height: number,
  fill: Band[4],
  firstBlockId: Band[5],
  isStretch: Band[6],
];

type LayerSize = ReturnType<typeof layersOf>[number];

export interface InLane {
  slot: Slot;
  layer: Layer;
  tokenOffset: number;
  tokens: number;
}

/** Cuts the windows of a thread's calls into the map's pieces. Each costs only what it adds to an earlier one. */
export class WindowPieces {
  private readonly byLastSlot = new Map<Slot, Piece<InLane>[]>();
  private readonly layers = new Map<Piece<InLane>, LayerSize[]>();

  constructor(
    private readonly calls: SizedCall[],
    private readonly wholeTokens: number,
  ) {
    for (const { preamble, history } of calls) for (const last of [preamble, history]) this.cut(last);
  }

  of(call: SizedCall): BandSlice[] {
    const [preambleEnd, restTokens] = [endOf(call.preamble), unrecordedTokens(call)];
    const rest: BandSlice[] = restTokens > 0 ? [[preambleEnd, restTokens, 'unrecorded', null, false]] : [];
    return [
      ...this.ofLane(call.preamble, 0, call.scale),
      ...rest,
      ...this.ofLane(call.history, preambleEnd + restTokens, call.scale),
    ];
  }

  /** The piece that a band shows. Undefined for the unrecorded part. */
  behind([firstCall, endCall, , , , firstBlockId]: Band): Piece<InLane> | undefined {
    const call = this.calls.find(({ index }) => firstCall <= index && index < endCall);
    const pieces = call ? [...this.upTo(call.preamble), ...this.upTo(call.history)] : [];
    return pieces.find((piece) => idOf(piece) === firstBlockId);
  }

  private ofLane(last: Slot | null, startTokens: number, scale: number): BandSlice[] {
    return this.upTo(last).flatMap((piece, index) => {
      const layers = remember(this.layers, piece, () => stackOf(piece, index));
      let endTokens = startTokens + piece.tokenOffset;
      return layers.map(({ layer, tokens }): BandSlice => {
        const bottom = Math.round(endTokens * scale);
        endTokens += tokens;
        return [bottom, Math.round(endTokens * scale) - bottom, layer, idOf(piece), piece.isStretch];
      });
    });
  }

  private cut(last: Slot | null): void {
    const added = tailOf(last, (slot) => !this.byLastSlot.has(slot));
    if (!last || !added[0]) return;
    this.byLastSlot.set(
      last,
      piecesOf(added.map(inLane), this.wholeTokens, 'map', this.upTo(added[0].previous)),
    );
  }

  private upTo(last: Slot | null): Piece<InLane>[] {
    return (last && this.byLastSlot.get(last)) ?? [];
  }
}

/** A piece's layers, bottom first. Every other piece has them upside down, so that neighbours meet in one colour. */
function stackOf(piece: Piece<InLane>, index: number): LayerSize[] {
  const stack = layersOf(piece).sort((a, b) => LAYERS.indexOf(a.layer) - LAYERS.indexOf(b.layer));
  return index % 2 === 0 ? stack : stack.reverse();
}

function inLane(slot: Slot): InLane {
  return {
    slot,
    layer: slot.carried.block.layer,
    tokenOffset: slot.offsetTokens,
    tokens: slot.carried.tokens,
  };
}

function idOf({ blocks }: Piece<InLane>): number {
  return blocks[0].slot.carried.block.id;
}
