import { followsCompaction } from '../analysis/instructions/compaction-loss';
import type { Analysis } from '../analysis/facts';
import { formatCost, formatShare, formatTokens } from '../wording/quantities';
import { fileNameOf } from '../basics/file-name';
import type { Layer } from '../model/layers';
import type { RunSummary, Spend, ToolSpend } from '../views/summary';
import { sum, sumUsd, tokensIn } from '../basics/sums';
import { spendOf } from './spend';

const MOST_TOOLS = 200;

const LAYER_PHRASES: Record<Layer, string> = {
  unrecorded: 'what the trace does not record, such as the system prompt, the tools or earlier history',
  tools: 'tool definitions',
  system: 'the system prompt and reminders',
  memory: 'instruction files and skills',
  summary: 'summaries of earlier history',
  user: "the user's messages",
  assistant: 'earlier replies and tool calls, sent again',
  thinking: 'earlier reasoning, sent again',
  retrieved: 'file reads and search results',
  toolResults: 'tool output',
};

export function summarize(analysis: Analysis): RunSummary {
  const calls = analysis.threads.flatMap((thread) => thread.calls);
  const breaks = calls.flatMap(({ cacheBreak }) => cacheBreak ?? []);
  const spend = spendOf(calls);
  return {
    title: titleOf(analysis),
    formatName: analysis.trace.format.name,
    runs: analysis.trace.runs,
    models: [...new Set(calls.map(({ call }) => call.model))].filter(Boolean),
    verdict: verdictOf(spend),
    ...spend,
    tools: toolSpends(analysis),
    breaks: {
      count: breaks.length,
      lostTokens: sum(breaks.map(({ lostTokens }) => lostTokens)),
      extraCostUsd: sumUsd(breaks.map(({ extraCostUsd }) => extraCostUsd)),
    },
    compactionCount: calls.filter(followsCompaction).length,
  };
}

export function titleOf({ trace, threads }: Analysis): string {
  const firstPrompt = threads[0]?.carried.find(({ block }) => block.kind === 'prompt')?.block.label;
  return trace.title ?? firstPrompt ?? fileNameOf(trace.file);
}

function verdictOf({ totals, layers, outputCostUsd }: Spend): string {
  const { costUsd, inputTokens, basis } = totals;
  const [largest] = layers;
  if (!largest) return 'This run sent nothing that can be sized.';
  if (!costUsd || largest.costUsd === null) {
    const share = formatShare(largest.tokens / tokensIn(layers));
    return `Of this run's ${formatTokens(inputTokens, basis)} input tokens, the largest part (≈${share}) is ${LAYER_PHRASES[largest.layer]}.`;
  }
  const isOutput = (outputCostUsd ?? 0) > largest.costUsd;
  const share = formatShare(Math.max(outputCostUsd ?? 0, largest.costUsd) / costUsd);
  const bound = totals.isLowerBound ? ' Its output was logged only in part.' : '';
  const phrase = isOutput ? "the model's output" : LAYER_PHRASES[largest.layer];
  return `This run cost ${formatCost(totals)}, and the largest part (≈${share}) went to ${phrase}.${bound}`;
}

function toolSpends({ threads, totals }: Analysis): ToolSpend[] {
  const tools = new Map<string, ToolSpend>();
  const seen = new Set<number>();
  for (const { block, tokens, costUsd } of threads.flatMap(({ carried }) => carried)) {
    const { toolName: name, kind, layer, id } = block;
    if (!name || kind === 'toolDefinition') continue;
    const tool = tools.get(name) ?? { name, calls: 0, resultTokens: 0, costUsd: null };
    tools.set(name, tool);
    if (totals.costUsd !== null) tool.costUsd = (tool.costUsd ?? 0) + costUsd;
    if (seen.has(id)) continue;
    seen.add(id);
    if (layer === 'assistant') tool.calls++;
    else tool.resultTokens += tokens;
  }
  return [...tools.values()]
    .sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.resultTokens - a.resultTokens)
    .slice(0, MOST_TOOLS);
}
