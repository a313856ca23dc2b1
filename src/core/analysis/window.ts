import { LAYERS, type Layer } from '../model/layers';
import { sum } from '../basics/sums';
import { apportion } from '../basics/apportion';
import type { Carried, SizedCall, Slot } from './facts';
import { endOf } from './sizing/lane';

/** A block at its place in one call's window. */
export interface PositionedBlock {
  /** Null for what was billed but is not in the file. */
  carried: Carried | null;
  layer: Layer;
  tokens: number;
  tokenOffset: number;
}

/** Billed tokens that no block accounts for. They sit between the preamble and the history. */
export function unrecordedTokens(call: SizedCall): number {
  return Math.max(0, call.inputTokens - endOf(call.preamble) - endOf(call.history));
}

/** The blocks of a call in order. They add up to its layers. */
export function windowOf(call: SizedCall): PositionedBlock[] {
  const place = ({ carried }: Slot): PositionedBlock => ({
    carried,
    layer: carried.block.layer,
    tokens: carried.tokens,
    tokenOffset: 0,
  });
  const tokens = unrecordedTokens(call);
  const unrecorded: PositionedBlock[] =
    tokens > 0 ? [{ carried: null, layer: 'unrecorded', tokens, tokenOffset: 0 }] : [];
  const window = [...tailOf(call.preamble).map(place), ...unrecorded, ...tailOf(call.history).map(place)];
  if (call.scale < 1)
    for (const layer of LAYERS)
      shrink(
        window.filter((placed) => placed.layer === layer),
        call.layers[layer] ?? 0,
      );
  let tokenOffset = 0;
  for (const placed of window) {
    placed.tokenOffset = tokenOffset;
    tokenOffset += placed.tokens;
  }
  return window;
}

function shrink(blocks: PositionedBlock[], totalTokens: number): void {
  const sizes = apportion(
    totalTokens,
    blocks.map(({ tokens }) => tokens),
  );
  blocks.forEach((placed, index) => (placed.tokens = sizes[index] ?? 0));
}

/** Where a slot begins in a call that it spans, without building the window. */
export function offsetIn(call: SizedCall, slot: Slot): number {
  const laneStart = slot.isPreamble ? 0 : endOf(call.preamble) + unrecordedTokens(call);
  return Math.round((laneStart + slot.offsetTokens) * call.scale);
}

export function slotAtCall({ slots }: Carried, callIndex: number): Slot | undefined {
  return slots.findLast((slot) => slot.firstCall <= callIndex && callIndex <= slot.lastCall);
}

/** The block that holds a token of the window. Null in the unrecorded part, and past the end. */
export function blockAt(call: SizedCall, tokenOffset: number): Carried | null {
  for (const last of [call.history, call.preamble]) {
    for (let slot = last; slot; slot = slot.previous) {
      const startTokens = offsetIn(call, slot);
      if (startTokens > tokenOffset) continue;
      return tokenOffset < startTokens + slot.carried.tokens * call.scale ? slot.carried : null;
    }
  }
  return null;
}

export function callsCarrying({ slots }: Carried): number {
  return sum(slots.map((slot) => slot.lastCall - slot.firstCall + 1));
}

/** The end of a lane, in order: from `last` back for as long as `isWanted` holds. */
export function tailOf(last: Slot | null, isWanted: (slot: Slot) => boolean = () => true): Slot[] {
  const slots: Slot[] = [];
  for (let slot = last; slot && isWanted(slot); slot = slot.previous) slots.push(slot);
  return slots.reverse();
}
