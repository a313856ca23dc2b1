import type { Command } from 'commander';
import { LAYERS, type Layer } from '../core/model/layers';
import type { LimitResult } from '../core/views/report';
import { colors } from './colors';
import { collecting, invalid, parseShare, parseTokens, parseUsd } from './amounts';
import { CHECK_FAILED_STATUS } from './exit-status';
import type { Analysis } from '../core/analysis/facts';
import { plainText } from '../core/basics/plain-text';
import { checkLimits, type Limits } from '../core/report/limits';
import { loadProfile } from './load';

export function addLimitOptions(command: Command): void {
  command
    .option('--max-peak <tokens>', 'fail if any window is larger', parseTokens)
    .option(
      '--max-share <layer=share>',
      'fail if a layer takes more of the peak window',
      collecting(parseLayerShare),
    )
    .option('--min-hit-rate <share>', 'fail if less of the input was read from cache', parseShare)
    .option('--max-cost <dollars>', 'fail if the run cost more', parseUsd)
    .option('--no-broken-rules', 'fail if an action broke a rule');
}

function parseLayerShare(text: string): [Layer, number] {
  const [name = '', share = ''] = text.split('=');
  const layer = LAYERS.find((known) => known.toLowerCase() === name.toLowerCase().replace(/[ _-]/g, ''));
  return [layer ?? invalid(`The layers are ${LAYERS.join(', ')}.`), parseShare(share)];
}

/** Unless one run was chosen, a limit holds for every run of the file. Each is read in turn, until one fails. */
export async function checkRuns(
  analysis: Analysis,
  limits: Limits & { run?: number },
): Promise<LimitResult[]> {
  const { file, runs } = analysis.trace;
  const first = checkLimits(analysis, limits);
  if (!runs || limits.run !== undefined || first.length === 0) return first;
  const runCount = runs.titles.length;
  const inRun = (run: number, results: LimitResult[]): LimitResult[] =>
    results.map((result) => ({ ...result, run, message: `Run ${run} of ${runCount}: ${result.message}` }));
  let worst = inRun(1, first);
  for (let run = 2; run <= runCount && worst.every(({ isMet }) => isMet); run++) {
    const results = inRun(run, checkLimits((await loadProfile(file, run)).analysis, limits));
    worst = results.map((result, index) => worseOf(worst[index] ?? result, result));
  }
  return worst;
}

function worseOf(met: LimitResult, next: LimitResult): LimitResult {
  const roomOf = ({ limit, value }: LimitResult): number => Math.abs(limit - (value ?? limit));
  return !next.isMet || roomOf(next) < roomOf(met) ? next : met;
}

/** On standard error, so that a CI log shows it whatever becomes of the report. */
export function reportLimits(results: LimitResult[]): void {
  for (const { isMet, message } of results) {
    process.stderr.write(
      `${isMet ? colors.green('Limit met') : colors.red('Limit failed')}: ${plainText(message)}\n`,
    );
    if (!isMet) process.exitCode = CHECK_FAILED_STATUS;
  }
}
