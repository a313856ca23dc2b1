import { plainText } from '../../core/basics/plain-text';
import {
  isEmptyPolicy,
  REPLAY_CAVEAT,
  type Policy,
  type ReplayView,
  type Suggestion,
} from '../../core/views/replay';
import { comparisonRows, leftOutOfRequest, suggestionWords } from '../../core/wording/replay';
import { largestOf } from '../../core/basics/sums';
import { boldLines, columns, dimLines, heading, wrap } from '../terminal';
import { sparkline } from './sparkline';
import { adviceLines } from './savings';

const NAME_COLUMNS = 14;

export function replayLines(policy: Policy, view: ReplayView, suggestion: Suggestion | undefined): string[] {
  const verdict =
    isEmptyPolicy(policy) && !suggestion
      ? 'No policy was given, so the run is replayed as it was. See --help for the policies.'
      : view.verdict;
  const rows = [{ name: '', real: 'Real', replayed: 'Replayed', change: '' }, ...comparisonRows(view)];
  const { advice, request } = view;
  const leftOut = leftOutOfRequest(policy, view);
  return [
    ...(suggestion ? wrap(suggestionWords(suggestion)) : []),
    ...boldLines(verdict),
    '',
    ...rows.map(({ name, real, replayed, change }) =>
      `  ${name.padEnd(NAME_COLUMNS)}${real.padStart(10)}${replayed.padStart(11)}${change.padStart(8)}`.trimEnd(),
    ),
    ...windowLines(view),
    ...(advice ? [...heading('HOW TO MAKE THIS CHANGE'), ...adviceLines(advice)] : []),
    ...(request ? [...heading('FOR THE REQUEST'), plainText(JSON.stringify(request, null, 2))] : []),
    ...(leftOut ? ['', ...wrap(leftOut)] : []),
    '',
    ...dimLines(`${REPLAY_CAVEAT} ≈ marks an estimate.`),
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
