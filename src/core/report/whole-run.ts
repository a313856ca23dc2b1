import { agentOf } from '../agents';
import { priceFactorOf } from '../analysis/cost/carry-cost';
import { unrecordedSummaries } from '../analysis/cost/unrecorded';
import type { Analysis, CallFacts } from '../analysis/facts';
import { peakCallOf } from '../analysis/peak';
import { sum } from '../basics/sums';
import { asCompleteAs, gapOf, quantity, type Gap, type Quantity, type Unit } from '../model/quantity';
import { gapWords } from '../wording/gaps';
import { isPartialWindow } from './summary';

// A limit is checked against the whole run. Where the trace tells how much it leaves out, that is added.

/** `note` says what was added, or why the figure is still a part. */
export interface WholeFigure {
  amount: Quantity;
  note?: string;
}

export function wholeCost(analysis: Analysis): WholeFigure {
  const { cost, gaps } = analysis.totals;
  const reason = wordsOf(gapOf(gaps, 'unpriced')) ?? lostRecordsIn(analysis);
  if (cost.state === 'unknown' || reason) return partOf(cost, reason);
  if (cost.state === 'known') return { amount: cost, note: wordsOf(gapOf(gaps, 'assumedPrice')) };
  const stated = gapOf(gaps, 'statedTotals');
  const usd = stated?.costUsd ?? cost.value + unloggedUsd(analysis);
  return estimateOf('usd', usd, stated ?? gapOf(gaps, 'unrecordedSummaries') ?? gapOf(gaps, 'shortOutput'));
}

/** At the worst, all the input that is stated and not recorded was one call. */
export function wholePeak(analysis: Analysis): WholeFigure {
  const { input, gaps } = analysis.totals;
  const peakTokens = peakCallOf(analysis)?.inputTokens ?? 0;
  const reason = lostRecordsIn(analysis);
  if (reason || input.state === 'known') return partOf(asCompleteAs(input, peakTokens), reason);
  const gap = gapOf(gaps, 'statedTotals');
  return estimateOf('tokens', Math.max(peakTokens, unrecordedInputTokens(analysis)), gap);
}

/** At the worst, none of the input that is not recorded was read from cache. */
export function wholeHitRate(analysis: Analysis): WholeFigure {
  const { hitRate, cacheReadTokens, inputTokens, gaps } = analysis.totals;
  const reason = lostRecordsIn(analysis);
  const missingTokens = unrecordedInputTokens(analysis);
  if (reason) return { amount: quantity('share', null, 'estimated'), note: reason };
  if (hitRate.state === 'unknown' || missingTokens === 0) return { amount: hitRate };
  return estimateOf('share', cacheReadTokens / (inputTokens + missingTokens), gapOf(gaps, 'statedTotals'));
}

/** A sentence on what the trace lacks, where nothing tells how large that is. */
function lostRecordsIn(analysis: Analysis): string | undefined {
  const { totals, trace } = analysis;
  const gap = gapOf(totals.gaps, 'unread') ?? gapOf(totals.gaps, 'unrecordedAgents');
  const unfinished = trace.problems.find(({ isUnfinished }) => isUnfinished);
  return wordsOf(gap) ?? unfinished?.message ?? lostInputIn(analysis);
}

function lostInputIn({ totals: { gaps }, trace, threads }: Analysis): string | undefined {
  if (gapOf(gaps, 'statedTotals')?.inputTokens !== undefined) return undefined;
  // An agent always sends a system prompt and tools. A list of messages may be all that its program sent.
  const lacksSetUp = agentOf(trace) && threads.some(({ calls }) => calls.some(isPartialWindow));
  const words = lacksSetUp ? 'The trace has neither a bill nor the whole of what its agent sent.' : undefined;
  return wordsOf(gapOf(gaps, 'partialInput')) ?? words;
}

function unrecordedInputTokens({ totals: { gaps, inputTokens } }: Analysis): number {
  return (gapOf(gaps, 'statedTotals')?.inputTokens ?? inputTokens) - inputTokens;
}

/** Tokens that belong to no call are priced as the largest call's, with no cache. */
function unloggedUsd(analysis: Analysis): number {
  const { gaps, outputTokens } = analysis.totals;
  const calls = analysis.threads.flatMap((thread) => thread.calls);
  const { input = 0, output = 0 } = peakCallOf(analysis)?.rates ?? {};
  const statedOutput = gapOf(gaps, 'statedTotals')?.outputTokens;
  const outputUsd = statedOutput
    ? (statedOutput - outputTokens) * output
    : sum(calls.map((call) => call.unloggedOutputTokens * (call.rates?.output ?? 0) * priceFactorOf(call)));
  // A stated total may cover the summaries, so the two are not added.
  return outputUsd + Math.max(unrecordedInputTokens(analysis) * input, summariesUsd(analysis, calls));
}

/** A summary's call sends about what the call before it sent, and is priced with no cache too. */
function summariesUsd({ trace }: Analysis, calls: CallFacts[]): number {
  const summarized = new Set(unrecordedSummaries(trace));
  const before = calls.filter(({ call }) => summarized.has(call));
  return sum(before.map(({ inputTokens, rates }) => inputTokens * (rates?.input ?? 0)));
}

function partOf(amount: Quantity, reason: string | undefined): WholeFigure {
  const isPart = reason !== undefined && amount.state !== 'unknown';
  return { amount: isPart ? { ...amount, state: 'atLeast' } : amount, note: reason };
}

function estimateOf(unit: Unit, value: number, gap: Gap | undefined): WholeFigure {
  return {
    amount: quantity(unit, value, 'estimated'),
    note: `${wordsOf(gap)} This estimate allows for that.`,
  };
}

function wordsOf(gap: Gap | undefined): string | undefined {
  return gap && gapWords(gap);
}
