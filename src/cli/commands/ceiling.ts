import { Option, type Command } from 'commander';
import type { Ceiling, FillScale } from '../../core/views/ceiling';
import { CEILING_CAVEAT, rateWords } from '../../core/wording/ceiling';
import { plural } from '../../core/wording/quantities';
import { InputError } from '../../core/basics/input-error';
import { CeilingScan, MOST_CEILING_RUNS } from '../../engine/runs/ceiling-scan';
import { RunFinder } from '../../engine/runs/run-finder';
import { loadSettings } from '../../engine/settings/settings-file';
import { colors } from '../colors';
import { noRunMessage, runQueryHere } from '../newest-run';
import { printJson, printLines, wrap } from '../terminal';
import { tracePath } from '../load';

export function addCeilingCommand(program: Command): void {
  program
    .command('ceiling')
    .description('count errors and loops at each level of window fill, across runs')
    .argument('[path...]', `traces (default: this folder's newest ${MOST_CEILING_RUNS} agent runs)`)
    .addOption(
      new Option('--by <scale>', 'fill as a share of the window, or in tokens')
        .choices(['share', 'tokens'])
        .default('share'),
    )
    .option('--json', 'print both scales as JSON')
    .action(runCeiling);
}

async function runCeiling(paths: string[], options: { by: FillScale; json?: boolean }): Promise<void> {
  const files = paths.length > 0 ? paths.map(tracePath) : await runsHere();
  const report = await new CeilingScan().scan(files, await loadSettings(process.cwd()));
  if (report.tokens.runs === 0 && report.skipped.length === new Set(files).size)
    throw new InputError(report.skipped.join('\n'));
  if (options.json) return printJson({ schemaVersion: 1, ...report });
  const unplacedRuns = report.tokens.runs - report[options.by].runs;
  const notes = [
    ...(unplacedRuns > 0
      ? [`Left out: ${plural(unplacedRuns, 'run')} with a window of unknown size. Try --by tokens.`]
      : []),
    ...report.skipped.map((reason) => `Left out: ${reason}`),
    CEILING_CAVEAT,
  ];
  printLines([
    ...ceilingLines(report[options.by]),
    '',
    ...notes.flatMap((note) => wrap(note, '')).map(colors.dim),
  ]);
}

async function runsHere(): Promise<string[]> {
  const query = await runQueryHere(MOST_CEILING_RUNS);
  const { runs } = await new RunFinder().list(query);
  if (runs.length === 0) throw new InputError(`${noRunMessage(query)} Name trace files instead.`);
  return runs.map(({ file }) => file);
}

function ceilingLines({ verdict, runs, levels }: Ceiling): string[] {
  const row = (label: string, cells: string[], note = ''): string =>
    `  ${label.padEnd(14)}${cells.map((cell) => cell.padStart(12)).join('')}  ${note}`.trimEnd();
  return [
    ...wrap(verdict, '').map(colors.bold),
    '',
    row('Fill', [`Runs of ${runs}`, 'Tool calls', 'Errors', 'Loops']),
    ...levels.map((level) =>
      row(
        level.label,
        [
          String(level.runs),
          String(level.toolCalls),
          rateWords(level.errors, level),
          rateWords(level.loops, level),
        ],
        level.hasEnoughData ? '' : 'too little data',
      ),
    ),
  ];
}
