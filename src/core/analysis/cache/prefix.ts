/** The start of a window up to the end of one block. Windows that begin alike can share these links. */
export interface Prefix {
  /** Equal for equal content from the start on. */
  key: number;
  /** From the start of the window. */
  tokens: number;
  /** In the units of the provider's look-back limit. */
  position: number;
  previous: Prefix | null;
}

/**
 * `content` is any whole number that stands for the block, such as its hash or its id. A block that
 * `sharesPosition` with the one before it, as parallel tool calls do, does not use up the look-back.
 */
export function extendPrefix(
  previous: Prefix | null,
  content: number,
  tokens: number,
  sharesPosition = false,
): Prefix {
  return {
    key: mix(previous?.key ?? 0, content),
    tokens: (previous?.tokens ?? 0) + tokens,
    position: (previous?.position ?? 0) + (sharesPosition ? 0 : 1),
    previous,
  };
}

const WORD = 2 ** 32;

/** 52 bits, scrambled so that small neighbouring ids give unrelated keys. */
function mix(key: number, content: number): number {
  const low = scramble(scramble(key + 1) ^ content);
  const high = scramble(scramble(key / WORD + 1) ^ (content / WORD) ^ low);
  return (high >>> 12) * WORD + (scramble(low + high) >>> 0);
}

function scramble(word: number): number {
  const spread = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  return Math.imul(spread ^ (spread >>> 13), 0xc2b2ae35);
}
