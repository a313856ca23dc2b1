import type { Block, Place, Source } from './block';
import type { CacheControl, StatedMiss } from './cache';
import type { Chain } from './chain';
import type { LimitSettings } from './limit-settings';

/** What a provider billed for one run of a model. */
export interface Usage {
  /** The whole window, cached part included. */
  inputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  /** The part of the writes that asked for the provider's longer lifetime. */
  longCacheWriteTokens: number;
  /** Reasoning included. */
  outputTokens: number;
  /** The trace gives the window's size but no cache counts, which are then 0. */
  isCacheUnknown?: boolean;
  /** The trace counts the cache's reads but never its writes, which are then 0. */
  isWriteUnknown?: boolean;
  /** The trace counts writes, but not by lifetime. */
  isLifetimeUnknown?: boolean;
  /** The trace states only a total for many calls. These counts are an estimate of this call's share, and the shares add up. */
  isShare?: boolean;
}

/** One line of a call's bill. */
export interface Charge extends Usage {
  /** Where it is not the call's own model, as for an advisor. */
  model?: string;
  webSearches?: number;
  /** A batch discount or a regional surcharge. */
  priceFactor?: number;
  /** The provider publishes no such factor for this model. */
  isFactorAssumed?: boolean;
}

/** Something that the trace records between the call before and this one. */
export interface CallEvent {
  kind:
    'prompt' | 'compaction' | 'microcompaction' | 'rewind' | 'thinking-dropped' | 'tool-loaded' | 'resume';
  place: Place;
  /** For a compaction: the agent started it, not the person. */
  isAutomatic?: boolean;
}

/**
 * One request to the model. Its window is `preamble`, then anything unrecorded, then `history`. A reader changes it only
 * through its builder's `amend`.
 */
export interface Call {
  readonly id: string;
  readonly source: Source;
  readonly model: string;
  /** When the request was sent, as nearly as the trace tells. */
  readonly timeMs: number | null;
  /** Tool definitions and the system prompt. */
  readonly preamble: Chain;
  readonly history: Chain;
  /** The window is all that was sent, so little or nothing should be unrecorded. */
  readonly isWholeRequest: boolean;
  /** Its own record repeats the whole request. A block's source is the first request that held it. */
  readonly repeatsRequest?: boolean;
  /** The provider has counted the window, and its blocks' sizes add up to that. */
  isCounted?: boolean;
  /** What the model answered. */
  readonly reply: Block[];
  /** Describes the window. Null where the trace has none. */
  readonly usage: Usage | null;
  /** The output, where the trace counts that and not the window. */
  readonly outputTokens?: number;
  /** The whole bill, where that is more than `usage`. */
  readonly charges?: Charge[];
  readonly events: CallEvent[];
  /** What the request asked of the cache. Absent where the request is not recorded. */
  readonly cacheControl?: CacheControl;
  readonly statedMiss?: StatedMiss;
  /** The window's size, where the trace states it. */
  readonly windowTokens?: number;
  /** Request parameters that shape the prompt, each as JSON text. */
  readonly settings?: Record<string, string>;
  readonly clientVersion?: string;
}

/** One conversation with its own window. */
export interface Thread {
  id: string;
  parentId: string | null;
  title: string;
  calls: Call[];
  /** The parent's tool call that started it. */
  spawnedByToolCallId?: string;
  /** Set while a compaction has had no call after it: the last call's window is then out of date. */
  compactedTo?: { tokens: number | null };
  /** For each summary that a model wrote of its window in a call that it does not hold, the index of the call before. */
  summarizedAfter?: number[];
  /** It holds the call that wrote one such summary of another thread. */
  writesSummary?: boolean;
}

/** The start of a sub-agent, as its parent records it. The sub-agent's own calls may be in a file that is missing. */
export interface Launch extends Place {
  /** The id that its thread has, where that was recorded. */
  threadId: string;
  parentId: string;
  toolCallId: string;
  title: string;
}

/** What the trace's writer says that the run came to. A figure that it does not state is 0. */
export interface StatedTotal {
  /** Cached part included. */
  inputTokens: number;
  outputTokens: number;
  costUsd: number;
}

/** Something in a file that could not be read. */
export interface Problem extends Place {
  message: string;
  /** No bill is lost with it, as with a request that failed. Any other problem makes totals a lower bound. */
  isNote?: boolean;
  /** A note on a half-written last line. That is how a live run looks, but no limit is met on it. */
  isUnfinished?: boolean;
}

/** A guess at how many are worth listing. One more entry stands for all the problems after these. */
export const MOST_PROBLEMS = 100;

/** The runs of a file that holds several. */
export interface Runs {
  /** The one that was read, from 1. */
  shown: number;
  titles: string[];
}

export interface Trace {
  file: string;
  format: { id: string; name: string; holdsCredentials?: boolean };
  /** A title that the trace itself records. */
  title: string | null;
  /** The first is the named file's main thread. */
  threads: Thread[];
  blocks: Block[];
  /** Gets an entry whenever a call is changed, so that an analysis that goes on need not compare every call. */
  amended?: Call[];
  problems: Problem[];
  launches: Launch[];
  stated: StatedTotal;
  runs?: Runs;
  /** Where the agent was started, as the trace spells it. */
  workingFolder?: string;
  /** From the agent's settings files, as they are now. */
  limitSettings?: LimitSettings;
}
