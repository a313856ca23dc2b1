import { plainText } from '../../core/basics/plain-text';
import type { Advice } from '../../core/model/advice';
import { REPLAY_CAVEAT, type Saving } from '../../core/views/replay';
import type { ShownTotals } from '../../core/views/report';
import { commandOf, optionsOf } from '../../core/wording/adjustments';
import { leverWords, savingWords } from '../../core/wording/best-changes';
import { colors } from '../colors';
import { dimLines, heading, wrap } from '../terminal';

const MOST_CHANGES = 3;
const INDENT = '    ';

export function savingLines(
  savings: Saving[],
  { totals }: { totals: ShownTotals },
  title = 'WHAT TO CHANGE · each by itself',
): string[] {
  const shown = savings.slice(0, MOST_CHANGES);
  if (shown.length === 0) return [];
  return [
    ...heading(title),
    ...shown.flatMap((saving) => [
      ...wrap(`${saving.title}: saves ${savingWords(saving, totals)}`, '  '),
      ...adviceLines(saving),
      ...(saving.policy && !saving.apply
        ? [colors.dim(`${INDENT}ctxprof simulate <trace> ${optionsOf(saving.policy)}`)]
        : []),
    ]),
    ...(shown.some(({ policy }) => policy) ? dimLines(REPLAY_CAVEAT, '  ') : []),
  ];
}

export function adviceLines(advice: Advice): string[] {
  return [...wrap(`${leverWords(advice)}. ${advice.remedy}`, INDENT), ...commandLines(advice)];
}

/** On one line however long it is, so that it can be copied. */
export function commandLines({ apply }: Partial<Advice>): string[] {
  return apply ? [colors.cyan(plainText(INDENT + commandOf(apply)))] : [];
}
