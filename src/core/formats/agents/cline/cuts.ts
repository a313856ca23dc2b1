import type { Source } from '../../../model/block';
import type { Positions } from './requests';
import type { TaskMessage, ViewEntry } from './task-rows';

// Messages that left the window stay in the file. These say which left, and when.

export interface Cut {
  /** The index of the first reply that was made without them. */
  at: number;
  hides(index: number): boolean;
  /** The index of a summary or marker that is sent from then on. */
  shows?: number;
  source: Source;
}

/** Cline always keeps the task and the first reply. */
export const KEPT_MESSAGES = 2;
/** Until 3.42, Roo Code put a summary ahead of this many messages that it kept. */
const KEPT_AFTER_SUMMARY = 3;

export function rangeCut(at: number, upTo: number, source: Source): Cut {
  return { at, hides: (index) => index >= KEPT_MESSAGES && index <= upTo, source };
}

/** In the order in which they were made. */
export function cutsOf(messages: TaskMessage[], entries: ViewEntry[], positions: Positions): Cut[] {
  const ranges = entries
    .filter(({ deletedUpTo }, index) => deletedUpTo > (entries[index - 1]?.deletedUpTo ?? 0))
    .map((entry) => rangeCut(positions.of(entry) ?? entry.deletedUpTo, entry.deletedUpTo, entry.source));
  const noted = entries.filter(({ kind }) => kind === 'cut');
  const own = messages.flatMap(({ cut, source }, index) => (cut ? { ...cut, index, source } : []));
  const tagged = own.map(({ kind, id, index, source }, order): Cut => {
    const entry = id ? noted.find(({ cutId }) => cutId === id) : noted.at(order - own.length);
    const at = entry && positions.of(entry);
    if (kind === 'fresh-start') return { at: index, hides: (other) => other < index, shows: index, source };
    if (kind === 'summary')
      return {
        at: at ?? index + KEPT_AFTER_SUMMARY + 1,
        hides: (other) => other > 0 && other < index,
        shows: index,
        source,
      };
    // Without the chat view's file, all that is known of a truncation is that it came before the last call.
    return {
      at: at ?? positions.fromEnd(1),
      hides: (other) => messages[other]?.truncatedBy === id,
      shows: index,
      source,
    };
  });
  return [...ranges, ...tagged].sort((a, b) => a.at - b.at);
}
