import { agentOf } from '../../agents';
import { remember } from '../../basics/remember';
import type { BreakCause } from '../../model/cache';
import { LAYERS, type Layer } from '../../model/layers';
import type { Basis } from '../../model/tokens';
import { publicModelId } from '../../providers/listings';
import { UNDATED } from '../../views/profile';
import { layerCostsOf } from '../cost/carry-cost';
import { totalsOf } from '../cost/totals';
import type { Analysis, CallFacts } from '../facts';
import { callIdentitiesOf } from './call-keys';
import { daysOfCalls } from './days';

/** One call, with no text and no path. Every row has every column, so that an engine can infer the table. */
export interface CallRow {
  /** The same for every copy of the call, on any machine. */
  id: string;
  /** The id of the run's first call, which its forks share. */
  run: string;
  /** Local to the machine that wrote the row. */
  day: string | null;
  time: string | null;
  agent: string;
  model: string;
  isSubAgent: boolean;
  basis: Basis;
  inputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
  costUsd: number | null;
  breakCause: BreakCause | null;
  breakCostUsd: number | null;
  layerTokens: Record<Layer, number>;
  layerCostUsd: Record<Layer, number> | null;
}

/** `digest` turns what identifies a call into an id that gives none of it away. */
export function callRowsOf(analysis: Analysis, digest: (identity: string) => string): CallRow[] {
  const identities = callIdentitiesOf(analysis);
  const days = daysOfCalls(analysis);
  const run = digest(identities.flat()[0] ?? '');
  const agent = (agentOf(analysis.trace) ?? analysis.trace.format).id;
  const models = new Map<string, string>();
  return analysis.threads.flatMap(({ thread, calls, index }) =>
    calls.map((facts) => {
      const { timeMs, model } = facts.call;
      const day = days[index]?.[facts.index] ?? UNDATED;
      return {
        id: digest(identities[index]?.[facts.index] ?? ''),
        run,
        day: day === UNDATED ? null : day,
        time: timeMs === null ? null : new Date(timeMs).toISOString(),
        agent,
        model: remember(models, model, () => publicModelId(model)),
        isSubAgent: thread.parentId !== null,
        ...figuresOf(facts),
      };
    }),
  );
}

function figuresOf(
  facts: CallFacts,
): Omit<CallRow, 'id' | 'run' | 'day' | 'time' | 'agent' | 'model' | 'isSubAgent'> {
  const { basis, inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens, costUsd } = totalsOf([facts]);
  return {
    basis,
    inputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    outputTokens,
    costUsd,
    breakCause: facts.cacheBreak?.cause ?? null,
    breakCostUsd: facts.cacheBreak?.extraCostUsd ?? null,
    layerTokens: everyLayer(facts.layers),
    layerCostUsd: costUsd === null ? null : everyLayer(layerCostsOf(facts)),
  };
}

function everyLayer(figures: Partial<Record<Layer, number>>): Record<Layer, number> {
  const entries = LAYERS.map((layer) => [layer, Number((figures[layer] ?? 0).toFixed(9))]);
  return Object.fromEntries(entries) as Record<Layer, number>;
}
