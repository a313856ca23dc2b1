import { CACHE_BESIDE_PROVIDERS } from '../../../agents/cline';
import { countWhile } from '../../../basics/count-while';
import { groupBy } from '../../../basics/group';
import { usageOf } from '../../../messages/usage';
import { traitsOf } from '../../../providers/models';
import type { Bill } from '../../reader/bills';
import type { Counts, ModelInfo, TaskMessage, ViewEntry } from './task-rows';

/** Tells which reply an entry of the chat view came before. */
export class Positions {
  private readonly replies: { index: number; timeMs: number | null }[];

  constructor(private readonly messages: TaskMessage[]) {
    this.replies = messages.flatMap(({ isReply, timeMs }, index) => (isReply ? { index, timeMs } : []));
  }

  /** The index of that reply, or the number of messages where none has come yet. Undefined where nothing tells. */
  of({ lastIndex, timeMs }: Pick<ViewEntry, 'lastIndex' | 'timeMs'>): number | undefined {
    if (lastIndex !== undefined) return this.first(({ index }) => index > lastIndex);
    if (!timeMs || !this.replies[0]?.timeMs) return undefined;
    return this.first((reply) => Number(reply.timeMs) >= timeMs);
  }

  /** The oldest versions delete messages from the start, so the two lists agree at their ends. */
  fromEnd(count: number): number {
    return (this.replies.at(-count) ?? this.replies[0])?.index ?? this.messages.length;
  }

  private first(isLate: (reply: Positions['replies'][number]) => boolean): number {
    return this.replies[countWhile(this.replies, (reply) => !isLate(reply))]?.index ?? this.messages.length;
  }
}

/** The billed requests by the index of their reply. Where several share one, all but the last were given up. */
export function requestsByReply(entries: ViewEntry[], positions: Positions): Map<number, ViewEntry[]> {
  const requests: ViewEntry[] = [];
  for (const entry of entries) {
    const started = requests.at(-1);
    if (entry.kind === 'request') requests.push({ ...entry });
    else if (entry.kind === 'finish' && started) started.counts = entry.counts;
  }
  const billed = requests.filter(({ counts }) => counts.input + counts.cacheRead + counts.cacheWrite > 0);
  const replies = new Map(
    billed.map((request, index) => [
      request,
      positions.of(request) ?? positions.fromEnd(billed.length - index),
    ]),
  );
  return groupBy(billed, (request) => Number(replies.get(request)));
}

type Counted = ModelInfo & { counts?: Counts };

/** Turns a task's counts into bills. No file says whether the input holds the cache. */
export class Bills {
  /** An input below the cache's counts proves that it does not, for all requests through that provider. */
  private readonly provenBeside: Set<string>;

  constructor(all: Counted[]) {
    const proofs = all.filter(({ counts }) => counts && counts.input < counts.cacheRead + counts.cacheWrite);
    this.provenBeside = new Set(proofs.map(({ provider }) => provider));
  }

  of({ counts, provider }: Counted, model: string): Bill {
    if (!counts) return { usage: null };
    const { input, output, cacheRead, costUsd: statedUsd } = counts;
    const cache = this.provenBeside.has(provider) || CACHE_BESIDE_PROVIDERS.has(provider);
    // Only Claude charges for writes, so only there does a sum of reads and writes leave the bill open.
    const isSplitUnknown = counts.isCacheSummed && cacheRead > 0 && traitsOf(model).provider === 'anthropic';
    const read = isSplitUnknown
      ? usageOf({ input: input + (cache ? cacheRead : 0), output })
      : usageOf(counts, { cache });
    return { ...read, statedUsd };
  }
}
