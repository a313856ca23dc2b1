import type { Gap } from '../model/quantity';
import { SETTINGS_FILE_NAME } from '../model/settings';
import { MOST_PROBLEMS, type StatedTotal } from '../model/trace';
import { aboutTokens, formatTokens, formatUsd, plural, preview, withCommas } from './quantities';

const MOST_MODELS = 3;

/** Why totals are marked ≥ or ≈, with the remedy where there is one. `showName` guards a name from the trace. */
export function gapWords(gap: Gap, showName: (name: string) => string = preview): string {
  switch (gap.kind) {
    case 'unpriced':
      return unpricedWords(gap.models, gap.calls, showName);
    case 'assumedPrice':
      return `The price of ${plural(gap.calls, 'call')} is assumed: none is listed for the model at that seller, service tier or cache use.`;
    case 'lowerStatedCost':
      return `The trace itself states less, ${formatUsd(gap.costUsd)}: at other prices, or for a part of the run.`;
    case 'partialInput':
      return `The trace counts the output of ${plural(gap.calls, 'call')}, but has only a part of the input.`;
    case 'shortOutput':
      return `The trace logs less output than its replies hold, by ${aboutTokens(gap.tokens)}.`;
    case 'unread':
      return `${unreadWords(gap.count)} skipped, so calls may be missing.`;
    case 'unrecordedAgents':
      return `The run started ${plural(gap.titles.length, 'sub-agent')} whose calls are not recorded.`;
    case 'unrecordedSummaries':
      return `The trace has no bill for the summary of ${plural(gap.calls, 'compaction')}.`;
    case 'statedTotals':
      return `The trace's own total (${statedWords(gap)}) is above that of the calls it records.`;
  }
}

function unpricedWords(models: string[], calls: number, showName: (name: string) => string): string {
  const named = models.filter(Boolean);
  const leftOut = `the cost leaves out ${plural(calls, 'call')}`;
  if (named.length === 0) return `There is no price without a model's name, so ${leftOut}.`;
  const more = named.length > MOST_MODELS ? ` and ${named.length - MOST_MODELS} more` : '';
  const names = named.slice(0, MOST_MODELS).map((name) => showName(name));
  return `There is no price for ${names.join(', ')}${more}, so ${leftOut}. Give one under "models" in ${SETTINGS_FILE_NAME}.`;
}

function unreadWords(count: number): string {
  if (count === 1) return '1 line or file was';
  return `${count > MOST_PROBLEMS ? `More than ${MOST_PROBLEMS}` : withCommas(count)} lines or files were`;
}

function statedWords({ costUsd, inputTokens, outputTokens }: Partial<StatedTotal>): string {
  return [
    costUsd && formatUsd(costUsd),
    inputTokens && `${formatTokens(inputTokens)} tokens in`,
    outputTokens && `${formatTokens(outputTokens)} tokens out`,
  ]
    .filter(Boolean)
    .join(', ');
}
