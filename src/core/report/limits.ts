import type { Analysis, CallFacts } from '../analysis/facts';
import { peakCallOf } from '../analysis/peak';
import { formatShare, formatTokens, formatUsd } from '../wording/quantities';
import { LAYER_WORDS, type Layer } from '../model/layers';
import type { LimitResult } from '../views/report';

/** Shares run from 0 to 1. */
export interface Limits {
  maxPeak?: number;
  maxShare?: [Layer, number][];
  minHitRate?: number;
  maxCost?: number;
}

type Measure = Omit<LimitResult, 'isMet' | 'message'> & {
  subject: string;
  format: (value: number) => string;
  isLeast?: boolean;
};

/** What is unknown fails its limit: a check that cannot be made must not pass. */
export function checkLimits(analysis: Analysis, limits: Limits): LimitResult[] {
  return measuresOf(analysis, limits).map(({ subject, format, isLeast, ...measure }) => {
    const { value, limit, basis } = measure;
    const isMet = value !== null && (isLeast ? value >= limit : value <= limit);
    // Rounding must not make a miss look like a match.
    const show =
      value !== null && !isMet && format(value) === format(limit)
        ? (exact: number): string => String(Number(exact.toPrecision(8)))
        : format;
    const shown = value === null ? 'unknown' : `${basis === 'estimated' ? '≈' : ''}${show(value)}`;
    return {
      ...measure,
      isMet,
      message: `${subject} is ${shown}; the ${isLeast ? 'least' : 'most'} allowed is ${show(limit)}.`,
    };
  });
}

function measuresOf(analysis: Analysis, { maxPeak, maxShare = [], minHitRate, maxCost }: Limits): Measure[] {
  const { basis, cacheHitRate, costUsd } = analysis.totals;
  const peak = peakCallOf(analysis);
  const measures = maxShare.map(([layer, limit]): Measure => ({
    name: `share:${layer}`,
    limit,
    value: shareOf(layer, peak),
    basis: 'estimated',
    subject: `The share of the layer ${LAYER_WORDS[layer].name} in the peak window`,
    format: formatShare,
  }));
  if (maxPeak !== undefined)
    measures.unshift({
      name: 'peak-tokens',
      limit: maxPeak,
      value: peak?.inputTokens ?? null,
      basis,
      subject: 'The peak window',
      format: (tokens) => `${formatTokens(tokens)} tokens`,
    });
  if (minHitRate !== undefined)
    measures.push({
      name: 'hit-rate',
      limit: minHitRate,
      value: cacheHitRate,
      basis,
      subject: 'The cache hit rate',
      format: formatShare,
      isLeast: true,
    });
  if (maxCost !== undefined)
    measures.push({
      name: 'cost',
      limit: maxCost,
      value: costUsd,
      basis,
      subject: 'The cost',
      format: formatUsd,
    });
  return measures;
}

/** Where a trace leaves out the tools, they are in the unrecorded part, and their share is not zero but unknown. */
function shareOf(layer: Layer, peak: CallFacts | undefined): number | null {
  if (!peak?.inputTokens) return null;
  const isHidden =
    (layer === 'tools' || layer === 'system') && !peak.preamble && (peak.layers.unrecorded ?? 0) > 0;
  return isHidden ? null : (peak.layers[layer] ?? 0) / peak.inputTokens;
}
