import { sum } from '../basics/sums';
import { LAYER_WORDS } from '../model/layers';
import { addQuantities, type Gap } from '../model/quantity';
import type { SetupKind } from '../model/setup';
import { amountOf, rankedBy } from '../views/amounts';
import {
  WINDOW_BANDS_TOKENS,
  type Amount,
  type BillPart,
  type Measure,
  type Period,
  type RunShare,
  type ProfileItem,
  type SetupRow,
  type WorkspaceProfile,
} from '../views/profile';
import type { Totals } from '../views/report';
import { LENS_DAYS, type LensFacts } from '../views/profile-view';
import { CAUSE_NAMES } from './cache';
import { gapWords } from './gaps';
import { LAYER_PHRASES } from './layers';
import {
  atLeast,
  formatQuantity,
  formatShare,
  formatTokens,
  formatUsd,
  plural,
  quote,
  withCommas,
} from './quantities';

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

function totalWords({ cost, input, output }: Totals, measure: Measure): string {
  return measure === 'tokens'
    ? `${formatQuantity(addQuantities(input, output))} tokens`
    : formatQuantity(cost);
}

function periodWords(period: Period | null): string {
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
  const [largest] = rankedBy(measure, tree.children);
  if (!largest || tree[measure] <= 0) return '';
  const shareFrom = (at: number): number => amountOf(windows.slice(at))[measure] / tree[measure];
  const at = windows.findLastIndex(({ fromTokens }, index) => fromTokens > 0 && shareFrom(index) > 0.5);
  const what =
    !largest.part || largest.part === 'output' ? "the models' output" : LAYER_PHRASES[largest.part];
  const layer = `The largest part (${formatShare(largest[measure] / tree[measure], 'estimated')}) went to ${what}.`;
  const band = windows[at];
  return band
    ? `${formatShare(shareFrom(at))} went to windows above ${formatTokens(band.fromTokens)} tokens. ${layer}`
    : layer;
}

export function bandWords(fromTokens: number, bands = WINDOW_BANDS_TOKENS): string {
  const end = bands.find((tokens) => tokens > fromTokens);
  if (end === undefined) return `${formatTokens(fromTokens)} and up`;
  return fromTokens === 0
    ? `Under ${formatTokens(end)}`
    : `${formatTokens(fromTokens)} to ${formatTokens(end)}`;
}

/** Unknown where no trace holds the item's listing, and a lower bound where only some do. */
export function setupCostWords(row: Amount & Pick<SetupRow, 'unsizedRuns'>, measure: Measure): string {
  if (row.tokens === 0) return 'unknown';
  const words = amountWords(row, measure);
  return row.unsizedRuns > 0 && words.startsWith('≈') ? atLeast(words) : words;
}

/** The items of one kind, the largest first, with their sums. */
export interface SetupGroup extends Amount, Pick<SetupRow, 'kind' | 'unsizedRuns'> {
  rows: SetupRow[];
  useWords: string;
}

export function setupGroupsOf(setup: SetupRow[], measure: Measure): SetupGroup[] {
  return (Object.keys(SETUP_NOUNS) as SetupKind[]).flatMap((kind) => {
    const rows = setup.filter((row) => row.kind === kind).sort((a, b) => b[measure] - a[measure]);
    const sums = { ...amountOf(rows), unsizedRuns: sum(rows.map((row) => row.unsizedRuns)) };
    return rows.length === 0 ? [] : { kind, rows, ...sums, useWords: useWordsOf(rows, measure) };
  });
}

function useWordsOf(rows: SetupRow[], measure: Measure): string {
  const used = rows.filter(({ usedRuns }) => usedRuns);
  const unused = rows.filter(({ usedRuns }) => usedRuns === 0);
  if (used.length + unused.length === 0) return 'use cannot be seen';
  if (unused.length === 0) return `${used.length} used`;
  const names = unused.slice(0, 3).map(({ name }) => name);
  return `${used.length} used, ${unused.length} unused for ${amountWords(amountOf(unused), measure)}:  ${names.join(', ')}${unused.length > 3 ? '…' : ''}`;
}

export function requestWords({ requests, totals }: WorkspaceProfile, measure: Measure): string {
  const words = (amount: Amount): string => amountWords(amount, measure, totals.basis);
  return `${plural(requests.count, 'request')}: the median took ${words(requests.median)}, and one in ten ${words(requests.ninthDecile)} or more.`;
}

export function subjectWords(subject: ProfileItem): string {
  if ('node' in subject) return subject.node.join(' › ');
  if ('rule' in subject) return quote(subject.quote, 200);
  if ('setup' in subject) return `The ${SETUP_NOUNS[subject.setup.kind]} ${subject.setup.name}`;
  return 'file' in subject ? `Reads of ${subject.file}` : CAUSE_NAMES[subject.cause];
}

/** What became of the subject in one run, or empty. */
export function outcomeWords({ isUsed, breaches }: RunShare): string {
  if (breaches !== undefined) return breaches > 0 ? `broken ${plural(breaches, 'time')}` : 'kept';
  return isUsed === undefined ? '' : isUsed ? 'used' : 'not used';
}

/** As in "38 runs · used in 0 · ≈$6.80 in 30 days". */
export function setupLensWords(row: SetupRow): string {
  const use = row.usedRuns === null ? [] : [`used in ${row.usedRuns}`];
  const cost = row.tokens === 0 ? 'cost unknown' : inOwnMeasure(row, setupCostWords);
  return [plural(row.loadedRuns, 'run'), ...use, `${cost} in ${LENS_DAYS} days`].join(' · ');
}

export function fileLensWords(file: LensFacts['files'][number]): string {
  return `Read by agents in ${plural(file.runs, 'run')} · ${inOwnMeasure(file, amountWords)} in ${LENS_DAYS} days`;
}

/** A lens has no toggle, so tokens stand in where there is no price. */
function inOwnMeasure<Item extends Amount>(
  item: Item,
  words: (item: Item, measure: Measure) => string,
): string {
  return item.costUsd > 0 ? words(item, 'costUsd') : `${words(item, 'tokens')} tokens`;
}

const RUN_GAPS: Partial<Record<Gap['kind'], string>> = {
  unread: 'had lines or files that could not be read, so calls may be missing',
  unrecordedAgents: 'started sub-agents whose calls, and use of the set-up, are not recorded',
  unrecordedSummaries: 'compacted with no bill on record for the summary',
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
