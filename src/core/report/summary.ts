import { followsCompaction } from '../analysis/instructions/compaction-loss';
import type { Analysis, CallFacts } from '../analysis/facts';
import { formatQuantity, formatShare } from '../wording/quantities';
import type { RunSummary, Spend } from '../views/summary';
import { sum, tokensIn } from '../basics/sums';
import { inputCostIn, spendOf } from './spend';
import { gapOf, knownPartOf, type Quantity } from '../model/quantity';
import { runTitle } from './run-title';
import { toolSpends } from './tool-spends';
import { LAYER_PHRASES } from '../wording/layers';

const PARTIAL_WORDS = 'With neither a bill nor the whole request on record, a window may have been larger.';

export function summarize(analysis: Analysis): RunSummary {
  const calls = analysis.threads.flatMap((thread) => thread.calls);
  const breaks = calls.flatMap(({ cacheBreak }) => cacheBreak ?? []);
  const extraUsd = sum(breaks.map(({ extraCostUsd }) => extraCostUsd ?? 0));
  const isCacheKnown = analysis.totals.cacheRead.state !== 'unknown';
  const spend = spendOf(calls, analysis.totals);
  const hasPartialWindows = calls.some(isPartialWindow);
  return {
    title: runTitle(analysis.trace),
    formatName: analysis.trace.format.name,
    runs: analysis.trace.runs,
    models: [...new Set(calls.map(({ call }) => call.model))].filter(Boolean),
    verdict: verdictOf(spend, hasPartialWindows),
    ...spend,
    hasPartialWindows,
    ...toolSpends(analysis),
    breaks: {
      count: breaks.length,
      lostTokens: sum(breaks.map(({ lostTokens }) => lostTokens)),
      extraCost: isCacheKnown ? inputCostIn(analysis.totals, extraUsd) : { unit: 'usd', state: 'unknown' },
    },
    compactionCount: calls.filter(followsCompaction).length,
  };
}

/** The summary's first words alone, which spares the look at each tool call. */
export function runVerdictOf({ threads, totals }: Analysis): string {
  const calls = threads.flatMap((thread) => thread.calls);
  return verdictOf(spendOf(calls, totals), calls.some(isPartialWindow));
}

/** The call has no bill, its request is not recorded whole, and no earlier bill shows how much is missing. */
export function isPartialWindow({ basis, call, layers }: CallFacts): boolean {
  return basis === 'estimated' && !call.isWholeRequest && !layers.unrecorded;
}

function verdictOf(spend: Spend, hasPartialWindows: boolean): string {
  return spendWords(spend) + (hasPartialWindows ? ` ${PARTIAL_WORDS}` : '');
}

function spendWords({ totals, layers, outputCost }: Spend): string {
  const [largest] = layers;
  if (!largest) return 'This run sent nothing that can be sized.';
  const totalUsd = knownPartOf(totals.cost);
  if (!totalUsd) {
    const share = formatShare(largest.tokens / tokensIn(layers), 'estimated');
    return `Of this run's ${formatQuantity(totals.input)} input tokens, the largest part (${share}) is ${LAYER_PHRASES[largest.layer]}.`;
  }
  const [outputUsd, layerUsd] = [knownPartOf(outputCost) ?? 0, knownPartOf(largest.cost) ?? 0];
  const share = formatShare(Math.max(outputUsd, layerUsd) / totalUsd, 'estimated');
  const phrase = outputUsd > layerUsd ? "the model's output" : LAYER_PHRASES[largest.layer];
  const part = totals.cost.state === 'atLeast' ? 'part of that' : 'part';
  const proviso = totals.cacheRead.state === 'unknown' ? ' if nothing was cached' : '';
  return `This run cost ${formatQuantity(totals.cost)}${proviso}, and the largest ${part} (${share}) went to ${phrase}.`;
}

/** For JSON, where `schemaVersion` 1 has each cost as a plain number, or null as soon as one call has no price. */
export function withPlainCosts(summary: RunSummary): object {
  const { totals, layers, tools, breaks, outputCost } = summary;
  const usdOf = (cost: Quantity): number | null =>
    gapOf(totals.gaps, 'unpriced') ? null : knownPartOf(cost);
  return {
    ...summary,
    layers: layers.map((layer) => ({ ...layer, costUsd: usdOf(layer.cost) })),
    tools: tools.map((tool) => ({ ...tool, costUsd: usdOf(tool.cost) })),
    breaks: { ...breaks, extraCostUsd: usdOf(breaks.extraCost) },
    outputCostUsd: usdOf(outputCost),
  };
}
