import type { Call } from '../../model/trace';
import type { CallFacts, SizedCall } from '../facts';
import { areAllTimed, inOrderSent, type TimedCall } from './clock';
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
  /** By thread, the last call that the cache has stored. */
  private readonly lastStored = new Map<number, TimedCall<SizedCall>>();
  /** The stored calls were put in order by their times, and not by the file. */
  private wereAllTimed = true;

  /** It goes on from the last update, unless the calls that were stored then have changed. */
  update(threads: SizedCall[][]): Predictions {
    const sent = this.unstoredOf(threads);
    const lastWanted = sent.findLastIndex(({ facts }) => needsPrediction(facts.call));
    for (const timed of sent.slice(0, lastWanted + 1)) {
      const store = this.predict(timed);
      // In a live run this is the call under way, which will be sized again.
      if (timed === sent[lastWanted]) break;
      store?.();
      this.lastStored.set(timed.thread, timed);
    }
    return this.predictions;
  }

  /** The calls after those that are stored, in order. All are forgotten if a stored call has changed, or has lost its place. */
  private unstoredOf(threads: SizedCall[][]): TimedCall<SizedCall>[] {
    const { lastStored, wereAllTimed } = this;
    const sent = inOrderSent(threads, lastStored);
    this.wereAllTimed = areAllTimed(sent);
    const first = sent.splice(0, lastStored.size);
    const isIntact =
      first.length === lastStored.size &&
      first.every((timed) => timed === lastStored.get(timed.thread) && isUnchanged(timed, threads));
    if (lastStored.size === 0 || (isIntact && wereAllTimed === this.wereAllTimed)) return sent;
    this.reset();
    return this.unstoredOf(threads);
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
    this.lastStored.clear();
  }
}

/**
 * A call that was sized again has new layers. That happens whenever a call before it has changed, and when the next
 * arrives, which may show its time to be wrong.
 */
function isUnchanged({ facts, thread }: TimedCall<SizedCall>, threads: SizedCall[][]): boolean {
  return facts.layers === threads[thread]?.[facts.index]?.layers;
}

/** Keeps a prediction within the window, whose unrecorded part may have shrunk since the prefix was sized. */
function within(use: CacheUse, inputTokens: number): CacheUse {
  const cacheReadTokens = Math.min(use.cacheReadTokens, inputTokens);
  const cacheWriteTokens = Math.min(use.cacheWriteTokens, inputTokens - cacheReadTokens);
  const longCacheWriteTokens = Math.min(use.longCacheWriteTokens, cacheWriteTokens);
  return { cacheReadTokens, cacheWriteTokens, longCacheWriteTokens };
}
