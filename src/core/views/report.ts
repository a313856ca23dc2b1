import type { CacheBreak, CacheSummary } from '../model/cache';
import type { Finding, InapplicableRule } from '../model/finding';
import type { Layer, LayerTokens } from '../model/layers';
import type { Basis } from '../model/tokens';
import type { Problem } from '../model/trace';
import type { Gap, Quantity } from '../model/quantity';

// The JSON that `ctxprof` prints. Scripts rely on these names: add fields, but rename none.

/** Totals as a view gets them: each figure says whether it is whole, a part, or unknown. */
export interface ShownTotals {
  calls: number;
  /** The weakest basis among the calls. */
  basis: Basis;
  cost: Quantity;
  input: Quantity;
  output: Quantity;
  cacheRead: Quantity;
  cacheWrite: Quantity;
  /** Tokens read from cache over all input tokens. */
  hitRate: Quantity;
  gaps: Gap[];
}

/** With the plain numbers, for scripts and for sums. An unknown count of tokens is 0 among these. */
export interface Totals extends ShownTotals {
  inputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
  /** Null as soon as one call has no price. `cost` then holds the others. */
  costUsd: number | null;
  cacheHitRate: number | null;
  /** The trace lacks calls or output, so `costUsd` was really higher. `gaps` says why. */
  isLowerBound: boolean;
}

export interface CallReport {
  id: string;
  line: number;
  model: string;
  basis: Basis;
  inputTokens: number;
  /** The visible window, sized without a look at any billed input. */
  estimatedTokens: number;
  /** As the agent that made the call uses the model. */
  windowTokens: number | null;
  /** Null where the agent does not compact by itself, or that is unknown. */
  compactsAtTokens: number | null;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  /** Of those two. Null where neither a bill nor the provider's rules give them: they are then 0. */
  cacheBasis: 'billed' | 'estimated' | null;
  outputTokens: number;
  costUsd: number | null;
  /** Adds up to `inputTokens`. */
  layers: LayerTokens;
  cacheBreak: CacheBreak | null;
}

interface ThreadReport {
  id: string;
  parentId: string | null;
  title: string;
  calls: CallReport[];
}

export interface Report {
  schemaVersion: 1;
  format: string;
  totals: Totals;
  threads: ThreadReport[];
  cache: CacheSummary;
  findings: Omit<Finding, 'blockIds'>[];
  notApplicable: InapplicableRule[];
  problems: Problem[];
  /** Present where the command was given limits. */
  limits?: LimitResult[];
}

export interface LimitResult {
  /** `peak-tokens`, `cost`, `hit-rate`, or `share:` and a layer. */
  name: string;
  limit: number;
  /** In a file of many runs: the first that fails, or else the one that comes nearest. */
  run?: number;
  /** Null where the trace does not tell. That fails the limit, as does a value that is only a part. */
  value: number | null;
  basis: Basis;
  isMet: boolean;
  message: string;
}

export interface WindowReport {
  blocks: {
    layer: Layer;
    label: string;
    tokens: number;
    basis: Basis;
    tokenOffset: number;
    file: string;
    line: number;
    /** Empty where the file holds none. */
    text: string;
  }[];
}
