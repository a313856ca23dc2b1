import { sum } from '../../basics/sums';
import type { Block } from '../../model/block';
import type { Vocabulary } from '../../model/tokens';
import type { Call } from '../../model/trace';
import { traitsOf } from '../../providers/models';
import type { CarryCosts } from '../cost/carry-cost';
import type { Carried, SilentLoss, SizedCall, Slot } from '../facts';
import { endOf, Lane } from './lane';
import { LayerSums } from './layer-sums';
import { shareGrowth } from './share-growth';
import { isWorthPlacing, placeLoss } from './silent-loss';

/** One empty list for all, to save memory: most calls drop no block. */
const NO_BLOCKS: Carried[] = [];
const NO_SLOTS: Slot[] = [];

class CarriedBlock implements Carried {
  tokens: number;
  slots = NO_SLOTS;

  constructor(
    readonly block: Block,
    readonly index: number,
    readonly estimatedTokens: number,
    private readonly costs: CarryCosts,
  ) {
    this.tokens = estimatedTokens;
  }

  /** Worked out when it is read, since each new call adds to the cost of every block in its window. */
  get costUsd(): number {
    return this.costs.of(this);
  }
}

/** Sizes the blocks of a thread, call by call, so that the layers add up to the billed input at each. */
export class Sizer {
  /** In the order of entering. */
  readonly all: Carried[] = [];
  private readonly preamble = new Lane(true);
  private readonly history = new Lane(false);
  /** By block id. */
  private known = new Map<number, Carried>();
  /** The sizes that silent losses have replaced. */
  private readonly replaced: Carried[] = [];
  private vocabulary: Vocabulary = 'o200k';
  private sums = new LayerSums();
  /** Billed input less the blocks, at the last billed call. Null before the first. */
  private restTokens: number | null = null;

  constructor(private readonly costs: CarryCosts) {}

  /** Tells the sizer the index of the thread's last call, before it sizes any call up to that. */
  expect(lastCall: number): void {
    this.preamble.lastUntil(lastCall);
    this.history.lastUntil(lastCall);
  }

  size(call: Call, index: number): SizedCall {
    const dropped = this.useVocabulary(traitsOf(call.model).vocabulary, index);
    const removed: Carried[] = [];
    this.preamble.cutTo(call.preamble, index, removed);
    // A recorded clearing can free more than the results that it names, and leaves the system prompt alone.
    const isClearing = removed.length === 0 && hasEvent(call, 'microcompaction');
    this.history.cutTo(call.history, index, removed);
    const silentLoss = removed.length === 0 || isClearing ? this.absorbSilentLoss(call, isClearing) : null;
    if (silentLoss) {
      this.history.cutTo(null, index, removed);
      this.history.cutTo(call.history, index, removed);
    }
    const added = this.sizeArriving(call, this.history.listArriving(this.preamble.listArriving([])));
    this.history.fill(added, this.preamble.fill(added, 0, index), index);
    for (const carried of removed) this.sums.add(carried, -1);
    for (const carried of added) this.sums.add(carried, 1);
    const left = removed.length === 0 ? dropped : dropped.concat(without(removed, added));
    return this.describe(call, index, without(added, removed), left, isClearing ? null : silentLoss);
  }

  /** Gives a function that takes back the call at `index`, which is the next. */
  checkpoint(index: number): () => void {
    const lanes = [this.preamble.checkpoint(index), this.history.checkpoint(index)];
    const { known, vocabulary, restTokens } = this;
    const [sums, allCount, replacedCount] = [this.sums.copy(), this.all.length, this.replaced.length];
    return () => {
      for (const takeBack of lanes) takeBack();
      for (const { block } of this.all.splice(allCount)) this.known.delete(block.id);
      for (const carried of this.replaced.splice(replacedCount)) this.known.set(carried.block.id, carried);
      [this.known, this.vocabulary, this.restTokens, this.sums] = [known, vocabulary, restTokens, sums];
    };
  }

