import type { ChangeEffect } from '../views/profile';
import { formatTokens, formatUsd, plural, withCommas } from './quantities';

export const EFFECT_CAVEAT =
  'The runs differ in their tasks too, so a difference need not come from the change.';

export function effectWords({ before, after, hasTooFewRuns }: ChangeEffect): string {
  const counts = `${plural(before.runs, 'run')} before and ${withCommas(after.runs)} after`;
  if (hasTooFewRuns) return `${counts}: too few runs to tell.`;
  const pair = (key: keyof typeof before, format: (value: number) => string): string =>
    [before[key], after[key]].map((value) => (value === null ? 'unpriced' : format(value))).join(' to ');
  return `${counts}. The median run went from ${pair('runUsd', formatUsd)}, from ${pair('calls', withCommas)} calls, and from ${pair('tokensPerCall', formatTokens)} tokens a call.`;
}
