import { gapOf, type Gap } from '../../model/quantity';
import type { Call, StatedTotal, Trace } from '../../model/trace';
import type { CallSums } from './call-sums';
import { isStatedBelow, statedAbove, unrecordedAgents, unrecordedSummaries } from './unrecorded';

/** Of the logged output. A guess: less is within the error of estimating the replies. */
const LEAST_UNLOGGED_SHARE = 0.05;

export function gapsOfCalls({ counts, unpricedModels }: CallSums): Gap[] {
  const { unpricedCalls, assumedPriceCalls, unloggedOutputTokens, outputTokens } = counts;
  const gaps: Gap[] = [];
  if (unpricedCalls > 0) gaps.push({ kind: 'unpriced', models: [...unpricedModels], calls: unpricedCalls });
  if (assumedPriceCalls > 0) gaps.push({ kind: 'assumedPrice', calls: assumedPriceCalls });
  if (counts.partialInputCalls > 0) gaps.push({ kind: 'partialInput', calls: counts.partialInputCalls });
  if (unloggedOutputTokens > outputTokens * LEAST_UNLOGGED_SHARE)
    gaps.push({ kind: 'shortOutput', tokens: Math.round(unloggedOutputTokens) });
  return gaps;
}

/** `ours` sums the calls that the trace does hold. */
export function gapsOfTrace(trace: Trace, ours: Partial<StatedTotal>): Gap[] {
  const gaps: Gap[] = [];
  const count = trace.problems.filter(({ isNote }) => !isNote).length;
  const titles = unrecordedAgents(trace).map(({ title }) => title);
  const stated = statedAbove(trace, ours);
  if (count > 0) gaps.push({ kind: 'unread', count });
  if (titles.length > 0) gaps.push({ kind: 'unrecordedAgents', titles });
  gaps.push(...gapsOfSummaries(unrecordedSummaries(trace)));
  if (Object.keys(stated).length > 0) gaps.push({ kind: 'statedTotals', ...stated });
  else if (isStatedBelow(trace, ours)) gaps.push({ kind: 'lowerStatedCost', costUsd: trace.stated.costUsd });
  return gaps;
}

export function gapsOfSummaries(callsBefore: Call[]): Gap[] {
  return callsBefore.length > 0 ? [{ kind: 'unrecordedSummaries', calls: callsBefore.length }] : [];
}

/** The gaps that come from what a run's files lack. A replay of the run has them too. */
export function traceGapsAmong(gaps: Gap[]): Gap[] {
  return gaps.filter(
    (gap) => lacksRecords(gap) || gap.kind === 'statedTotals' || gap.kind === 'unrecordedSummaries',
  );
}

export function mayLackCalls(gaps: Gap[]): boolean {
  return gaps.some(lacksRecords) || gapOf(gaps, 'statedTotals')?.inputTokens !== undefined;
}

function lacksRecords({ kind }: Gap): boolean {
  return kind === 'unread' || kind === 'unrecordedAgents';
}
