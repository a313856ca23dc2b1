import { plainText } from '../../core/basics/plain-text';
import { amountOf, rankedBy } from '../../core/views/amounts';
import {
  calendarOf,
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
  SETUP_NOUNS,
  setupCostWords,
  setupGroupsOf,
  requestWords,
  verdictOf,
} from '../../core/wording/profile';
import { ruleVerdict } from '../../core/wording/profile-rules';
import { formatQuantity, formatShare, plural } from '../../core/wording/quantities';
import { colors } from '../colors';
import { boldLines, columns, dimLines, heading, showPath, wrap } from '../terminal';
import { sparkline } from './sparkline';
import { EFFECT_CAVEAT, effectWords } from '../../core/wording/effects';
import { savingLines } from './savings';

// The lists are short, so that the report fits a screen. The JSON and the HTML page hold the rest.
const MOST_PARTS = 6;
const MOST_RUNS = 3;
const MOST_CAUSES = 3;
const MOST_UNREAD = 3;

export function dearestRunsOf({ runs }: WorkspaceProfile, measure: Measure): ProfileRun[] {
  return rankedBy(measure, runs).slice(0, MOST_RUNS);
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
          ...wrap(verdictOf(profile, measure)),
          ...dayLines(profile, measure),
          ...partLines(profile.tree, measure),
          ...setupLines(profile, measure),
          '',
          ...factLines(profile, measure),
          ...runLines(profile, measure),
          ...savingLines(profile.changes, profile, 'What to change'),
          ...appliedLines(profile),
        ];
  const footer = dimLines(notes);
  return [...boldLines(headline(profile, measure)), ...body, ...(footer.length > 0 ? ['', ...footer] : [])];
}

function fitted(line: string): string {
  const text = plainText(line)
    .replace(/[\n\t]/g, ' ')
    .trimEnd();
  return text.length > columns() ? `${text.slice(0, columns() - 1)}…` : text;
}

function dayLines(profile: WorkspaceProfile, measure: Measure): string[] {
  const days = calendarOf(profile);
  const [peak] = rankedBy(measure, days);
  if (!peak || days.length < 2) return [];
  const words = `at most ${amountWords(peak, measure, profile.totals.basis)} a day`;
  const line = sparkline(
    days.map((day) => day[measure]),
    columns() - 25 - words.length,
    peak[measure],
  );
  return ['', `${days[0]?.day} ${line} ${days.at(-1)?.day}, ${words}`];
}

function partLines(tree: CostNode, measure: Measure): string[] {
  const parts = rankedBy(measure, tree.children);
  const line = (name: string, amount: Amount, holds: string): string =>
    fitted(
      `  ${name.padEnd(14)}${amountWords(amount, measure).padStart(11)}${formatShare(amount[measure] / (tree[measure] || 1)).padStart(5)}  ${holds}`,
    );
  const rest = parts.slice(MOST_PARTS);
  return [
    ...heading('Where it went'),
    ...parts.slice(0, MOST_PARTS).map((part) => line(part.name, part, largestIn(part, measure))),
    ...(rest.length > 0
      ? [line(`${rest.length} more`, amountOf(rest), rest.map(({ name }) => name).join(', '))]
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
  return rankedBy(measure, leaves)
    .slice(0, 2)
    .map((leaf) => `${leaf.name} ${amountWords(leaf, measure)}`)
    .join(', ');
}

function setupLines({ setup }: WorkspaceProfile, measure: Measure): string[] {
  const lines = setupGroupsOf(setup, measure).map((group) => {
    const title = plural(group.rows.length, SETUP_NOUNS[group.kind]);
    return fitted(`  ${title.padEnd(19)}${setupCostWords(group, measure).padStart(11)}  ${group.useWords}`);
  });
  return [...heading('Set-up against use'), ...(lines.length > 0 ? lines : [`  ${NO_SETUP_WORDS}`])];
}

function factLines(profile: WorkspaceProfile, measure: Measure): string[] {
  const { cacheLosses, windows, requests, tree } = profile;
  const losses = rankedBy(measure, cacheLosses).slice(0, MOST_CAUSES);
  const facts = {
    'Cache lost': losses.map((loss) => `${CAUSE_NAMES[loss.cause]} ${amountWords(loss, measure)}`).join(', '),
    Windows: windows
      .map((band) => `${bandWords(band.fromTokens)}: ${formatShare(band[measure] / (tree[measure] || 1))}`)
      .join(', '),
    Requests: requests.count > 0 ? requestWords(profile, measure) : '',
    Rules: ruleVerdict(profile.rules),
  };
  return Object.entries(facts).flatMap(([name, words]) =>
    words ? colors.bold(name) + fitted(`${name.padEnd(12)}${words}`).slice(name.length) : [],
  );
}

function runLines(profile: WorkspaceProfile, measure: Measure): string[] {
  const lines = dearestRunsOf(profile, measure).flatMap((run) => [
    fitted(
      `  ${formatQuantity(run.marked[measure]).padStart(9)}  ${run.lastDay}  ${run.agentName}  ${run.title ?? ''}`,
    ),
    colors.dim(plainText(`             ${showPath(run.file)}${run.run > 1 ? ` --run ${run.run}` : ''}`)),
  ]);
  return [...heading('Dearest runs'), ...lines];
}

function appliedLines({ applied }: WorkspaceProfile): string[] {
  if (applied.length === 0) return [];
  return [
    ...heading('Did it help?'),
    ...applied.flatMap((effect) => [
      ...wrap(`${effect.day}  ${effect.title}`, '  '),
      ...wrap(effectWords(effect), '    '),
    ]),
    ...(applied.every(({ hasTooFewRuns }) => hasTooFewRuns) ? [] : dimLines(EFFECT_CAVEAT, '  ')),
  ];
}
