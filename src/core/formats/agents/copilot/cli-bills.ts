import { apportion } from '../../../basics/apportion';
import { asCount, asObject } from '../../../basics/json';
import { sum } from '../../../basics/sums';
import { usageOf, type ReadUsage } from '../../../messages/usage';
import { sizeIn } from '../../../model/tokens';
import type { Call, Usage } from '../../../model/trace';
import { traitsOf } from '../../../providers/models';
import type { TraceBuilder } from '../../reader/builder';

const COUNTS = ['inputTokens', 'cacheReadTokens', 'cacheWriteTokens', 'outputTokens'] as const;

/** What a closing record says of one model. */
export interface ModelTotal {
  model: string;
  calls: number;
  usage: Usage;
}

/** A call, and the size of as much of its window as is recorded. */
export interface SeenCall {
  call: Call;
  visibleTokens: number;
}

/** The input includes the cache, and the output the reasoning. */
export function billOf(value: unknown): ReadUsage {
  const counts = asObject(value);
  return usageOf({
    input: counts.inputTokens,
    output: counts.outputTokens,
    cacheRead: counts.cacheReadTokens ?? 0,
    cacheWrite: counts.cacheWriteTokens,
    reasoning: counts.reasoningTokens,
  });
}

export function modelTotalsOf(modelMetrics: unknown): ModelTotal[] {
  return Object.entries(asObject(modelMetrics)).flatMap(([model, metrics]) => {
    const { usage } = billOf(asObject(metrics).usage);
    return usage ? { model, calls: asCount(asObject(asObject(metrics).requests).count), usage } : [];
  });
}

/** Older versions state their input only when they exit, as a total for each model. This shares it among the calls. */
export class ClosingRecords {
  private calls: SeenCall[] = [];
  private readonly earlier = new Map<string, ModelTotal>();

  constructor(private readonly builder: TraceBuilder) {}

  noteCall(seen: SeenCall): void {
    this.calls.push(seen);
  }

  close(models: ModelTotal[]): void {
    for (const stated of models) {
      const { model } = stated;
      const own = this.calls.filter(
        ({ call }) => models.length === 1 || traitsOf(call.model).name === traitsOf(model).name,
      );
      const total = this.sinceLastExit(stated, own.length);
      this.builder.statePart({
        inputTokens: total.usage.inputTokens,
        outputTokens: total.usage.outputTokens,
      });
      // A process that crashed wrote no total, so its calls are not among those counted.
      const counted = own.slice(-total.calls);
      if (counted.every(({ call }) => !call.usage)) share(this.builder, total.usage, counted, model);
    }
    if (models.length > 0) this.calls = [];
  }

  /** After a resume, some versions count on and others start again. The number of calls tells which. */
  private sinceLastExit(total: ModelTotal, callCount: number): ModelTotal {
    const { model } = total;
    const before = this.earlier.get(model);
    this.earlier.set(model, total);
    if (!before || COUNTS.some((name) => total.usage[name] < before.usage[name])) return total;
    const calls = total.calls - before.calls;
    if (Math.abs(calls - callCount) >= Math.abs(total.calls - callCount)) return total;
    const usage = { ...total.usage };
    for (const name of COUNTS) usage[name] -= before.usage[name];
    return { model, calls, usage };
  }
}

/** Each call gets what is recorded of its window, and an equal part of the rest, which is mostly the tools' definitions. */
function share(builder: TraceBuilder, total: Usage, seen: SeenCall[], model: string): void {
  if (total.inputTokens < seen.length) return;
  const hiddenTokens =
    Math.max(0, total.inputTokens - sum(seen.map((each) => each.visibleTokens))) / seen.length;
  const inputs = apportion(
    total.inputTokens,
    seen.map(({ visibleTokens }) => visibleTokens + hiddenTokens),
  );
  const reads = apportion(total.cacheReadTokens, inputs);
  const writes = apportion(
    total.cacheWriteTokens,
    inputs.map((tokens, index) => tokens - (reads[index] ?? 0)),
  );
  const outputs = apportion(
    total.outputTokens,
    seen.map(({ call }) => call.outputTokens ?? sizeIn('o200k', call.reply)),
  );
  seen.forEach(({ call }, index) => {
    const usage = {
      inputTokens: inputs[index] ?? 0,
      cacheReadTokens: reads[index] ?? 0,
      cacheWriteTokens: writes[index] ?? 0,
      longCacheWriteTokens: 0,
      outputTokens: outputs[index] ?? 0,
      isShare: true,
    };
    builder.amend(call, { model, usage });
  });
}
