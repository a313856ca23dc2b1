import type { Block } from './block';
import type { CallRef } from './finding';
import type { Quantity } from './quantity';
import type { Basis } from './tokens';

/** The parts of a prefix, in order. A change at one level loses that level and those after it. */
export type CacheLevel = 'tools' | 'system' | 'messages';

export type BreakCause =
  | 'expired'
  | 'model-changed'
  | 'tools-changed'
  | 'system-changed'
  | 'settings-changed'
  | 'history-edited'
  | 'thinking-dropped'
  | 'compaction'
  | 'rewind'
  | 'lookback-exceeded'
  | 'unknown';

export interface CacheControl {
  /** Explicit breakpoints, in window order. Each ends the prefix after its block. */
  markers: { block: Block; ttl: string | null }[];
  /** Set where the provider places a breakpoint by itself. */
  automatic: { ttl: string | null } | null;
}

/** The provider's own account of a cache miss. */
export interface StatedMiss {
  /** Null where the provider's words name no cause. */
  cause: BreakCause | null;
  words: string;
  /** The provider no longer knew the call before. */
  isForgotten?: boolean;
}

export interface CacheBreak {
  /** Where reading stopped. */
  tokenOffset: number;
  /** Stored before, and not read now. */
  lostTokens: number;
  cause: BreakCause;
  /** The provider says so, two recorded requests show it, or the trace points to it. */
  certainty: 'stated' | 'proven' | 'inferred';
  evidence: string;
  extraCostUsd: number | null;
  /** The part of that which ending `cause` alone would save. It is less where something else broke the cache too. */
  savedAloneUsd: number | null;
  /** The causes that would have broken it as well. */
  otherCauses: BreakCause[];
  /** Of the two token counts: `estimated` where the provider's rules stand in for a bill. */
  basis: Basis;
  /** The first difference from the call before, where the trace records one. */
  change: ChangeKind | null;
  /** For an expiry: the provider's longer lifetime, where it would have outlasted the pause. */
  longerTtl?: string;
}

/** All the breaks of one cause. */
export interface CacheLoss {
  cause: BreakCause;
  breaks: number;
  lostTokens: number;
  /** Estimated as soon as one of the breaks is. */
  basis: Basis;
  /** A part where some of the breaks have no price. The two plain numbers are then null. */
  extraCost: Quantity;
  extraCostUsd: number | null;
  savedAloneUsd: number | null;
  largestAt: CallRef;
  /** For several breaks of unknown cause: what most of them have in common, as a sentence. */
  shared?: string;
}

/** What the cache did for a whole run. Each plain cost is null where a model has no price, or `basis` is null. */
export interface CacheSummary {
  /** Null where no call's use of the cache is known. */
  basis: 'billed' | 'estimated' | null;
  costUsd: number | null;
  /** With every input token at the plain price. */
  noCacheCost: Quantity;
  noCacheCostUsd: number | null;
  /** If every call had read from cache as many tokens as the call before it sent. */
  perfectCost: Quantity;
  perfectCostUsd: number | null;
  /** The costliest first. */
  losses: CacheLoss[];
  /** Sentences on what the trace does not let us judge. */
  limits: string[];
}

/** What can be told of a difference without reading any text. */
export type ChangeKind =
  | 'model'
  | 'setting'
  | 'tools-reordered'
  | 'tool-added'
  | 'tool-removed'
  | 'tool-edited'
  | 'block-edited'
  | 'block-cleared'
  | 'block-inserted'
  | 'block-removed'
  | 'window-slid';

/** What the texts of an edited block add to that. */
export type TextChangeKind = 'timestamp' | 'id' | 'key-order' | 'line-order' | 'spacing' | 'text';

/** One way in which a request differs from an earlier one. */
export interface Difference {
  kind: ChangeKind;
  level: CacheLevel;
  /** The span that it lies in, in the earlier window. */
  tokenOffset: number;
  tokens: number;
  /** Null on the side that lacks the block, and on both for a model or a setting. */
  before: Block | null;
  after: Block | null;
  /** For a model or a setting. */
  value?: { name: string; before: string | undefined; after: string | undefined };
}

/** The first difference between two versions of a block's text. */
export interface TextChange {
  kind: TextChangeKind;
  /** From 0, in UTF-16 units. */
  charOffset: number;
  /** From 1. */
  line: number;
  column: number;
  /** The timestamp or the id, as each side has it. */
  values?: { before: string; after: string };
}

/** How much of a call's window its own counts show to be in the cache afterwards. */
export function cachedTokens(usage: { cacheReadTokens: number; cacheWriteTokens: number }): number {
  return usage.cacheReadTokens + usage.cacheWriteTokens;
}

/** The agent changed the request's content, and not through a step of its own such as a compaction. */
export function isEdit(cause: BreakCause): boolean {
  return cause === 'tools-changed' || cause === 'system-changed' || cause === 'history-edited';
}
