import type { Analysis } from '../analysis/facts';
import { runInstructionsOf } from '../analysis/instructions/verdicts';
import { peakCallOf } from '../analysis/peak';
import { formatQuantity, plural, quote, withMarks } from '../wording/quantities';
import { LAYER_WORDS, type Layer } from '../model/layers';
import { knownPartOf, quantity, type Quantity } from '../model/quantity';
import type { LimitResult } from '../views/report';
import { wholeCost, wholeHitRate, wholePeak, type WholeFigure } from './whole-run';

/** Shares run from 0 to 1. */
export interface Limits {
  maxPeak?: number;
  maxShare?: [Layer, number][];
  minHitRate?: number;
  maxCost?: number;
  /** False forbids them. */
  brokenRules?: boolean;
}

interface Measure extends WholeFigure {
  name: string;
  subject: string;
  limit: number;
  isLeast?: boolean;
}

export function checkLimits(analysis: Analysis, limits: Limits): LimitResult[] {
  const results = measuresOf(analysis, limits).map((measure): LimitResult => {
    const { name, limit, amount } = measure;
    const basis = amount.state === 'unknown' ? analysis.totals.basis : amount.basis;
    return {
      name,
      limit,
      value: knownPartOf(amount),
      basis,
      isMet: isMet(measure),
      message: messageOf(measure),
    };
  });
  return limits.brokenRules === false ? [...results, checkRules(analysis)] : results;
}

/** A line that could not be read may have held a breach, so such a trace does not pass. */
function checkRules(analysis: Analysis): LimitResult {
  const rules = runInstructionsOf(analysis).filter(({ instruction }) => instruction.kind === 'rule');
  const broken = rules.filter(({ verdict }) => verdict === 'broken');
  const keptCount = rules.filter(({ verdict }) => verdict === 'kept').length;
  const isPart = analysis.totals.gaps.some(({ kind }) => kind === 'unread');
  const [first] = broken;
  const example = first
    ? ` The first is ${quote(first.instruction.quote)}; \`ctxprof instructions\` lists the actions.`
    : '';
  return {
    name: 'broken-rules',
    limit: 0,
    value: broken.length,
    basis: 'counted',
    isMet: broken.length === 0 && !isPart,
    message:
      `Of ${plural(rules.length, 'rule')}: ${broken.length} broken, ${keptCount} kept, ${rules.length - broken.length - keptCount} unchecked.` +
      `${example}${isPart ? ' A part of the run could not be read.' : ''}`,
  };
}

/** An unknown figure meets no limit. A lower bound can meet a minimum, but never a maximum. */
function isMet({ amount, limit, isLeast }: Measure): boolean {
  if (amount.state === 'unknown') return false;
  return isLeast ? amount.value >= limit : amount.state === 'known' && amount.value <= limit;
}

function messageOf(measure: Measure): string {
  const { subject, amount, isLeast, note } = measure;
  const [shown, allowed] = toldApart(measure, quantity(amount.unit, measure.limit, 'counted'));
  const unit = amount.unit === 'tokens' ? ' tokens' : '';
  return `${subject} is ${shown}; the ${isLeast ? 'least' : 'most'} allowed is ${allowed}${unit}.${note ? ` ${note}` : ''}`;
}

/** Rounding must not make a miss look like a match. */
function toldApart(measure: Measure, allowed: Quantity): [string, string] {
  const { amount, limit } = measure;
  if (amount.state === 'unknown') return ['unknown', formatQuantity(allowed)];
  const looksEqual =
    formatQuantity(quantity(amount.unit, amount.value, 'counted')) === formatQuantity(allowed);
  if (!looksEqual || isMet(measure)) return [formatQuantity(amount), formatQuantity(allowed)];
  const exact = (value: number): string => String(Number(value.toPrecision(8)));
  return [withMarks(amount, exact(amount.value)), exact(limit)];
}

function measuresOf(analysis: Analysis, { maxPeak, maxShare = [], minHitRate, maxCost }: Limits): Measure[] {
  const measures: Measure[] = [];
  if (maxPeak !== undefined)
    measures.push({
      name: 'peak-tokens',
      subject: 'The peak window',
      limit: maxPeak,
      ...wholePeak(analysis),
    });
  for (const [layer, limit] of maxShare) {
    const subject = `The share of the layer ${LAYER_WORDS[layer].name} in the peak window`;
    measures.push({ name: `share:${layer}`, subject, limit, ...shareOf(layer, analysis) });
  }
  if (minHitRate !== undefined)
    measures.push({
      name: 'hit-rate',
      subject: 'The cache hit rate',
      limit: minHitRate,
      isLeast: true,
      ...wholeHitRate(analysis),
    });
  if (maxCost !== undefined)
    measures.push({ name: 'cost', subject: 'The cost', limit: maxCost, ...wholeCost(analysis) });
  return measures;
}

/** Where a trace leaves out the tools, they are in the unrecorded part, and their share is not zero but unknown. */
function shareOf(layer: Layer, analysis: Analysis): WholeFigure {
  const { inputTokens = 0, layers = {}, preamble } = peakCallOf(analysis) ?? {};
  const { amount: peak, note } = wholePeak(analysis);
  const isPeakRecorded = peak.state === 'known' && peak.value === inputTokens && inputTokens > 0;
  const isHidden = (layer === 'tools' || layer === 'system') && !preamble && (layers.unrecorded ?? 0) > 0;
  const share = isPeakRecorded && !isHidden ? (layers[layer] ?? 0) / inputTokens : null;
  return { amount: quantity('share', share, 'estimated'), note };
}
