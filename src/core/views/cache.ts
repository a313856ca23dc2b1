import type { SourcePlace } from './source';
import type { BreakCause, CacheSummary, ChangeKind, TextChangeKind } from '../model/cache';

export interface CacheCounts {
  basis: 'billed' | 'estimated';
  readTokens: number;
  writeTokens: number;
}

export interface CallCache {
  /** Null where they are unknown, so that no view can print them as 0. */
  counts: CacheCounts | null;
  /** Where the request's breakpoints end their prefixes. */
  markers: { tokenOffset: number; ttl: string | null; isAutomatic: boolean }[];
  /** Set on a thread's last call. */
  expiry: CacheExpiry | null;
}

/** When a thread's cache runs out, and what sending its window again costs before and after. */
export interface CacheExpiry {
  atMs: number;
  /** The provider gives only a usual lifetime. */
  isApproximate: boolean;
  warmUsd: number | null;
  coldUsd: number | null;
}

export interface CacheOverview extends CacheSummary {
  /** Of one thread's calls. Null where unknown. */
  hitRates: (number | null)[];
  /** Of that thread, in order. */
  breaks: { call: number; cause: BreakCause; lostTokens: number; extraCostUsd: number | null }[];
}

export interface DiffPiece {
  text: string;
  isChanged: boolean;
}

export interface DiffSide extends SourcePlace {
  /** The index of its call. */
  call: number;
  /** An excerpt around the first difference. Null where this call lacks the block. */
  pieces: DiffPiece[] | null;
}

/** The first difference between the two requests of a break. */
export interface CacheDiff {
  kind: ChangeKind | TextChangeKind;
  tokenOffset: number;
  /** In the block's text, for an edit: the offset from 0, and the line and column from 1. */
  position: { charOffset: number; line: number; column: number } | null;
  /** False where the texts are not to be had, as in an export. */
  hasTexts: boolean;
  before: DiffSide;
  after: DiffSide;
}
