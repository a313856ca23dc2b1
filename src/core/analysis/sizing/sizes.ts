import type { Block } from '../../model/block';
import { LAYERS, type LayerTokens } from '../../model/layers';
import { sum } from '../../basics/sums';
import type { Vocabulary } from '../../model/tokens';
import type { Call, Thread } from '../../model/trace';
import { traitsOf } from '../../providers/models';
import { apportion } from '../../basics/apportion';
import type { Carried, SilentLoss, SizedCall } from '../facts';
import { endOf, Lane } from './lane';
import { shareGrowth, type NewBlock } from './share-growth';
import { isWorthPlacing, placeLoss } from './silent-loss';

/** Sizes every block of a thread so that the layers add up to the billed input at each call. */
export function sizeThread(thread: Thread): { calls: SizedCall[]; carried: Carried[] } {
  const sizer = new Sizer(thread.calls.length - 1);
  return { calls: thread.calls.map((call, index) => sizer.size(call, index)), carried: sizer.all };
}

class Sizer {
  readonly all: Carried[] = [];
  private readonly preamble = new Lane(true);
  private readonly history = new Lane(false);
  /** By block id. */
  private known = new Map<number, Carried>();
  private vocabulary: Vocabulary = 'o200k';
  private readonly layerTokens = LAYERS.map(() => 0);
  private estimatedTokens = 0;
  private estimatedBlocks = 0;
  /** Billed input less the blocks, at the last billed call. Null before the first. */
  private restTokens: number | null = null;

  constructor(private readonly lastCall: number) {}

  size(call: Call, index: number): SizedCall {
    const dropped = this.useVocabulary(traitsOf(call.model).vocabulary, index);
    const preambleCut = this.preamble.cutTo(call.preamble, index);
    let historyCut = this.history.cutTo(call.history, index);
    const removed = joined(preambleCut.removed, historyCut.removed);
    // A recorded clearing can free more than the results that it names, and leaves the system prompt alone.
    const isClearing =
      preambleCut.removed.length === 0 && call.events.some(({ kind }) => kind === 'microcompaction');
    const mayLose = removed.length === 0 || isClearing;
    const silentLoss = mayLose ? this.absorbSilentLoss(call, historyCut.arriving, isClearing) : null;
    if (silentLoss) {
      for (const carried of this.history.cutTo(null, index).removed) removed.push(carried);
      historyCut = this.history.cutTo(call.history, index);
    }
    const arriving = joined(preambleCut.arriving, historyCut.arriving);
    this.sizeNewBlocks(call, arriving);
    const added = joined(
      this.preamble.fill(this.known, index, this.lastCall),
      this.history.fill(this.known, index, this.lastCall),
    );
    for (const carried of removed) this.count(carried, -1);
    for (const carried of added) this.count(carried, 1);
    const changes = {
      entered: without(added, removed),
      left: joined(dropped, without(removed, added)),
      silentLoss: isClearing ? null : silentLoss,
    };
    return this.describe(call, index, changes);
  }

  /** Gives smaller sizes to the blocks that an unexplained drop in the bill must have come out of. */
  private absorbSilentLoss({ usage }: Call, arriving: Block[], isClearing: boolean): SilentLoss | null {
    if (!usage || this.restTokens === null) return null;
    const frontTokens = endOf(this.preamble.last) + this.restTokens;
    const returning = isClearing ? arriving.flatMap((block) => this.known.get(block.id) ?? []) : [];
    const expectedTokens =
      frontTokens + endOf(this.history.last) + sum(returning.map(({ tokens }) => tokens));
    // A bill that still grew shows only that the estimate of the new blocks was too high.
    if (usage.inputTokens >= expectedTokens) return null;
    const newTokens = sum(
      arriving.map((block) => (isClearing && this.known.has(block.id) ? 0 : this.estimate(block))),
    );
    const shrinkage = {
      lostTokens: expectedTokens + newTokens - usage.inputTokens,
      unrecordedTokens: this.restTokens,
      isUnrecordedIntact: usage.cacheReadTokens >= frontTokens,
      isClearing,
    };
    if (!isWorthPlacing(shrinkage)) return null;
    const placed = placeLoss(this.history.carried.concat(returning), shrinkage);
    for (const [{ block }, tokens] of placed?.sizes ?? []) this.carry(block, tokens);
    return placed?.loss ?? null;
  }

