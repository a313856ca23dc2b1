import type { Analysis } from '../analysis/facts';
import { remember } from '../basics/remember';
import type { Block } from '../model/block';
import type { Effect } from '../model/tool-fact';
import { effectOf } from '../shell/reading';
import type { RunSummary, ToolSpend } from '../views/summary';
import { inputCostIn } from './spend';

/** Keeps the answer small for a run with very many tools. A guess at more than anyone reads. */
const MOST_TOOLS = 200;

/** What a run's tools added to its windows: by their names, and by what their calls did. */
export function toolSpends(analysis: Analysis): Pick<RunSummary, 'tools' | 'effects'> {
  const effects = new Map<string | undefined, Effect>();
  for (const { tool, toolCallId } of analysis.trace.blocks)
    if (tool && toolCallId !== undefined) effects.set(toolCallId, effectOf(tool, analysis.parsedLines));
  const effectIn = ({ tool, toolCallId }: Block): Effect =>
    tool ? effectOf(tool, analysis.parsedLines) : (effects.get(toolCallId) ?? 'other');
  return {
    tools: spendsBy(analysis, ({ toolName = '' }) => toolName).slice(0, MOST_TOOLS),
    effects: spendsBy(analysis, effectIn),
  };
}

function spendsBy({ threads, totals }: Analysis, nameOf: (block: Block) => string): ToolSpend[] {
  const spends = new Map<string, Omit<ToolSpend, 'cost'> & { usd: number }>();
  const seen = new Set<Block>();
  for (const { block, tokens, costUsd } of threads.flatMap(({ carried }) => carried)) {
    if (!block.toolName || block.kind === 'toolDefinition') continue;
    const name = nameOf(block);
    const spend = remember(spends, name, () => ({ name, calls: 0, resultTokens: 0, usd: 0 }));
    spend.usd += costUsd;
    if (seen.has(block)) continue;
    seen.add(block);
    if (block.layer === 'assistant') spend.calls++;
    else spend.resultTokens += tokens;
  }
  return [...spends.values()]
    .sort((a, b) => b.usd - a.usd || b.resultTokens - a.resultTokens)
    .map(({ usd, ...spend }) => ({ ...spend, cost: inputCostIn(totals, usd) }));
}
