import { CLIENT_NAMES, type ClientId } from '../../core/model/clients';
import { formatShare, formatTokens } from '../../core/wording/quantities';
import { plainText } from '../../core/basics/plain-text';
import { BUDGET_CAVEAT, costWords } from '../../core/wording/prompts';
import type { BudgetEntry, PromptBudget } from '../../core/views/prompts';
import type { CallView } from '../../core/views/call';
import type { PromptProfile } from '../../core/report/prompts/prompt-profile';
import { colors } from '../colors';
import { heading, PAINTS, showPath, wrap } from '../terminal';

const MOST_ROWS = 20;

export function promptBudgetLines(
  { analysis: { trace }, budget, findings }: PromptProfile,
  call: CallView,
  clients: ClientId[],
): string[] {
  const { tokens, basis, model, rates, client } = budget;
  const fill = call.windowTokens
    ? `${formatShare(tokens / call.windowTokens)} of ${formatTokens(call.windowTokens)}`
    : 'window unknown';
  const blocks = call.layers.flatMap(({ largest }) => largest).map((block) => ({ ...block, note: '' }));
  const others = clients.filter((id) => id !== client).map((id) => `${CLIENT_NAMES[id]} (--client ${id})`);
  const table = (title: string, entries: BudgetEntry[]): string[] =>
    entries.length > 0 ? [...heading(title), ...rowsOf(entries, budget)] : [];
  return [
    colors.bold(plainText(`${trace.format.name} · ${trace.title} · ${model}`)),
    `${formatTokens(tokens, basis)} tokens ${basis}, ${fill}. ${costWords(tokens, rates)}`,
    ...wrap(budget.cacheNote, ''),
    ...table('ALWAYS LOADED, IN ORDER', budget.always),
    ...table('LARGEST BLOCKS', blocks.sort((a, b) => b.tokens - a.tokens).slice(0, 5)),
    ...table(client ? 'ON DEMAND' : 'ADDED LATER', budget.onDemand),
    ...table(client ? 'NOT LOADED' : 'OTHER PROMPTS', budget.notLoaded),
    ...findingLines(findings),
    '',
    ...wrap(
      `${client ? BUDGET_CAVEAT : ''} ${others.length > 0 ? `This folder also has files for ${others.join(', ')}.` : ''}`.trim(),
      '',
    ).map(colors.dim),
  ];
}

function findingLines(findings: PromptProfile['findings']): string[] {
  if (findings.length === 0) return [];
  const rows = findings
    .slice(0, MOST_ROWS)
    .map(
      ({ severity, title, file, line }) =>
        `  ${PAINTS[severity](severity)}  ${plainText(title)}  ${colors.dim(plainText(`${showPath(file)}:${line}`))}`,
    );
  return [...heading('FINDINGS · `ctxprof lint` has the remedies'), ...rows];
}

function rowsOf(entries: BudgetEntry[], { basis }: PromptBudget): string[] {
  const rows = entries.slice(0, MOST_ROWS).map(({ tokens, label, note }) => {
    const size = tokens === null ? 'unknown' : formatTokens(tokens, basis);
    return `  ${size.padStart(7)}  ${plainText(label)}  ${colors.dim(plainText(note))}`
      .replaceAll('\n', ' ')
      .trimEnd();
  });
  return entries.length > MOST_ROWS
    ? [...rows, colors.dim(`           and ${entries.length - MOST_ROWS} more (see --json)`)]
    : rows;
}
