import { preview } from '../../core/wording/quantities';
import type { InstructionView } from '../../core/views/inspector';
import { plainText } from '../../core/basics/plain-text';
import { colors } from '../colors';
import { columns, heading } from '../terminal';

const MOST_RULES = 8;
const FATE_COLUMNS = 34;

/** What became of the person's rules that were given before a compaction, lost ones first. */
export function compactedRuleLines(instructions: InstructionView[]): string[] {
  const rows = instructions
    .filter(({ kind, isFromFile }) => kind === 'constraint' && !isFromFile)
    .sort((a, b) => Number(b.standing.place === 'gone') - Number(a.standing.place === 'gone'))
    .flatMap((rule) => {
      const fate = fateOf(rule);
      const quote = plainText(preview(rule.quote, columns() - FATE_COLUMNS - 6));
      return fate ? `  ${fate.padEnd(FATE_COLUMNS)}“${quote}”` : [];
    });
  if (rows.length === 0) return [];
  const more = rows.length > MOST_RULES ? [`  and ${rows.length - MOST_RULES} more`] : [];
  return [
    ...heading('YOUR RULES, AFTER COMPACTION'),
    ...rows.slice(0, MOST_RULES),
    ...more,
    colors.dim('  Judged by shared words. `ctxprof window <trace> --text` prints the summary.'),
  ];
}

function fateOf({ standing, summarisedAtCall }: InstructionView): string | undefined {
  if (summarisedAtCall !== null) return `Kept in the summary at call ${summarisedAtCall + 1}`;
  if (!('leftAtCall' in standing) || !standing.isByCompaction) return undefined;
  return `${standing.place === 'gone' ? 'Lost' : 'Summary unreadable'} at call ${standing.leftAtCall + 1}`;
}
