import type { Block } from './block';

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
}

export interface CacheBreak {
  /** Where reading stopped. */
  tokenOffset: number;
  /** Stored before, and not read now. */
  lostTokens: number;
  cause: BreakCause;
  /** By the provider; by comparing requests; from evidence in the file. */
  certainty: 'stated' | 'proven' | 'inferred';
  evidence: string;
  extraCostUsd: number | null;
}

export const CAUSE_NAMES: Record<BreakCause, string> = {
  expired: 'Cache expired',
  'model-changed': 'Model changed',
  'tools-changed': 'Tools changed',
  'system-changed': 'System prompt changed',
  'settings-changed': 'Settings changed',
  'history-edited': 'History edited',
  'thinking-dropped': 'Thinking dropped',
  compaction: 'Compaction',
  rewind: 'Rewind',
  'lookback-exceeded': 'Look-back limit passed',
  unknown: 'Cause unknown',
};
