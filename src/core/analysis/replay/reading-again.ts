// After a compaction an agent gets back part of what it lost: it keeps recent messages, attaches files, and reads others again.

/** The smallest, the median and the largest of ten real compactions. scripts/compaction-cost.ts measures them. */
export const READ_AGAIN_TOKENS = { least: 8000, usual: 22_000, most: 59_000 };
/** The median number of calls that did such reading. */
export const READ_AGAIN_CALLS = 3;
/** A guess at the reply that asks for a file. */
export const READING_REPLY_TOKENS = 100;
/** A guess, for a smaller window than those that were measured. There it was at most about a third. */
const MOST_SHARE_READ_AGAIN = 0.5;

export function tokensReadAgain(droppedTokens: number, wantedTokens: number): number {
  return Math.max(0, Math.min(wantedTokens, Math.floor(droppedTokens * MOST_SHARE_READ_AGAIN)));
}
