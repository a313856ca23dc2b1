import type { Command } from 'commander';
import { LAYERS, type Layer } from '../core/model/layers';
import type { LimitResult } from '../core/views/report';
import { colors } from './colors';
import { collecting, invalid, parseShare, parseTokens, parseUsd } from './amounts';
import { CHECK_FAILED_STATUS } from './exit-status';
import type { Analysis } from '../core/analysis/facts';
import { plainText } from '../core/basics/plain-text';
import { checkLimits, type Limits } from '../core/report/limits';
import { contextOf } from '../core/analysis/analyze';
import { laterRuns } from '../engine/read/open-trace';
import { checkMemory } from './memory';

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
  let worst = inRun(analysis, first);
  if (worst.some(({ isMet }) => !isMet)) return worst;
  for await (const later of laterRuns(file, contextOf(analysis.settings), { onProgress: checkMemory })) {
    const results = inRun(later.analysis, checkLimits(later.analysis, limits));
    worst = results.map((result, index) => worseOf(worst[index] ?? result, result));
    if (worst.some(({ isMet }) => !isMet)) break;
  }
  return worst;
}

function inRun({ trace: { runs } }: Analysis, results: LimitResult[]): LimitResult[] {
  const { shown: run = 1, titles = [] } = runs ?? {};
  return results.map((result) => ({
    ...result,
    run,
    message: `Run ${run} of ${titles.length}: ${result.message}`,
  }));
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
