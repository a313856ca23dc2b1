import { appended } from '../../basics/appended';
import type { Block } from '../../model/block';
import type { Chain, Link } from '../../model/chain';
import type { Carried, Slot } from '../facts';

/** Follows one part of a window, the preamble or the history, from call to call at the cost of what changed. */
export class Lane {
  private links: Link[] = [];
  private slots: Slot[] = [];
  /** Last first. */
  private readonly arriving: Link[] = [];
  private lastCall = -1;

  constructor(private readonly isPreamble: boolean) {}

  get last(): Slot | null {
    return this.slots[this.slots.length - 1] ?? null;
  }

  get carried(): Carried[] {
    return this.slots.map(({ carried }) => carried);
  }

  /** A slot lasts to the thread's last call, until it is seen to end sooner. */
  lastUntil(lastCall: number): void {
    this.lastCall = lastCall;
    for (const slot of this.slots) slot.lastCall = lastCall;
  }

  /** Keeps the start that the lane shares with `chain`, and moves the rest to `removed`. `fill` then adds the new blocks. */
  cutTo(chain: Chain, callIndex: number, removed: Carried[]): void {
    const { links, slots, arriving } = this;
    arriving.length = 0;
    let link = chain;
    for (; link && (link.length > links.length || links[link.length - 1] !== link); link = link.previous)
      arriving.push(link);
    let keptCount = link?.length ?? 0;
    // A chain that was built again can still begin with the same blocks.
    while (keptCount < links.length && links[keptCount]?.block === arriving.at(-1)?.block)
      links[keptCount++] = arriving.pop() as Link;
    if (keptCount === links.length) return;
    links.length = keptCount;
    for (const slot of slots.splice(keptCount)) {
      slot.lastCall = callIndex - 1;
      removed.push(slot.carried);
    }
  }

  /** Appends the blocks that `fill` will add, in order. */
  listArriving(blocks: Block[]): Block[] {
    for (let at = this.arriving.length - 1; at >= 0; at--) blocks.push((this.arriving[at] as Link).block);
    return blocks;
  }

  /** Gives a slot to each arriving block. Their sizes are in `sized` from `start` on. Returns the index after the last. */
  fill(sized: Carried[], start: number, firstCall: number): number {
    const { isPreamble, lastCall } = this;
    let at = start;
    for (let link = this.arriving.pop(); link; link = this.arriving.pop()) {
      const previous = this.last;
      const carried = sized[at++] as Carried;
      const slot = { carried, previous, isPreamble, offsetTokens: endOf(previous), firstCall, lastCall };
      carried.slots = carried.slots.length === 0 ? [slot] : appended(carried.slots, [slot]);
      this.slots.push(slot);
      this.links.push(link);
    }
    return at;
  }

  /** Gives a function that takes back the call at `callIndex`, which is the next. */
  checkpoint(callIndex: number): () => void {
    const [links, slots] = [this.links.slice(), this.slots.slice()];
    return () => {
      for (const { carried, firstCall } of this.slots) if (firstCall === callIndex) carried.slots.pop();
      [this.links, this.slots] = [links, slots];
    };
  }
}

/** The tokens of a lane up to and including this slot. */
export function endOf(slot: Slot | null): number {
  return slot ? slot.offsetTokens + slot.carried.tokens : 0;
}
