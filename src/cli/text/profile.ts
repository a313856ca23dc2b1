import { addDays } from '../../core/analysis/profile/days';
import { plainText } from '../../core/basics/plain-text';
import { largestOf, sum } from '../../core/basics/sums';
import {
  UNDATED,
  type Amount,
  type CostNode,
  type Measure,
  type ProfileRun,
  type UnreadRun,
  type WorkspaceProfile,
} from '../../core/views/profile';
import { CAUSE_NAMES } from '../../core/wording/cache';
import {
  amountWords,
  bandWords,
  headline,
  NO_SETUP_WORDS,
  profileNotes,
  runAmountWords,
  SETUP_NOUNS,
  setupCostWords,
  verdictOf,
} from '../../core/wording/profile';
import { formatShare, formatUsd, plural } from '../../core/wording/quantities';
import { colors } from '../colors';
import { columns, heading, showPath, wrap } from '../terminal';
import { sparkline } from './sparkline';

// The lists are short, so that the report fits a screen. The JSON and the HTML page hold the rest.
const MOST_PARTS = 6;
const MOST_RUNS = 3;
const MOST_CAUSES = 3;
const MOST_UNREAD = 3;
const MOST_CHARTED_DAYS = 400;

export function dearestRunsOf({ runs }: WorkspaceProfile, measure: Measure): ProfileRun[] {
  return runs.toSorted((a, b) => (b[measure] ?? 0) - (a[measure] ?? 0)).slice(0, MOST_RUNS);
}

export function profileLines(profile: WorkspaceProfile, measure: Measure, unread: UnreadRun[]): string[] {
  const notes = [
    ...profileNotes(profile),
    ...(unread.length > 0
      ? [
          `${plural(unread.length, 'file')} could not be read${unread.length > MOST_UNREAD ? ' (--json names all)' : ''}:`,
        ]
      : []),
    ...unread.slice(0, MOST_UNREAD).map(({ file, message }) => message.replace(file, () => showPath(file))),
  ];
  const body =
    profile.runCount === 0
      ? ['No call was made in this period. Try a longer one, or leave out --since.']
      : [
          ...wrap(verdictOf(profile, measure), ''),
          ...dayLines(profile, measure),
          ...partLines(profile.tree, measure),
          ...setupLines(profile, measure),
          '',
          ...factLines(profile, measure),
          ...runLines(profile, measure),
          ...changeLines(profile),
        ];
  const footer = notes.flatMap((note) => wrap(note, '')).map(colors.dim);
  return [
    ...wrap(headline(profile, measure), '').map(colors.bold),
    ...body,
    ...(footer.length > 0 ? ['', ...footer] : []),
  ];
}

function ranked<Item extends Amount>(items: Item[] | undefined, measure: Measure): Item[] {
  return (items ?? []).toSorted((a, b) => b[measure] - a[measure]);
}

function fitted(line: string): string {
  const text = plainText(line)
    .replace(/[\n\t]/g, ' ')
    .trimEnd();
  return text.length > columns() ? `${text.slice(0, columns() - 1)}…` : text;
}

function dayLines({ days, period, totals }: WorkspaceProfile, measure: Measure): string[] {
  const dated = new Map(days.filter(({ day }) => day !== UNDATED).map((own) => [own.day, own]));
  const first = period?.since ?? [...dated.keys()][0];
  const last = period ? addDays(period.since, period.days - 1) : [...dated.keys()].at(-1);
  if (!first || !last || first >= last) return [];
  const shown: string[] = [];
  for (let day = last; day >= first && shown.length < MOST_CHARTED_DAYS; day = addDays(day, -1))
    shown.unshift(day);
  const values = shown.map((day) => dated.get(day)?.[measure] ?? 0);
  const [peak] = ranked(
    shown.flatMap((day) => dated.get(day) ?? []),
    measure,
  );
  const words = peak ? `at most ${amountWords(peak, measure, totals.basis)} a day` : '';
  return [
    '',
    `${shown[0]} ${sparkline(values, columns() - 25 - words.length, largestOf(values))} ${last}, ${words}`,
  ];
}

