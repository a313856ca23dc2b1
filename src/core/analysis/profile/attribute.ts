import { remember } from '../../basics/remember';
import { sum } from '../../basics/sums';
import type { Block } from '../../model/block';
import { SetupMap, type SetupEntry, type SetupItem } from '../../model/setup';
import { inputCostUsd } from '../../providers/costs';
import { addTo, amountOf } from '../../views/amounts';
import type { Amount, BillPart } from '../../views/profile';
import { setupEntriesOf, SetupUses, withServer } from '../activity/setup-use';
import { priceFactorOf } from '../cost/carry-cost';
import type { Analysis, CallFacts } from '../facts';
import { unrecordedTokens } from '../window';
import type { BlockCost, BlockCosts } from './block-costs';
import { BlockNamer, type BlockName } from './block-names';
import type { Leaf, PackedPlace, SetupUse } from './run-summary';

/** Some calls of a run, and what its blocks cost over them. */
export interface CallGroup {
  calls: CallFacts[];
  threadOf: (call: CallFacts) => number;
  costs: BlockCosts;
}

/** Sums amounts, and remembers where the largest came from. */
class Sum<Label> implements Amount {
  tokens = 0;
  costUsd = 0;
  private largestTokens = 0;

  constructor(
    readonly label: Label,
    private place: PackedPlace,
  ) {}

  add({ tokens, costUsd, place }: BlockCost, share = 1): void {
    addTo(this, tokens * share, costUsd * share);
    if (tokens * share <= this.largestTokens) return;
    this.largestTokens = tokens * share;
    this.place = place;
  }

  /** Rounded to a billionth of a dollar, which halves the digits that are stored. */
  packed(): [tokens: number, costUsd: number, place: PackedPlace] {
    return [Math.round(this.tokens), Math.round(this.costUsd * 1e9) / 1e9, this.place];
  }
}

type LeafSum = Sum<[BillPart, ...BlockName]>;

/** One sum for each part of the bill, group and name. */
class LeafSums {
  readonly all: LeafSum[] = [];
  /** A name stands under few parts and groups, if under more than one. */
  private readonly byName = new Map<string, LeafSum[]>();

  add(part: BillPart, { 0: group, 1: name }: BlockName, cost: BlockCost, share = 1): void {
    if (Math.round(cost.tokens * share) <= 0 && Math.abs(cost.costUsd * share) < 1e-9) return;
    const namesakes = remember(this.byName, name || group, () => []);
    let total = namesakes.find(({ label }) => label[0] === part && label[1] === group && label[2] === name);
    if (!total) {
      total = new Sum([part, group, name], cost.place);
      namesakes.push(total);
      this.all.push(total);
    }
    total.add(cost, share);
  }
}

/** Says which file, command, skill or server each part of a run's bill was for. */
export class Attribution {
  private readonly namer: BlockNamer;
  private readonly uses: SetupUses;

  constructor(analysis: Analysis, isFile: (path: string) => boolean) {
    this.namer = new BlockNamer(analysis, isFile);
    this.uses = new SetupUses(analysis.trace.blocks);
  }

  /** They add up to `bill`. */
  leavesOf(group: CallGroup, bill: Amount): Leaf[] {
    const sums = new LeafSums();
    group.costs.forEach((cost, block) => this.addBlock(sums, block, cost));
    for (const [part, cost] of restOfBill(group, bill)) sums.add(part, ['', ''], cost);
    return sums.all.map((total) => {
      const [tokens, costUsd, place] = total.packed();
      return [...total.label, tokens, costUsd, ...place];
    });
  }

  /** An item that was used, and that no block lists, has no tokens. */
  setupOf({ calls, threadOf, costs }: CallGroup): SetupUse[] {
    const all: Sum<SetupItem>[] = [];
    const sums = new SetupMap<Sum<SetupItem>>();
    const start = (item: SetupItem, place: PackedPlace): Sum<SetupItem> => {
      const total = new Sum(item, place);
      sums.set(item, total);
      all.push(total);
      return total;
    };
    costs.forEach((cost, block) => {
      for (const entry of this.entriesOf(block) ?? [])
        for (const item of withServer(entry))
          (sums.get(item) ?? start(item, cost.place)).add(cost, entry.share);
    });
    const used = new Set<Sum<SetupItem>>();
    for (const call of calls)
      for (const item of this.uses.inCall(call))
        used.add(sums.get(item) ?? start(item, [threadOf(call), call.index, -1]));
    return all.map((total) => {
      const [tokens, costUsd, place] = total.packed();
      return [total.label.kind, total.label.name, tokens, costUsd, used.has(total) ? 1 : 0, ...place];
    });
  }

  private addBlock(sums: LeafSums, block: Block, cost: BlockCost): void {
    const entries = this.entriesOf(block);
    if (!entries?.[0]) return sums.add(block.layer, this.namer.ofBlock(block), cost);
    for (const entry of entries) sums.add(block.layer, this.namer.ofEntry(entry), cost, entry.share);
    const [group] = this.namer.ofEntry(entries[0]);
    sums.add(block.layer, [group, ''], cost, 1 - sum(entries.map(({ share }) => share)));
  }

  private entriesOf(block: Block): SetupEntry[] | undefined {
    return setupEntriesOf(block)?.map((entry) => {
      if (entry.kind === 'instructions') return { ...entry, name: this.namer.fullPath(entry.name) };
      return entry.isBody ? { ...entry, name: this.uses.named(entry).name } : entry;
    });
  }
}

/** What no block accounts for: the input that the trace does not hold, and the output with any other charges. */
function restOfBill({ calls, threadOf, costs }: CallGroup, bill: Amount): [BillPart, BlockCost][] {
  const first = calls[0] as CallFacts;
  const place: PackedPlace = [threadOf(first), first.index, -1];
  const blocks = amountOf(costs.values());
  const tokens = sum(calls.map(unrecordedTokens));
  const costUsd = tokens > 0 ? Math.max(0, sum(calls.map(windowCostUsd)) - blocks.costUsd) : 0;
  const output = {
    tokens: bill.tokens - blocks.tokens - tokens,
    costUsd: bill.costUsd - blocks.costUsd - costUsd,
  };
  return [
    ['unrecorded', { tokens, costUsd, place }],
    ['output', { ...output, place }],
  ];
}

function windowCostUsd(facts: CallFacts): number {
  return facts.rates && facts.costUsd !== null
    ? inputCostUsd(facts.usage, facts.rates) * priceFactorOf(facts)
    : 0;
}
