import { plainText } from '../../core/basics/plain-text';
import { sum } from '../../core/basics/sums';
import type { BudgetChange, SourceChange } from '../../core/report/prompts/budget-change';
import type { PromptProfile } from '../../core/report/prompts/prompt-profile';
import { formatChange } from '../../core/wording/prompts';
import { formatTokens } from '../../core/wording/quantities';

/** Markdown, for a comment on a pull request. */
export function budgetChangeLines(
  { analysis: { trace }, budget }: PromptProfile,
  change: BudgetChange,
): string[] {
  const { basis, model, always } = budget;
  const row = ({ label, beforeTokens, afterTokens }: SourceChange): string =>
    `| ${label} | ${formatTokens(beforeTokens, basis)} | ${formatTokens(afterTokens, basis)} | ${formatChange(afterTokens - beforeTokens, basis)} |`;
  const changed = change.sources.filter((own) => own.beforeTokens !== own.afterTokens);
  const others = change.sources.slice(changed.length);
  const otherTokens = sum(others.map(({ afterTokens }) => afterTokens));
  const unknown = always.filter(({ tokens }) => tokens === null).map(({ label }) => codeSpan(label));
  return [
    `**${trace.format.name}: ${formatChange(change.afterTokens - change.beforeTokens, basis)} tokens** in ${codeSpan(trace.title ?? '')}`,
    '',
    `| Source | ${codeSpan(change.ref)} | Now | Change |`,
    '| :-- | --: | --: | --: |',
    ...changed.map((own) => row({ ...own, label: codeSpan(own.label) })),
    ...(others.length > 0
      ? [row({ label: `${others.length} unchanged`, beforeTokens: otherTokens, afterTokens: otherTokens })]
      : []),
    row({ ...change, label: budget.isLowerBound ? '**Total of the known**' : '**Total**' }),
    '',
    `Tokens ${basis} for ${codeSpan(model)}.${unknown.length > 0 ? ` Of unknown size: ${unknown.join(', ')}.` : ''}`,
  ];
}

/** A name from the repository stays text, and within its cell. */
function codeSpan(text: string): string {
  return `\`${plainText(text)
    .replace(/[`\n\\]/g, ' ')
    .replaceAll('|', '\\|')}\``;
}
