import type { Carried, SizedCall, Slot } from '../../analysis/facts';
import { endOf } from '../../analysis/sizing/lane';
import { unrecordedTokens } from '../../analysis/window';
import type { Band } from '../../views/inspector';
import type { Segment } from '../../views/call';
import { segmentsOf } from './segments';

/** One column's part of a band. */
export type BandSlice = [bottom: number, height: number, fill: Band[4], blockId: number | null];

interface InLane {
  carried: Carried;
  tokenOffset: number;
  tokens: number;
}

/** Cuts windows into pieces that are thick enough to draw. Each costs only what it adds to an earlier one. */
export class WindowPieces {
  private readonly byLastSlot = new Map<Slot, Segment<InLane>[]>();

  constructor(private readonly leastTokens: number) {}

  of(call: SizedCall): BandSlice[] {
    const [preambleEnd, restTokens] = [endOf(call.preamble), unrecordedTokens(call)];
    const rest: BandSlice[] = restTokens > 0 ? [[preambleEnd, restTokens, 'unrecorded', null]] : [];
    return [
      ...this.ofLane(call.preamble, 0, call.scale),
      ...rest,
      ...this.ofLane(call.history, preambleEnd + restTokens, call.scale),
    ];
  }

  private ofLane(last: Slot | null, startTokens: number, scale: number): BandSlice[] {
    return this.segmentsUpTo(last).map(({ tokenOffset, tokens, largest }) => {
      const bottom = Math.round((startTokens + tokenOffset) * scale);
      const top = Math.round((startTokens + tokenOffset + tokens) * scale);
      return [bottom, top - bottom, largest.carried.block.layer, largest.carried.block.id];
    });
  }

  private segmentsUpTo(last: Slot | null): Segment<InLane>[] {
    const added: InLane[] = [];
    let slot = last;
    for (; slot && !this.byLastSlot.has(slot); slot = slot.previous)
      added.push({ carried: slot.carried, tokenOffset: slot.offsetTokens, tokens: slot.carried.tokens });
    const segments = segmentsOf(added.reverse(), this.leastTokens, slot ? this.byLastSlot.get(slot) : []);
    if (last) this.byLastSlot.set(last, segments);
    return segments;
  }
}