  private carry(block: Block, tokens: number): void {
    // Starting as a fraction spares V8 from converting every one of these when the first cost is added.
    const carried = { block, tokens, slots: [], costUsd: -0 };
    this.known.set(block.id, carried);
    this.all.push(carried);
  }

  /** A new tokenizer changes every size, so the whole window leaves and enters again. */
  private useVocabulary(vocabulary: Vocabulary, index: number): Carried[] {
    if (vocabulary === this.vocabulary) return [];
    const dropped = [this.preamble, this.history].flatMap((lane) => lane.cutTo(null, index).removed);
    for (const carried of dropped) this.count(carried, -1);
    this.vocabulary = vocabulary;
    this.known = new Map();
    this.restTokens = null;
    return dropped;
  }

  private sizeNewBlocks(call: Call, arriving: Block[]): void {
    const blocks: Block[] = [];
    const estimates: NewBlock[] = [];
    let returningTokens = 0;
    let newTokens = 0;
    for (const block of arriving) {
      const known = this.known.get(block.id);
      if (known) returningTokens += known.tokens;
      else {
        const estimatedTokens = this.estimate(block);
        blocks.push(block);
        estimates.push({ estimatedTokens, isSizeUnknown: block.isSizeUnknown === true });
        newTokens += estimatedTokens;
      }
    }
    const growthTokens = this.growthOf(call, returningTokens, newTokens);
    const sizes = shareGrowth(estimates, growthTokens, call.isWholeRequest);
    blocks.forEach((block, index) => this.carry(block, sizes[index] ?? 0));
  }

  /** What the bill leaves for the new blocks. Null where it cannot tell them from what is unrecorded. */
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

  private count({ block, tokens }: Carried, sign: 1 | -1): void {
    const layerIndex = LAYERS.indexOf(block.layer);
    this.layerTokens[layerIndex] = (this.layerTokens[layerIndex] ?? 0) + sign * tokens;
    this.estimatedTokens += sign * this.estimate(block);
    if (!block.isCounted) this.estimatedBlocks += sign;
  }

  private describe(
    call: Call,
    index: number,
    changes: Pick<SizedCall, 'entered' | 'left' | 'silentLoss'>,
  ): SizedCall {
    const blockTokens = sum(this.layerTokens);
    if (call.usage) this.restTokens = call.usage.inputTokens - blockTokens;
    // A call without usage still carries what the calls before it were billed beyond their blocks.
    const inputTokens = call.usage?.inputTokens ?? blockTokens + Math.max(0, this.restTokens ?? 0);
    const isCounted =
      (call.isCounted || (call.isWholeRequest && this.estimatedBlocks === 0)) && this.restTokens === null;
    return {
      call,
      index,
      basis: call.usage && !call.usage.isShare ? 'billed' : isCounted ? 'counted' : 'estimated',
      inputTokens,
      estimatedTokens: this.estimatedTokens,
      layers: this.layersAddingUpTo(inputTokens, blockTokens),
      preamble: this.preamble.last,
      history: this.history.last,
      scale: inputTokens < blockTokens ? inputTokens / blockTokens : 1,
      isAfterCompaction: index > 0 && call.events.some(({ kind }) => kind === 'compaction'),
      silentLoss: changes.silentLoss,
      entered: changes.entered,
      left: changes.left,
    };
  }

  private layersAddingUpTo(inputTokens: number, blockTokens: number): LayerTokens {
    const sizes = inputTokens < blockTokens ? apportion(inputTokens, this.layerTokens) : this.layerTokens;
    const layers: LayerTokens = {};
    LAYERS.forEach((layer, index) => {
      const restTokens = layer === 'unrecorded' ? Math.max(0, inputTokens - blockTokens) : 0;
      const tokens = (sizes[index] ?? 0) + restTokens;
      if (tokens > 0) layers[layer] = tokens;
    });
    return layers;
  }
}

function joined<Item>(first: Item[], second: Item[]): Item[] {
  return first.length === 0 ? second : first.concat(second);
}

function without(items: Carried[], others: Carried[]): Carried[] {
  if (others.length === 0 || items.length === 0) return items;
  const excluded = new Set(others);
  return items.filter((item) => !excluded.has(item));
}
