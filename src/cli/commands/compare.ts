import type { Command } from 'commander';
import { compareRuns, formatChange, type ComparedRow } from '../../core/wording/comparison';
import { formatQuantity, preview } from '../../core/wording/quantities';
import { plainText } from '../../core/basics/plain-text';
import { summarize, withPlainCosts } from '../../core/report/summary';
import { colors } from '../colors';
import { collecting } from '../amounts';
import { loadProfile, parseRun } from '../load';
import { printJson, printLines, warnOfGaps } from '../terminal';
import type { RunSummary } from '../../core/views/summary';

const NAME_COLUMNS = 30;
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
    plainText(`A  ${pathA} · ${preview(a.title, 50)}`),
    plainText(`B  ${pathB} · ${preview(b.title, 50)}`),
    ...compareRuns(a, b).flatMap(({ title, rows }) => [
      '',
      colors.bold(line(title.toUpperCase(), ['A', 'B', 'A to B'])),
      ...rows.map(rowLine),
    ]),
    '',
    colors.dim('≈ marks an estimate. Input tokens are summed over all calls, sub-agents included.'),
  ]);
}

async function loadSummary(path: string, run: number | undefined): Promise<RunSummary> {
  const { analysis } = await loadProfile(path, run);
  warnOfGaps(analysis);
  return summarize(analysis);
}

function rowLine(row: ComparedRow): string {
  const name = `  ${plainText(preview(row.name, NAME_COLUMNS - 2))}`;
  return line(name, [formatQuantity(row.a), formatQuantity(row.b), formatChange(row)]);
}

function line(name: string, figures: string[]): string {
  return (
    name.padEnd(NAME_COLUMNS) + figures.map((figure) => figure.padStart(FIGURE_COLUMNS)).join('')
  ).trimEnd();
}
