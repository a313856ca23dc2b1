import type { Block } from './block';
import type { Basis } from './tokens';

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
  /** Of the two token counts: `estimated` where the provider's rules stand in for a bill. */
  basis: Basis;
  /** The first difference from the call before, where the trace records one. */
  change: ChangeKind | null;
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

export const CHANGE_NAMES: Record<ChangeKind | TextChangeKind, string> = {
  model: 'Another model',
  setting: 'A changed setting',
  'tools-reordered': 'Reordered tools',
  'tool-added': 'A tool added',
  'tool-removed': 'A tool removed',
  'tool-edited': 'An edited tool',
  'block-edited': 'An edited block',
  'block-cleared': 'A cleared message',
  'block-inserted': 'An inserted block',
  'block-removed': 'A removed block',
  'window-slid': 'A sliding window',
  timestamp: 'A timestamp',
  id: 'An id',
  'key-order': 'Reordered JSON keys',
  'line-order': 'Reordered lines',
  spacing: 'Changed white space',
  text: 'Edited text',
};

export const CERTAINTY_WORDS: Record<CacheBreak['certainty'], string> = {
  stated: 'stated by the provider',
  proven: 'proven by comparing the requests',
  inferred: 'inferred from the trace',
};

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
