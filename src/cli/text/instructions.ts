import { plural, preview, quote } from '../../core/wording/quantities';
import type { BreachView, InstructionView, StandingInstruction } from '../../core/views/instructions';
import * as words from '../../core/wording/instructions';
import { plainText } from '../../core/basics/plain-text';
import { colors } from '../colors';
import { columns, dimLines, heading, showPath, wrap } from '../terminal';

const MOST_RULES = 8;
const FATE_COLUMNS = 34;
const MOST_BREACHES = 5;
const QUOTE_CHARS = 300;

/** What became of the person's rules that were given before a compaction, lost ones first. */
export function compactedRuleLines(instructions: StandingInstruction[]): string[] {
  const rows = instructions
    .filter(
      ({ kind, origin, ended }) =>
        kind === 'rule' && (origin === 'message' || origin === 'tracked') && !ended,
    )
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
    ...dimLines('Judged by shared words. `ctxprof window <trace> --text` prints the summary.', '  '),
  ];
}

function fateOf({ standing, summarisedAtCall }: StandingInstruction): string | undefined {
  if (summarisedAtCall !== null) return `Kept in the summary at call ${summarisedAtCall + 1}`;
  if (!('leftAtCall' in standing) || !standing.isByCompaction) return undefined;
  return `${standing.place === 'gone' ? 'Lost' : 'Summary unreadable'} at call ${standing.leftAtCall + 1}`;
}

/** Broken rules come first. Without `showsAll`, what says little is only counted. */
export function instructionLines(all: StandingInstruction[], showsAll: boolean): string[] {
  if (all.length === 0) return ['No task or rule was found. To follow any text, give it with --rule.'];
  const isMinor = ({ kind, origin, verdict, ended }: InstructionView): boolean =>
    kind === 'task'
      ? ended !== null || origin === 'brief'
      : verdict === 'unchecked' && origin !== 'message' && origin !== 'tracked';
  const shown = all.filter((each) => showsAll || !isMinor(each));
  const rules = (verdict: string): StandingInstruction[] =>
    shown.filter((each) => each.kind === 'rule' && each.verdict === verdict);
  const sections: [string, StandingInstruction[]][] = [
    ['BROKEN', rules('broken')],
    ['TASK', shown.filter(({ kind }) => kind === 'task')],
    ['KEPT', rules('kept')],
    ['UNCHECKED', rules('unchecked')],
  ];
  const hidden = all.length - shown.length;
  const notes = [
    ...(hidden > 0
      ? [
          `--all lists ${plural(hidden, 'more instruction')}: earlier tasks, briefs, and rules of files that cannot be checked.`,
        ]
      : []),
    words.VERDICT_MEANINGS,
    words.DISTANCE_CAVEAT,
  ];
  return [
    ...sections.flatMap(([title, items]) =>
      items.length > 0 ? [...heading(title), ...items.flatMap((item) => itemLines(item))] : [],
    ),
    '',
    ...dimLines(notes),
  ];
}

function itemLines(item: StandingInstruction): string[] {
  const { breaches, blockId } = item;
  const given = blockId === null ? 'not in the trace' : `at ${showPath(item.file)}:${item.line}`;
  const facts = [
    `${words.originWords(item)}${item.heading && `, under ${quote(item.heading)}`}, ${given}.`,
    words.saidAgainWords(item),
    words.endWords(item) || words.standingWords(item.standing, 'Now'),
  ];
  return [
    ...wrap(quote(item.quote, QUOTE_CHARS), '  '),
    ...dimLines(facts.filter(Boolean).join(' '), '    '),
    ...breaches.slice(0, MOST_BREACHES).flatMap(breachLines),
    ...(breaches.length > MOST_BREACHES
      ? [`    and ${plural(breaches.length - MOST_BREACHES, 'more action')}`]
      : []),
  ];
}

function breachLines(breach: BreachView): string[] {
  const { action, at, file, line } = breach;
  return [
    `    ${colors.red('✗')} ${plainText(preview(action, columns() - 6))}`,
    ...wrap(`Call ${at.call + 1}, ${showPath(file)}:${line}. ${words.breachWords(breach)}`, '      '),
  ];
}
