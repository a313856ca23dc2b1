import { remember } from '../../basics/remember';
import { sum } from '../../basics/sums';
import type { Block } from '../../model/block';
import { setupKeyOf, type SetupEntry, type SetupItem } from '../../model/setup';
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

/** Says which file, command, skill or server each part of a run's bill was for. */
export class Attribution {
  private readonly namer: BlockNamer;
  private readonly uses: SetupUses;

  constructor({ trace }: Analysis, isFile: (path: string) => boolean) {
    this.namer = new BlockNamer(trace, isFile);
    this.uses = new SetupUses(trace.blocks);
  }

  /** They add up to `bill`. */
  leavesOf(group: CallGroup, bill: Amount): Leaf[] {
    const sums = new Map<string, Sum<[BillPart, ...BlockName]>>();
    const add = (part: BillPart, [kind, name]: BlockName, cost: BlockCost, share = 1): void => {
      if (Math.round(cost.tokens * share) <= 0 && Math.abs(cost.costUsd * share) < 1e-9) return;
      const first = (): Sum<[BillPart, ...BlockName]> => new Sum([part, kind, name], cost.place);
      remember(sums, `${part}\n${kind}\n${name}`, first).add(cost, share);
    };
    for (const [block, cost] of group.costs) {
      const entries = this.entriesOf(block);
      for (const entry of entries) add(block.layer, this.namer.ofEntry(entry), cost, entry.share);
      const name: BlockName = entries[0]
        ? [this.namer.ofEntry(entries[0])[0], '']
        : this.namer.ofBlock(block);
      add(block.layer, name, cost, 1 - sum(entries.map(({ share }) => share)));
    }
    for (const [part, cost] of restOfBill(group, bill)) add(part, ['', ''], cost);
    return Array.from(sums.values(), (total) => {
      const [tokens, costUsd, place] = total.packed();
      return [...total.label, tokens, costUsd, ...place];
    });
  }

  /** An item that was used, and that no block lists, has no tokens. */
  setupOf({ calls, threadOf, costs }: CallGroup): SetupUse[] {
    const sums = new Map<string, Sum<SetupItem>>();
    const sumOf = (item: SetupItem, place: PackedPlace): Sum<SetupItem> =>
      remember(sums, setupKeyOf(item), () => new Sum(item, place));
    for (const [block, cost] of costs)
      for (const entry of this.entriesOf(block))
        for (const item of withServer(entry)) sumOf(item, cost.place).add(cost, entry.share);
    const used = new Set(
      calls.flatMap((call) =>
        this.uses.inCall(call).map((item) => sumOf(item, [threadOf(call), call.index, -1])),
      ),
    );
    return Array.from(sums.values(), (total) => {
      const [tokens, costUsd, place] = total.packed();
      return [total.label.kind, total.label.name, tokens, costUsd, used.has(total) ? 1 : 0, ...place];
    });
  }

  private entriesOf(block: Block): SetupEntry[] {
    return (setupEntriesOf(block) ?? []).map((entry) => {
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
