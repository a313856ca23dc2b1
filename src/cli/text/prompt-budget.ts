import { CLIENT_NAMES, type ClientId } from '../../core/model/clients';
import { formatQuantity, formatTokens } from '../../core/wording/quantities';
import { clientShareWords, costWords, unknownPartWords } from '../../core/wording/prompts';
import type { BudgetEntry } from '../../core/views/prompts';
import { quantity } from '../../core/model/quantity';
import type { Basis } from '../../core/model/tokens';
import type { CallView } from '../../core/views/call';
import type { PromptProfile } from '../../core/report/prompts/prompt-profile';
import { colors } from '../colors';
import { boldLines, dimLines, fit, heading, PAINTS, screenColumns, showPath, wrap } from '../terminal';

const MOST_ROWS = 20;
const LEAD_COLUMNS = 7;

export function promptBudgetLines(
  { analysis: { trace }, budget, findings }: PromptProfile,
  call: CallView,
  clients: ClientId[],
): string[] {
  const { tokens, basis, model, rates, client, isLowerBound } = budget;
  const size = formatQuantity(quantity('tokens', tokens, basis, isLowerBound));
  const fill = call.windowTokens
    ? `${formatQuantity(quantity('share', tokens / call.windowTokens, 'counted', isLowerBound))} of ${formatTokens(call.windowTokens)}`
    : 'window unknown';
  const blocks = call.layers.flatMap(({ largest }) => largest).map((block) => ({ ...block, note: '' }));
  const others = clients.filter((id) => id !== client).map((id) => `${CLIENT_NAMES[id]} (--client ${id})`);
  const table = (title: string, entries: BudgetEntry[], ownBasis = basis): string[] =>
    entries.length > 0 ? [...heading(title), ...rowsOf(entries, ownBasis)] : [];
  return [
    ...boldLines(`${trace.format.name} · ${trace.title} · ${model}`),
    ...wrap(`${size} tokens ${basis}, ${fill}. ${costWords(tokens, rates, isLowerBound)}`),
    ...wrap(`${unknownPartWords(budget)} ${budget.cacheNote}`.trim()),
    ...table('ALWAYS LOADED, IN ORDER', budget.always),
    ...table('LARGEST SECTIONS', budget.largestSections, 'estimated'),
    ...table('LARGEST BLOCKS', client ? [] : blocks.sort((a, b) => b.tokens - a.tokens).slice(0, 5)),
    ...table(client ? 'ON DEMAND' : 'ADDED LATER', budget.onDemand),
    ...table(client ? 'NOT LOADED' : 'OTHER PROMPTS', budget.notLoaded),
    ...findingLines(findings),
    '',
    ...dimLines(
      `${clientShareWords(budget)} ${others.length > 0 ? `This folder also has files for ${others.join(', ')}.` : ''}`.trim(),
    ),
  ];
}

function findingLines(findings: PromptProfile['findings']): string[] {
  if (findings.length === 0) return [];
  const rows = findings
    .slice(0, MOST_ROWS)
    .flatMap(({ severity, title, file, line }) =>
      rowLines(PAINTS[severity](severity.padEnd(LEAD_COLUMNS)), title, `${showPath(file)}:${line}`),
    );
  return [...heading('FINDINGS · `ctxprof lint` has the remedies'), ...rows];
}

function rowsOf(entries: BudgetEntry[], basis: Basis): string[] {
  const rows = entries.slice(0, MOST_ROWS).flatMap(({ tokens, label, note }) => {
    const size = tokens === null ? 'unknown' : formatTokens(tokens, basis);
    return rowLines(size.padStart(LEAD_COLUMNS), label, note);
  });
  return entries.length > MOST_ROWS
    ? [...rows, colors.dim(`           and ${entries.length - MOST_ROWS} more (see --json)`)]
    : rows;
}

/** A note that does not fit beside its label goes under it. */
function rowLines(lead: string, label: string, note: string): string[] {
  const indent = ' '.repeat(LEAD_COLUMNS + 4);
  const shown = fit(label, indent.length);
  const row = `  ${lead}  ${shown}`;
  if (!note) return [row];
  return indent.length + shown.length + 2 + note.length <= screenColumns()
    ? [`${row}  ${colors.dim(fit(note, 0))}`]
    : [row, ...dimLines(note, indent)];
}
