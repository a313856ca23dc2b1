import type { Call } from '../../model/trace';
import type { CallFacts, SizedCall } from '../facts';
import { inOrderSent, type TimedCall } from './clock';
import { PrefixCache, type CacheUse } from './prefix-cache';
import { controlOf, Layouts } from './requests';

export type Predictions = ReadonlyMap<Call, CacheUse>;

export function needsPrediction(call: Call): boolean {
  return !call.usage && controlOf(call) !== undefined;
}

/** Whether a call was priced with this prediction. */
export function isSameUse({ usage, cacheBasis }: CallFacts, use: CacheUse | undefined): boolean {
  if (!use) return cacheBasis === null;
  return (
    cacheBasis !== null && (Object.keys(use) as (keyof CacheUse)[]).every((name) => use[name] === usage[name])
  );
}

/** Says what each call without a bill read and wrote, by the provider's rules. Billed calls warm the cache too. */
export class CachePredictor {
  private predictions = new Map<Call, CacheUse>();
  private cache = new PrefixCache();
  private layouts: Layouts[] = [];
  /** The calls that the cache has stored. */
  private stored: TimedCall<SizedCall>[] = [];

  /** It goes on from the last update, unless the calls that were stored then have changed. */
  update(threads: SizedCall[][]): Predictions {
    const sent = inOrderSent(threads);
    if (!this.stored.every((timed, index) => isSameCall(timed, sent[index]))) this.reset();
    const lastWanted = sent.findLastIndex(({ facts }) => needsPrediction(facts.call));
    for (const timed of sent.slice(this.stored.length, lastWanted + 1)) {
      const store = this.predict(timed);
      // In a live run this is the call under way, which will be sized again.
      if (timed === sent[lastWanted]) break;
      store?.();
      this.stored.push(timed);
    }
    return this.predictions;
  }

  /** Gives a function that stores the call in the cache. */
  private predict({ facts, thread, timeMs }: TimedCall<SizedCall>): (() => void) | undefined {
    const { call, inputTokens } = facts;
    this.predictions.delete(call);
    if (!controlOf(call)) return undefined;
    const { breakpoints } = (this.layouts[thread] ??= new Layouts()).of(facts);
    const answer = this.cache.lookUp({ model: call.model, timeMs, breakpoints, thread });
    if (answer && !call.usage) this.predictions.set(call, within(answer.use, inputTokens));
    return answer?.store;
  }

  private reset(): void {
    this.predictions = new Map();
    this.cache = new PrefixCache();
    this.layouts = [];
    this.stored = [];
  }
}

/** A call that was sized again has new layers. */
function isSameCall(was: TimedCall<SizedCall>, is: TimedCall<SizedCall> | undefined): boolean {
  return was.facts.layers === is?.facts.layers && was.timeMs === is.timeMs;
}

/** Keeps a prediction within the window, whose unrecorded part may have shrunk since the prefix was sized. */
function within(use: CacheUse, inputTokens: number): CacheUse {
  const cacheReadTokens = Math.min(use.cacheReadTokens, inputTokens);
  const cacheWriteTokens = Math.min(use.cacheWriteTokens, inputTokens - cacheReadTokens);
  const longCacheWriteTokens = Math.min(use.longCacheWriteTokens, cacheWriteTokens);
  return { cacheReadTokens, cacheWriteTokens, longCacheWriteTokens };
}