  /** Gives smaller sizes to the blocks that an unexplained drop in the bill must have come out of. */
  private absorbSilentLoss({ usage }: Call, isClearing: boolean): SilentLoss | null {
    if (!usage || this.restTokens === null) return null;
    const frontTokens = endOf(this.preamble.last) + this.restTokens;
    const keptTokens = frontTokens + endOf(this.history.last);
    // A bill that still grew shows only that the estimate of the new blocks was too high.
    if (!isClearing && usage.inputTokens >= keptTokens) return null;
    const arriving = this.history.listArriving([]);
    const returning = isClearing ? arriving.flatMap((block) => this.known.get(block.id) ?? []) : [];
    const expectedTokens = keptTokens + sum(returning.map(({ tokens }) => tokens));
    if (usage.inputTokens >= expectedTokens) return null;
    const newBlocks = arriving.filter((block) => !(isClearing && this.known.has(block.id)));
    const shrinkage = {
      lostTokens: expectedTokens + sum(newBlocks.map((block) => this.estimate(block))) - usage.inputTokens,
      unrecordedTokens: this.restTokens,
      isUnrecordedIntact: usage.cacheReadTokens >= frontTokens,
      isClearing,
    };
    if (!isWorthPlacing(shrinkage)) return null;
    const placed = placeLoss(this.history.carried.concat(returning), shrinkage);
    for (const [carried, tokens] of placed?.sizes ?? []) {
      this.replaced.push(carried);
      this.carry(carried.block).tokens = tokens;
    }
    return placed?.loss ?? null;
  }

  /** At its estimate, until a bill says otherwise. */
  private carry(block: Block): Carried {
    const carried = new CarriedBlock(block, this.all.length, this.estimate(block), this.costs);
    this.known.set(block.id, carried);
    this.all.push(carried);
    return carried;
  }

  /** A new tokenizer changes every size, so the whole window leaves and enters again. */
  private useVocabulary(vocabulary: Vocabulary, index: number): Carried[] {
    if (vocabulary === this.vocabulary) return NO_BLOCKS;
    const dropped: Carried[] = [];
    this.preamble.cutTo(null, index, dropped);
    this.history.cutTo(null, index, dropped);
    this.sums = new LayerSums();
    this.vocabulary = vocabulary;
    this.known = new Map();
    this.restTokens = null;
    return dropped;
  }

  /** A block that returns keeps its size. The new ones share what the bill grew by. */
  private sizeArriving(call: Call, arriving: Block[]): Carried[] {
    const firstNew = this.all.length;
    const added = arriving.map((block) => this.known.get(block.id) ?? this.carry(block));
    let returningTokens = 0;
    let newTokens = 0;
    for (const { index, tokens } of added) {
      if (index < firstNew) returningTokens += tokens;
      else newTokens += tokens;
    }
    const growthTokens = this.growthOf(call, returningTokens, newTokens);
    if (growthTokens !== null) shareGrowth(this.all.slice(firstNew), growthTokens, call.isWholeRequest);
    return added;
  }

  /** The billed tokens that are left for the new blocks. Null at a first bill that may also hold an unrecorded part. */
  private growthOf(
    { usage, isWholeRequest }: Call,
    returningTokens: number,
    estimatedTokens: number,
  ): number | null {
    if (!usage) return null;
    const roomTokens =
      usage.inputTokens - endOf(this.preamble.last) - endOf(this.history.last) - returningTokens;
    if (this.restTokens !== null) return roomTokens - this.restTokens;
    return isWholeRequest || roomTokens < estimatedTokens ? roomTokens : null;
  }

  private estimate(block: Block): number {
    return Math.max(0, Math.round(block.size[this.vocabulary]));
  }

  private describe(
    call: Call,
    index: number,
    entered: Carried[],
    left: Carried[],
    silentLoss: SilentLoss | null,
  ): SizedCall {
    const { blockTokens, estimatedTokens, uncountedBlocks } = this.sums;
    if (call.usage) this.restTokens = call.usage.inputTokens - blockTokens;
    // A call without usage still carries what the calls before it were billed beyond their blocks.
    const inputTokens = call.usage?.inputTokens ?? blockTokens + Math.max(0, this.restTokens ?? 0);
    const isCounted =
      this.restTokens === null && (call.isCounted || (call.isWholeRequest && uncountedBlocks === 0));
    return {
      call,
      index,
      basis: call.usage && !call.usage.isShare ? 'billed' : isCounted ? 'counted' : 'estimated',
      inputTokens,
      estimatedTokens,
      layers: this.sums.addingUpTo(inputTokens),
      preamble: this.preamble.last,
      history: this.history.last,
      scale: inputTokens < blockTokens ? inputTokens / blockTokens : 1,
      isAfterCompaction: index > 0 && hasEvent(call, 'compaction'),
      silentLoss,
      entered,
      left,
    };
  }
}

function hasEvent({ events }: Call, wanted: Call['events'][number]['kind']): boolean {
  return events.some(({ kind }) => kind === wanted);
}

function without(items: Carried[], others: Carried[]): Carried[] {
  if (others.length === 0 || items.length === 0) return items;
  const excluded = new Set(others);
  return items.filter((item) => !excluded.has(item));
}
