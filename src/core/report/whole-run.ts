import { priceFactorOf } from '../analysis/cost/carry-cost';
import type { Analysis } from '../analysis/facts';
import { peakCallOf } from '../analysis/peak';
import { sum } from '../basics/sums';
import { asCompleteAs, gapOf, quantity, type Gap, type Quantity, type Unit } from '../model/quantity';
import { gapWords } from '../wording/gaps';

// A limit is held against the whole run. Where the trace tells how much it leaves out, that is added.

/** `note` says what was added, or why the figure is still a part. */
export interface WholeFigure {
  amount: Quantity;
  note?: string;
}

export function wholeCost(analysis: Analysis): WholeFigure {
  const { cost, gaps } = analysis.totals;
  const reason = wordsOf(gapOf(gaps, 'unpriced')) ?? lostRecordsIn(analysis);
  if (cost.state === 'unknown' || reason) return partOf(cost, reason);
  if (cost.state === 'known') return { amount: cost };
  const stated = gapOf(gaps, 'statedTotals');
  const usd = stated?.costUsd ?? cost.value + unloggedUsd(analysis);
  return estimateOf('usd', usd, stated ?? gapOf(gaps, 'shortOutput'));
}

/** At the worst, all the input that is not recorded was one call. */
export function wholePeak(analysis: Analysis): WholeFigure {
  const { input, gaps } = analysis.totals;
  const peakTokens = peakCallOf(analysis)?.inputTokens ?? 0;
  const reason = lostRecordsIn(analysis);
  if (reason || input.state === 'known') return partOf(asCompleteAs(input, peakTokens), reason);
  return estimateOf(
    'tokens',
    Math.max(peakTokens, unrecordedInputTokens(analysis)),
    gapOf(gaps, 'statedTotals'),
  );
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

/** What is missing, of a size that nothing tells. */
function lostRecordsIn({ totals: { gaps }, trace }: Analysis): string | undefined {
  const gap = gapOf(gaps, 'unread') ?? gapOf(gaps, 'unrecordedAgents');
  return wordsOf(gap) ?? trace.problems.find(({ isUnfinished }) => isUnfinished)?.message;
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
  return outputUsd + unrecordedInputTokens(analysis) * input;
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
