import type { SizedCall, Slot } from '../../analysis/facts';
import { endOf } from '../../analysis/sizing/lane';
import { tailOf, unrecordedTokens } from '../../analysis/window';
import type { Layer } from '../../model/layers';
import type { Band } from '../../views/inspector';
import { mainLayerOf, piecesOf, type Piece } from './pieces';

/** One column's part of a band. */
export type BandSlice = [
  bottom: number,
  height: number,
  fill: Band[4],
  firstBlockId: Band[5],
  isStretch: Band[6],
];

export interface InLane {
  slot: Slot;
  layer: Layer;
  tokenOffset: number;
  tokens: number;
}

/** Cuts the windows of a thread's calls into the map's pieces. Each costs only what it adds to an earlier one. */
export class WindowPieces {
  private readonly byLastSlot = new Map<Slot, Piece<InLane>[]>();
  /** By its first slot, each piece as it is once it has stopped growing. */
  private readonly grown = new Map<Slot, Piece<InLane>>();
  private readonly layers = new Map<Piece<InLane>, Layer>();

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
    return this.upTo(last).map((piece) => {
      const bottom = Math.round((startTokens + piece.tokenOffset) * scale);
      const top = Math.round((startTokens + piece.tokenOffset + piece.tokens) * scale);
      // A stretch has the colour that it ends up with, or its band would flicker as it grows.
      const layer = this.layerOf(this.grown.get(piece.blocks[0].slot) ?? piece);
      return [bottom, top - bottom, layer, idOf(piece), piece.isStretch];
    });
  }

  private layerOf(piece: Piece<InLane>): Layer {
    const layer = this.layers.get(piece) ?? mainLayerOf(piece);
    this.layers.set(piece, layer);
    return layer;
  }

  private cut(last: Slot | null): void {
    const added = tailOf(last, (slot) => !this.byLastSlot.has(slot));
    if (!last || !added[0]) return;
    const pieces = piecesOf(added.map(inLane), this.wholeTokens, this.upTo(added[0].previous));
    this.byLastSlot.set(last, pieces);
    for (const piece of pieces) {
      const { slot } = piece.blocks[0];
      if (piece.tokens >= (this.grown.get(slot)?.tokens ?? 0)) this.grown.set(slot, piece);
    }
  }

  private upTo(last: Slot | null): Piece<InLane>[] {
    return (last && this.byLastSlot.get(last)) ?? [];
  }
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
