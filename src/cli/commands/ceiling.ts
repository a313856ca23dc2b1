import { Option, type Command } from 'commander';
import type { Ceiling, FillScale } from '../../core/views/ceiling';
import { CEILING_CAVEAT, rateWords } from '../../core/wording/ceiling';
import { plural } from '../../core/wording/quantities';
import { addRunOptions, scanRuns, type RunOptions } from '../scan-runs';
import { boldLines, dimLines, printJson, printLines } from '../terminal';

export function addCeilingCommand(program: Command): void {
  const command = program
    .command('ceiling')
    .description('count errors and loops at each level of window fill, across runs')
    .addOption(
      new Option('--by <scale>', 'fill as a share of the window, or in tokens')
        .choices(['share', 'tokens'])
        .default('share'),
    )
    .option('--json', 'print both scales as JSON');
  addRunOptions(command).action(runCeiling);
}

async function runCeiling(
  paths: string[],
  options: RunOptions & { by: FillScale; json?: boolean },
): Promise<void> {
  const { ceilingReportOf } = await import('../../engine/profile/ceiling-report');
  const report = ceilingReportOf(await scanRuns(paths, options));
  if (options.json) return printJson({ schemaVersion: 1, ...report });
  const unplacedRuns = report.tokens.runs - report[options.by].runs;
  const notes = [
    ...(unplacedRuns > 0
      ? [`Left out: ${plural(unplacedRuns, 'run')} with a window of unknown size. Try --by tokens.`]
      : []),
    ...report.skipped.map((reason) => `Left out: ${reason}`),
    CEILING_CAVEAT,
  ];
  printLines([...ceilingLines(report[options.by]), '', ...dimLines(notes)]);
}

function ceilingLines({ verdict, runs, levels }: Ceiling): string[] {
  const row = (label: string, cells: string[], note = ''): string =>
    `  ${label.padEnd(14)}${cells.map((cell) => cell.padStart(12)).join('')}  ${note}`.trimEnd();
  return [
    ...boldLines(verdict),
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
