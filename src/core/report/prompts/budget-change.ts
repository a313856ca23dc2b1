import { tokensIn } from '../../basics/sums';
import type { BudgetSource } from '../../views/prompts';

export interface SourceChange {
  label: string;
  beforeTokens: number;
  afterTokens: number;
}

export interface BudgetChange extends Omit<SourceChange, 'label'> {
  ref: string;
  /** The largest change first. A source that is absent on one side has 0 tokens there. */
  sources: SourceChange[];
}

export function budgetChangeOf(ref: string, before: BudgetSource[], after: BudgetSource[]): BudgetChange {
  const [earlier, later] = [before, after].map(
    (own) => new Map(own.map(({ label, tokens }) => [label, tokens])),
  );
  const sources = [...new Set([...after, ...before].map(({ label }) => label))].map((label) => ({
    label,
    beforeTokens: earlier?.get(label) ?? 0,
    afterTokens: later?.get(label) ?? 0,
  }));
  const sizeOf = (own: SourceChange): number => Math.abs(own.afterTokens - own.beforeTokens);
  return {
    ref,
    beforeTokens: tokensIn(before),
    afterTokens: tokensIn(after),
    sources: sources.sort((a, b) => sizeOf(b) - sizeOf(a)),
  };
}
