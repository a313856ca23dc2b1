import { LAYER_WORDS } from '../model/layers';
import { addQuantities, type Gap } from '../model/quantity';
import type { SetupKind } from '../model/setup';
import {
  WINDOW_BANDS_TOKENS,
  type Amount,
  type BillPart,
  type Measure,
  type Period,
  type ProfileRun,
  type SetupRow,
  type WindowBand,
  type WorkspaceProfile,
} from '../views/profile';
import type { Totals } from '../views/report';
import { gapWords } from './gaps';
import { formatQuantity, formatShare, formatTokens, formatUsd, plural, withCommas } from './quantities';

export const SERVERS_GROUP = 'MCP servers';
export const OTHER_NAME = 'Other';

export const SETUP_NOUNS: Record<SetupKind, string> = {
  instructions: 'instruction file',
  skill: 'skill',
  agent: 'agent',
  plugin: 'plugin',
  server: 'MCP server',
  tool: 'tool',
};

export const NO_SETUP_WORDS = 'These traces do not record what was loaded. It is part of Unrecorded.';
export const SETUP_CAVEAT =
  'A trace cannot show whether an instruction file was of use. Older ones do not record what was loaded, which is then part of Unrecorded.';

export function partNameOf(part: BillPart): string {
  return part === 'output' ? 'Output' : LAYER_WORDS[part].name;
}

/** How a bill is shared out among blocks is an estimate. Tokens without a cost are those of an unpriced model. */
export function amountWords(
  { tokens, costUsd }: Amount,
  measure: Measure,
  basis: Totals['basis'] = 'estimated',
): string {
  return measure === 'tokens'
    ? formatTokens(tokens, basis)
    : formatUsd(costUsd === 0 && tokens > 0 ? null : costUsd, basis);
}

export function totalWords({ cost, input, output }: Totals, measure: Measure): string {
  return measure === 'tokens'
    ? `${formatQuantity(addQuantities(input, output))} tokens`
    : formatQuantity(cost);
}

export function runAmountWords({ tokens, costUsd }: ProfileRun, measure: Measure, { basis }: Totals): string {
  return amountWords({ tokens, costUsd: costUsd ?? 0 }, measure, basis);
}

export function periodWords(period: Period | null): string {
  if (!period) return 'All time';
  return period.days === 1 ? 'Today' : `Last ${withCommas(period.days)} days`;
}

/** As in "Last 7 days · 38 runs · $212.00, up from $104.00". */
export function headline({ period, runCount, totals, earlier }: WorkspaceProfile, measure: Measure): string {
  const sizeOf = (own: Totals): number | null =>
    measure === 'tokens' ? own.inputTokens + own.outputTokens : own.costUsd;
  const [now, before] = [sizeOf(totals), earlier && sizeOf(earlier.totals)];
  const words = `${periodWords(period)} · ${plural(runCount, 'run')} · ${totalWords(totals, measure)}`;
  if (!earlier || now === null || before === null) return words;
  const direction = now > before ? 'up from' : now < before ? 'down from' : 'the same as';
  return `${words}, ${direction} ${totalWords(earlier.totals, measure)} in the ${plural(period?.days ?? 0, 'day')} before`;
}

/** Where the most went: the largest layer, and the large windows if they took the greater part. */
export function verdictOf({ tree, windows }: WorkspaceProfile, measure: Measure): string {
  const [largest] = (tree.children ?? []).toSorted((a, b) => b[measure] - a[measure]);
  if (!largest || tree[measure] <= 0) return '';
  const shareFrom = (at: number): number =>
    windows.slice(at).reduce((sum, band) => sum + band[measure], 0) / tree[measure];
  const at = windows.findLastIndex(({ fromTokens }, index) => fromTokens > 0 && shareFrom(index) > 0.5);
  const layer = `${largest.name} took the most, ${formatShare(largest[measure] / tree[measure], 'estimated')}.`;
  const band = windows[at];
  return band
    ? `${formatShare(shareFrom(at))} went to windows above ${formatTokens(band.fromTokens)} tokens. ${layer}`
    : layer;
}

export function bandWords({ fromTokens }: WindowBand): string {
  const end = WINDOW_BANDS_TOKENS.find((tokens) => tokens > fromTokens);
  if (end === undefined) return `${formatTokens(fromTokens)} and up`;
  return fromTokens === 0
    ? `Under ${formatTokens(end)}`
    : `${formatTokens(fromTokens)} to ${formatTokens(end)}`;
}

/** Unknown where no trace holds the item's listing, and a lower bound where only some do. */
export function setupCostWords(row: Amount & Pick<SetupRow, 'unsizedRuns'>, measure: Measure): string {
  if (row.tokens === 0) return 'unknown';
  const words = amountWords(row, measure);
  return row.unsizedRuns > 0 && words.startsWith('≈') ? `≥${words}` : words;
}

const RUN_GAPS: Partial<Record<Gap['kind'], string>> = {
  unread: 'had lines or files that could not be read, so calls may be missing',
  unrecordedAgents: 'started sub-agents whose calls, and use of the set-up, are not recorded',
  statedTotals: 'stated a total above that of the calls recorded',
};

/** What the figures leave out. */
export function profileNotes({
  totals,
  gapRuns,
  copiedCalls,
  undatedRuns,
  period,
}: WorkspaceProfile): string[] {
  const counted = (count: number | undefined, noun: string, words: string): string[] =>
    count ? [`${plural(count, noun)} ${words}.`] : [];
  return [
    ...totals.gaps.map((gap) =>
      gap.kind === 'shortOutput'
        ? `${plural(gapRuns.shortOutput ?? 0, 'run')} logged less output than the replies hold, by ${formatTokens(gap.tokens, 'estimated')} tokens.`
        : gapWords(gap),
    ),
    ...Object.entries(RUN_GAPS).flatMap(([kind, words]) =>
      counted(gapRuns[kind as Gap['kind']], 'run', words),
    ),
    ...counted(copiedCalls, 'call', 'that a fork or resume copied counted once'),
    ...counted(period ? undatedRuns : 0, 'run', 'without times fell in no period'),
  ];
}
