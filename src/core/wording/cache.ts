// What every screen calls a cache break, and what it advises.
import {
  isEdit,
  type BreakCause,
  type CacheBreak,
  type ChangeKind,
  type TextChangeKind,
} from '../model/cache';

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

/** Where a call's reading from cache ended. */
export type StopPlace = 'start' | 'front' | 'messages';

export const STOP_WORDS: Record<StopPlace, string> = {
  start: 'read nothing',
  front: 'stopped reading ahead of the recorded messages',
  messages: 'stopped reading among the messages',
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

/** The remedy for the kind of change, where that change is the cause and has one of its own. */
export function remedyOf(
  { cause, longerTtl }: Pick<CacheBreak, 'cause' | 'longerTtl'>,
  change?: ChangeKind | TextChangeKind,
): string {
  if (longerTtl)
    return `The ${longerTtl} lifetime would have outlasted the pause, at a higher price for every write. Or compact before a pause, so that less is paid for again.`;
  return (isEdit(cause) && change && CHANGE_REMEDIES[change]) || CAUSE_REMEDIES[cause];
}

/** The remedy for a difference that was not the first cause. Undefined where it has none of its own. */
export function changeRemedyOf(change: ChangeKind | TextChangeKind): string | undefined {
  return CHANGE_REMEDIES[change];
}
