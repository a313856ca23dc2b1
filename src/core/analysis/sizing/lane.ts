import type { Block } from '../../model/block';
import type { Chain, Link } from '../../model/chain';
import type { Carried, Slot } from '../facts';

/** Follows one part of a window, the preamble or the history, from call to call at the cost of what changed. */
export class Lane {
  private readonly links: Link[] = [];
  private readonly slots: Slot[] = [];
  private arriving: Link[] = [];

  constructor(private readonly isPreamble: boolean) {}

  get last(): Slot | null {
    return this.slots.at(-1) ?? null;
  }

  get carried(): Carried[] {
    return this.slots.map(({ carried }) => carried);
  }

  /** Takes off all that `chain` does not keep in place. `fill` then adds the blocks that are `arriving`. */
  cutTo(chain: Chain, callIndex: number): { removed: Carried[]; arriving: Block[] } {
    const added: Link[] = [];
    let link = chain;
    for (; link && this.links[link.length - 1] !== link; link = link.previous) added.push(link);
    let keptCount = link?.length ?? 0;
    // A chain that was built again can still begin with the same blocks.
    for (let next = added.at(-1); next && this.links[keptCount]?.block === next.block; next = added.at(-1)) {
      this.links[keptCount++] = next;
      added.pop();
    }
    this.links.splice(keptCount);
    const removed = this.slots.splice(keptCount);
    for (const slot of removed) slot.lastCall = callIndex - 1;
    this.arriving = added.reverse();
    return { removed: removed.map(({ carried }) => carried), arriving: added.map(({ block }) => block) };
  }

  fill(sized: ReadonlyMap<number, Carried>, callIndex: number, lastCall: number): Carried[] {
    return this.arriving.map((link) => {
      const { last: previous, isPreamble } = this;
      const carried = sized.get(link.block.id) as Carried;
      const slot = {
        carried,
        previous,
        isPreamble,
        offsetTokens: endOf(previous),
        firstCall: callIndex,
        lastCall,
      };
      // Most blocks only ever have one slot, and a push would make room for seventeen.
      if (carried.slots.length === 0) carried.slots = [slot];
      else carried.slots.push(slot);
      this.slots.push(slot);
      this.links.push(link);
      return carried;
    });
  }
}

/** The tokens of a lane up to and including this slot. */
export function endOf(slot: Slot | null): number {
  return slot ? slot.offsetTokens + slot.carried.tokens : 0;
}
