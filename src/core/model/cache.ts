import type { Block } from './block';
import type { CallRef } from './finding';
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
  /** The provider no longer knew the call before. */
  isForgotten?: boolean;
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
  /** For an expiry: the provider's longer lifetime, where it would have outlasted the pause. */
  longerTtl?: string;
}

/** All the breaks of one cause. */
export interface CacheLoss {
  cause: BreakCause;
  breaks: number;
  lostTokens: number;
  extraCostUsd: number | null;
  largestAt: CallRef;
}

/** What the cache did for a whole run. Each cost is null where a model has no price, or `basis` is null. */
export interface CacheSummary {
  /** Null where no call's use of the cache is known. */
  basis: 'billed' | 'estimated' | null;
  costUsd: number | null;
  /** With every input token at the plain price. */
  noCacheCostUsd: number | null;
  /** Had every call read all that it had in common, by size, with the call before it. */
  perfectCostUsd: number | null;
  /** The costliest first. */
  losses: CacheLoss[];
  /** Why there are fewer conclusions than there could be. */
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

const CAUSE_REMEDIES: Record<BreakCause, string> = {
  expired: 'Compact before a long pause, or start afresh after one, so that less is paid for again.',
  'model-changed':
    'Each model has its own cache. Switch at the start of a task, or hand the work to a sub-agent.',
  'tools-changed':
    'Send the same tools in the same order on every call. Mask a tool instead of removing it, and load the tools that a task needs at its start.',
  'system-changed':
    'Keep the system prompt the same from call to call. Send what varies in a message after the history.',
  'settings-changed':
    'Choose thinking, effort, output settings and cache markers at the start of a conversation, and keep them.',
  'history-edited':
    'Only append to the history. Where it must shrink, cut a lot at once rather than a little on each call.',
  'thinking-dropped': 'Ask the provider to keep earlier thinking, or use a model that keeps it.',
  compaction: 'A compaction pays for its new window once. Nothing is wrong unless it happens often.',
  rewind: 'Going back gives up what was cached after that point. Nothing is wrong.',
  'lookback-exceeded': 'Keep a second marker where the call before had its last one.',
  unknown: 'Log the whole requests, or turn on the provider’s cache diagnostics, to see what differs.',
};

const moveOut = (what: string): string =>
  `Send the ${what} in the newest user message, and leave all before it as it was.`;
const SERIALISE =
  'Serialise the request the same way each time: sorted keys, a fixed order and fixed spacing.';
const CHANGE_REMEDIES: Partial<Record<ChangeKind | TextChangeKind, string>> = {
  timestamp: moveOut('time'),
  id: moveOut('id'),
  'key-order': SERIALISE,
  'line-order': SERIALISE,
  spacing: SERIALISE,
  'tools-reordered': 'Sort the tools by name before each request.',
  'window-slid':
    'A sliding window misses on every call. Let the history grow, then drop a large part at once.',
};

/** The agent changed the request's content, and not through a step of its own such as a compaction. */
export function isEdit(cause: BreakCause): boolean {
  return cause === 'tools-changed' || cause === 'system-changed' || cause === 'history-edited';
}

/** The remedy for the kind of change, where that change is the cause and has one of its own. */
export function remedyOf(
  { cause, longerTtl }: Pick<CacheBreak, 'cause' | 'longerTtl'>,
  change?: ChangeKind | TextChangeKind,
): string {
  if (longerTtl)
    return `The ${longerTtl} lifetime would have outlasted the pause, at a higher price for every write. Or compact before a pause, so that less is paid for again.`;
  return (isEdit(cause) && change && CHANGE_REMEDIES[change]) || CAUSE_REMEDIES[cause];
}
