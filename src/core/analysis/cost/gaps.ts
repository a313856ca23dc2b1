import { sum } from '../../basics/sums';
import { gapOf, type Gap } from '../../model/quantity';
import type { StatedTotal, Trace } from '../../model/trace';
import { isPriceAssumed } from '../../providers/costs';
import type { BilledCall } from '../facts';
import { isStatedBelow, statedAbove, unrecordedAgents } from './unrecorded';

/** Of the logged output. A guess: less is within the error of estimating the replies. */
const LEAST_UNLOGGED_SHARE = 0.05;

export function gapsOfCalls(calls: BilledCall[], outputTokens: number): Gap[] {
  const gaps: Gap[] = [];
  const unpriced = calls.filter(({ costUsd }) => costUsd === null);
  const assumed = calls.filter(
    ({ call, usage, rates, costUsd }) =>
      costUsd !== null && (call.charges ?? [usage]).some((charge) => isPriceAssumed(charge, rates)),
  );
  const unloggedTokens = sum(calls.map((call) => call.unloggedOutputTokens));
  if (unpriced.length > 0)
    gaps.push({
      kind: 'unpriced',
      models: [...new Set(unpriced.flatMap(unpricedModels))],
      calls: unpriced.length,
    });
  if (assumed.length > 0) gaps.push({ kind: 'assumedPrice', calls: assumed.length });
  if (unloggedTokens > outputTokens * LEAST_UNLOGGED_SHARE)
    gaps.push({ kind: 'shortOutput', tokens: Math.round(unloggedTokens) });
  return gaps;
}

/** Where a call's own model has a price, another on its bill has none, such as an advisor. */
function unpricedModels({ call, rates }: BilledCall): string[] {
  if (!rates) return [call.model];
  return (call.charges ?? []).flatMap(({ model = call.model }) => (model === call.model ? [] : model));
}

/** `ours` sums the calls that the trace does hold. */
export function gapsOfTrace(trace: Trace, ours: Partial<StatedTotal>): Gap[] {
  const gaps: Gap[] = [];
  const count = trace.problems.filter(({ isNote }) => !isNote).length;
  const titles = unrecordedAgents(trace).map(({ title }) => title);
  const stated = statedAbove(trace, ours);
  if (count > 0) gaps.push({ kind: 'unread', count });
  if (titles.length > 0) gaps.push({ kind: 'unrecordedAgents', titles });
  if (Object.keys(stated).length > 0) gaps.push({ kind: 'statedTotals', ...stated });
  else if (isStatedBelow(trace, ours)) gaps.push({ kind: 'lowerStatedCost', costUsd: trace.stated.costUsd });
  return gaps;
}

/** The gaps of a run that are its files', and that a replay of its calls therefore has too. */
export function traceGapsAmong(gaps: Gap[]): Gap[] {
  return gaps.filter(
    ({ kind }) => kind === 'unread' || kind === 'unrecordedAgents' || kind === 'statedTotals',
  );
}

export function mayLackCalls(gaps: Gap[]): boolean {
  const lacksRecords = gaps.some(({ kind }) => kind === 'unread' || kind === 'unrecordedAgents');
  return lacksRecords || gapOf(gaps, 'statedTotals')?.inputTokens !== undefined;
}
