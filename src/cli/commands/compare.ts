import type { Command } from 'commander';
import {
  compareRuns,
  comparisonNote,
  makersOf,
  formatChange,
  type ComparedRow,
} from '../../core/wording/comparison';
import { formatQuantity, preview } from '../../core/wording/quantities';
import { plainText } from '../../core/basics/plain-text';
import { summarize, withPlainCosts } from '../../core/report/summary';
import { colors } from '../colors';
import { collecting } from '../amounts';
import { loadProfile, parseRun } from '../load';
import { columns, dimLines, fit, printJson, printLines, warnOfGaps } from '../terminal';
import type { RunSummary } from '../../core/views/summary';

const MOST_NAME_COLUMNS = 30;
const FIGURE_COLUMNS = 11;

export function addCompareCommand(program: Command): void {
  program
    .command('compare')
    .description('put two runs side by side, by layer, tool, cache and cost')
    .argument('<a>', 'a trace file')
    .argument('<b>', 'another')
    .option(
      '--run <a,b>',
      'which run of each, in files of many; one number is for both',
      collecting(parseRun),
    )
    .option('--json', 'print both runs as JSON')
    .action(runCompare);
}

async function runCompare(
  pathA: string,
  pathB: string,
  options: { run?: number[]; json?: boolean },
): Promise<void> {
  const [runA, runB = runA] = options.run ?? [];
  const a = await loadSummary(pathA, runA);
  const b = await loadSummary(pathB, runB);
  if (options.json) return printJson({ schemaVersion: 1, a: withPlainCosts(a), b: withPlainCosts(b) });
  printLines([
    `A  ${fit(`${pathA} · ${preview(a.title, 50)}`, 3)}`,
    ...dimLines(makersOf(a), '   '),
    `B  ${fit(`${pathB} · ${preview(b.title, 50)}`, 3)}`,
    ...dimLines(makersOf(b), '   '),
    ...compareRuns(a, b).flatMap(({ title, rows }) => [
      '',
      colors.bold(line(title.toUpperCase(), ['A', 'B', 'A to B'])),
      ...rows.map(rowLine),
    ]),
    '',
    ...dimLines(
      `≈ marks an estimate. Input tokens are summed over all calls, sub-agents included. ${comparisonNote(a, b)}`,
    ),
  ]);
}

async function loadSummary(path: string, run: number | undefined): Promise<RunSummary> {
  const { analysis } = await loadProfile(path, run);
  warnOfGaps(analysis);
  return summarize(analysis);
}

function nameColumns(): number {
  return Math.min(MOST_NAME_COLUMNS, columns() - 3 * FIGURE_COLUMNS);
}

function rowLine(row: ComparedRow): string {
  const name = `  ${plainText(preview(row.name, nameColumns() - 2))}`;
  return line(name, [formatQuantity(row.a), formatQuantity(row.b), formatChange(row)]);
}

function line(name: string, figures: string[]): string {
  return (
    name.padEnd(nameColumns()) + figures.map((figure) => figure.padStart(FIGURE_COLUMNS)).join('')
  ).trimEnd();
}