function partLines(tree: CostNode, measure: Measure): string[] {
  const parts = ranked(tree.children, measure);
  const line = (name: string, amount: Amount, holds: string): string =>
    fitted(
      `  ${name.padEnd(14)}${amountWords(amount, measure).padStart(11)}${formatShare(amount[measure] / (tree[measure] || 1)).padStart(5)}  ${holds}`,
    );
  const rest = parts.slice(MOST_PARTS);
  const restAmount = {
    tokens: sum(rest.map(({ tokens }) => tokens)),
    costUsd: sum(rest.map(({ costUsd }) => costUsd)),
  };
  return [
    ...heading('Where it went'),
    ...parts.slice(0, MOST_PARTS).map((part) => line(part.name, part, largestIn(part, measure))),
    ...(rest.length > 0
      ? [line(`${rest.length} more`, restAmount, rest.map(({ name }) => name).join(', '))]
      : []),
  ];
}

function largestIn({ children = [] }: CostNode, measure: Measure): string {
  const leaves = children.flatMap(
    (group) =>
      group.children?.map((leaf) => ({
        ...leaf,
        name: `${group.name}: ${leaf.name.replace(/^.*\/(?=.)/, '')}`,
      })) ?? group,
  );
  return ranked(leaves, measure)
    .slice(0, 2)
    .map((leaf) => `${leaf.name} ${amountWords(leaf, measure)}`)
    .join(', ');
}

function setupLines({ setup }: WorkspaceProfile, measure: Measure): string[] {
  const lines = Object.entries(SETUP_NOUNS).flatMap(([kind, noun]) => {
    const rows = ranked(
      setup.filter((row) => row.kind === kind),
      measure,
    );
    if (rows.length === 0) return [];
    const seen = rows.filter(({ usedRuns }) => usedRuns !== null);
    const unused = seen.filter(({ usedRuns }) => usedRuns === 0);
    const total = (key: 'tokens' | 'costUsd' | 'unsizedRuns'): number => sum(rows.map((row) => row[key]));
    const cost = setupCostWords(
      { tokens: total('tokens'), costUsd: total('costUsd'), unsizedRuns: total('unsizedRuns') },
      measure,
    );
    const use = seen.length === 0 ? 'use not seen' : `${seen.length - unused.length} used`;
    const names = (unused.length > 0 ? unused : rows).slice(0, 4).map(({ name }) => name);
    return fitted(
      `  ${plural(rows.length, noun).padEnd(21)}${use.padStart(12)}${cost.padStart(11)}  ${unused.length > 0 ? 'unused: ' : ''}${names.join(', ')}`,
    );
  });
  return [...heading('Set-up against use'), ...(lines.length > 0 ? lines : [`  ${NO_SETUP_WORDS}`])];
}

function factLines(
  { cacheLosses, windows, requests, tree, totals }: WorkspaceProfile,
  measure: Measure,
): string[] {
  const line = (name: string, parts: string[]): string[] => {
    const text = fitted(`${name.padEnd(12)}${parts.join(', ')}`);
    return parts.length === 0 ? [] : [colors.bold(name) + text.slice(name.length)];
  };
  const cost = (amount: Amount): string => amountWords(amount, measure, totals.basis);
  const [dearest] = ranked(requests.dearest, measure);
  return [
    ...line(
      'Cache lost',
      ranked(cacheLosses, measure)
        .slice(0, MOST_CAUSES)
        .map((loss) => `${CAUSE_NAMES[loss.cause]} ${amountWords(loss, measure)} (${loss.breaks}×)`),
    ),
    ...line(
      'Windows',
      windows.map((band) => `${bandWords(band)}: ${formatShare(band[measure] / (tree[measure] || 1))}`),
    ),
    ...line(
      'Requests',
      dearest
        ? [
            `${plural(requests.count, 'request')}`,
            `median ${cost(requests.median)}`,
            `a tenth from ${cost(requests.ninthDecile)} up`,
            `the dearest ${cost(dearest)}`,
          ]
        : [],
    ),
  ];
}

function runLines(profile: WorkspaceProfile, measure: Measure): string[] {
  const lines = dearestRunsOf(profile, measure).flatMap((run) => [
    fitted(
      `  ${runAmountWords(run, measure, profile.totals).padStart(9)}  ${run.lastDay}  ${run.agentName}  ${run.title ?? ''}`,
    ),
    colors.dim(plainText(`             ${showPath(run.file)}${run.run > 1 ? ` --run ${run.run}` : ''}`)),
  ]);
  return [...heading('Dearest runs'), ...lines];
}

function changeLines({ changes }: WorkspaceProfile): string[] {
  const lines = changes.map(({ title, savedUsd }) =>
    fitted(`  ${formatUsd(savedUsd, 'estimated').padStart(9)}  ${title}`),
  );
  return lines.length > 0 ? [...heading('What to change'), ...lines] : [];
}
