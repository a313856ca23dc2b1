import { plainText } from '../../core/basics/plain-text';
import {
  contextManagementOf,
  isEmptyPolicy,
  REPLAY_CAVEAT,
  type Policy,
  type ReplayView,
  type Suggestion,
} from '../../core/views/replay';
import { comparisonRows, leftOutOfBlock, suggestionWords } from '../../core/wording/replay';
import { largestOf } from '../../core/basics/sums';
import { colors } from '../colors';
import { columns, heading, wrap } from '../terminal';
import { sparkline } from './sparkline';

const NAME_COLUMNS = 14;

export function replayLines(policy: Policy, view: ReplayView, suggestion: Suggestion | undefined): string[] {
  const verdict =
    isEmptyPolicy(policy) && !suggestion
      ? 'No policy was given, so the run is replayed as it was. See --help for the policies.'
      : view.verdict;
  const rows = [{ name: '', real: 'Real', replayed: 'Replayed', change: '' }, ...comparisonRows(view)];
  const block = contextManagementOf(policy);
  const leftOut = leftOutOfBlock(policy);
  return [
    ...(suggestion ? wrap(suggestionWords(suggestion), '') : []),
    ...wrap(verdict, '').map(colors.bold),
    '',
    ...rows.map(({ name, real, replayed, change }) =>
      `  ${name.padEnd(NAME_COLUMNS)}${real.padStart(10)}${replayed.padStart(11)}${change.padStart(8)}`.trimEnd(),
    ),
    ...windowLines(view),
    ...(block
      ? [...heading('FOR THE REQUEST'), plainText(JSON.stringify({ context_management: block }, null, 2))]
      : []),
    ...(leftOut ? ['', ...wrap(leftOut, '')] : []),
    '',
    ...wrap(`${REPLAY_CAVEAT} ≈ marks an estimate.`, '').map(colors.dim),
  ];
}

function windowLines({ real, replayed }: ReplayView): string[] {
  if (real.inputTokens.length < 2) return [];
  const peakTokens = largestOf(real.inputTokens.concat(replayed.inputTokens));
  const line = (name: string, tokens: number[]): string =>
    `  ${name.padEnd(NAME_COLUMNS)}${sparkline(tokens, columns() - NAME_COLUMNS - 4, peakTokens)}`;
  return [
    ...heading('WINDOW, CALL BY CALL'),
    line('Real', real.inputTokens),
    line('Replayed', replayed.inputTokens),
  ];
}
