import type { Command } from 'commander';
import { LAYERS, type Layer } from '../core/model/layers';
import type { LimitResult } from '../core/views/report';
import { colors } from './colors';
import { collecting, invalid, parseShare, parseTokens, parseUsd } from './amounts';
import { CHECK_FAILED_STATUS } from './exit-status';

export function addLimitOptions(command: Command): void {
  command
    .option('--max-peak <tokens>', 'fail if any window is larger', parseTokens)
    .option(
      '--max-share <layer=share>',
      'fail if a layer takes more of the peak window',
      collecting(parseLayerShare),
    )
    .option('--min-hit-rate <share>', 'fail if less of the input was read from cache', parseShare)
    .option('--max-cost <dollars>', 'fail if the run cost more', parseUsd);
}

function parseLayerShare(text: string): [Layer, number] {
  const [name = '', share = ''] = text.split('=');
  const layer = LAYERS.find((known) => known.toLowerCase() === name.toLowerCase().replace(/[ _-]/g, ''));
  return [layer ?? invalid(`The layers are ${LAYERS.join(', ')}.`), parseShare(share)];
}

/** On standard error, so that a CI log shows it whatever becomes of the report. */
export function reportLimits(results: LimitResult[]): void {
  for (const { isMet, message } of results) {
    process.stderr.write(`${isMet ? colors.green('Limit met') : colors.red('Limit failed')}: ${message}\n`);
    if (!isMet) process.exitCode = CHECK_FAILED_STATUS;
  }
}
