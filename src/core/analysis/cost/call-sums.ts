import { isPriceAssumed } from '../../providers/costs';
import type { BilledCall } from '../facts';

const NO_COUNTS = {
  calls: 0,
  inputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  outputTokens: 0,
  unloggedOutputTokens: 0,
  pricedUsd: 0,
  unpricedCalls: 0,
  assumedPriceCalls: 0,
  /** Their output was counted, but neither a count nor the record covers all of their input. */
  partialInputCalls: 0,
  countedCalls: 0,
  estimatedCalls: 0,
  billedCacheCalls: 0,
  predictedCacheCalls: 0,
  unknownCacheCalls: 0,
};

/** All that totals are made from, summed one call at a time. */
export class CallSums {
  counts = { ...NO_COUNTS };
  models = new Set<string>();
  unpricedModels = new Set<string>();

  static of(calls: BilledCall[]): CallSums {
    const sums = new CallSums();
    for (const call of calls) sums.add(call);
    return sums;
  }

  static joining(parts: CallSums[]): CallSums {
    const sums = new CallSums();
    for (const { counts, models, unpricedModels } of parts) {
      for (const name of Object.keys(counts) as (keyof typeof counts)[]) sums.counts[name] += counts[name];
      for (const model of models) sums.models.add(model);
      for (const model of unpricedModels) sums.unpricedModels.add(model);
    }
    return sums;
  }

  add(billed: BilledCall): void {
    const { call, usage, basis, cacheBasis } = billed;
    const { counts } = this;
    counts.calls++;
    for (const charge of call.charges ?? [usage]) {
      counts.inputTokens += charge.inputTokens;
      counts.cacheReadTokens += charge.cacheReadTokens;
      counts.cacheWriteTokens += charge.cacheWriteTokens;
      counts.outputTokens += charge.outputTokens;
    }
    counts.unloggedOutputTokens += billed.unloggedOutputTokens;
    if (!call.usage && call.outputTokens !== undefined && !call.isWholeRequest) counts.partialInputCalls++;
    if (basis === 'counted') counts.countedCalls++;
    else if (basis === 'estimated') counts.estimatedCalls++;
    if (cacheBasis === 'billed') counts.billedCacheCalls++;
    else if (cacheBasis === 'estimated') counts.predictedCacheCalls++;
    else if (!usage.isShare) counts.unknownCacheCalls++;
    this.models.add(call.model);
    this.addPrice(billed);
  }

  /** Gives a function that takes back what is added from now on. */
  checkpoint(): () => void {
    const saved = CallSums.joining([this]);
    return () => void Object.assign(this, saved);
  }

  private addPrice({ call, usage, costUsd, rates }: BilledCall): void {
    const { counts } = this;
    if (costUsd !== null) {
      counts.pricedUsd += costUsd;
      if ((call.charges ?? [usage]).some((charge) => isPriceAssumed(charge, rates)))
        counts.assumedPriceCalls++;
      return;
    }
    counts.unpricedCalls++;
    // Where a call's own model has a price, another on its bill has none, such as an advisor.
    if (!rates) this.unpricedModels.add(call.model);
    else
      for (const { model } of call.charges ?? [])
        if (model && model !== call.model) this.unpricedModels.add(model);
  }
}
