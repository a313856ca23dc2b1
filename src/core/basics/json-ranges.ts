// Where values lie in JSON text. It works on bytes and builds no values, because a document can have
// hundreds of megabytes, and what is wanted of it are ranges that can be read from the file again.

export interface JsonRange {
  start: number;
  end: number;
  /** Line breaks ahead of `start`. */
  linesBefore: number;
}

const NEWLINE = 10;
const SPACE = 32;
const QUOTE = 34;
const COMMA = 44;
const COLON = 58;
const BACKSLASH = 92;
/** Outside a string, only a byte order mark has such bytes. */
const FIRST_NON_ASCII = 128;
/** With this bit set, a square bracket has the code of a brace. */
const BRACE_BIT = 32;
const OPENER = 123;
const CLOSER = 125;

/** Large containers by where they start, so that going down through several levels reads their bytes once. */
const largeByBuffer = new WeakMap<ArrayBufferLike, Map<number, { bytes: number; lines: number }>>();
const LARGE_BYTES = 2 ** 16;
/** No reader goes deeper, and a text of brackets alone must not fill the memory. */
const NOTED_LEVELS = 32;

/** The documents of a text that holds one or more. An unfinished last one runs to the end. */
export function documentRanges(bytes: Uint8Array): JsonRange[] {
  return rangesAtDepth(bytes, 0, Infinity);
}

/** The items of an array, or the keys and values of an object in turn. It stops short at `mostRanges`. */
export function childRanges(bytes: Uint8Array, mostRanges = Infinity): JsonRange[] {
  return rangesAtDepth(bytes, 1, mostRanges);
}

function rangesAtDepth(bytes: Uint8Array, wantedDepth: number, mostRanges: number): JsonRange[] {
  const large = largeByBuffer.get(bytes.buffer) ?? new Map<number, { bytes: number; lines: number }>();
  largeByBuffer.set(bytes.buffer, large);
  const ranges: JsonRange[] = [];
  const openers: { at: number; linesBefore: number }[] = [];
  let open: JsonRange | undefined;
  let depth = 0;
  let linesBefore = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte <= SPACE) {
      if (byte === NEWLINE) linesBefore++;
      continue;
    }
    const isCloser = (byte | BRACE_BIT) === CLOSER;
    if (depth === wantedDepth) {
      if (ranges.length >= mostRanges) break;
      if (isCloser || byte === COMMA || byte === COLON) open = undefined;
      else if (!open && byte < FIRST_NON_ASCII) ranges.push((open = { start: at, end: at, linesBefore }));
    }
    if (byte === QUOTE) at = closingQuote(bytes, at);
    else if (isCloser) {
      depth = Math.max(0, depth - 1);
      const opener = depth < NOTED_LEVELS ? openers.pop() : undefined;
      if (opener && at - opener.at > LARGE_BYTES)
        large.set(bytes.byteOffset + opener.at, {
          bytes: at - opener.at,
          lines: linesBefore - opener.linesBefore,
        });
    } else if ((byte | BRACE_BIT) === OPENER) {
      const known = open && depth === wantedDepth ? large.get(bytes.byteOffset + at) : undefined;
      if (depth++ < NOTED_LEVELS) openers.push({ at, linesBefore });
      at += known ? known.bytes - 1 : 0;
      linesBefore += known?.lines ?? 0;
    }
    if (open) open.end = Math.min(at + 1, bytes.length);
    if (isCloser && depth === wantedDepth) open = undefined;
  }
  return ranges;
}

/** It stops at the first level too many, where a parser would first build every one of them. */
export function nestsDeeperThan(bytes: Uint8Array, mostLevels: number): boolean {
  let end = containerEnd(bytes, 0, mostLevels);
  while (typeof end === 'number') end = containerEnd(bytes, end, mostLevels);
  return end === 'tooDeep';
}

/**
 * Where the first object or array from `start` on ends. Of the syntax, it checks only what follows a string,
 * which shows where a line was cut short and the next one run into it.
 */
export function containerEnd(
  bytes: Uint8Array,
  start: number,
  mostLevels: number,
): number | 'tooDeep' | 'unclosed' {
  for (let at = start, depth = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte === QUOTE) {
      at = closingQuote(bytes, at);
      if (!mayFollowString(bytes[at + 1] ?? QUOTE)) break;
    } else if ((byte | BRACE_BIT) === CLOSER && --depth === 0) return at + 1;
    else if ((byte | BRACE_BIT) === OPENER && ++depth > mostLevels) return 'tooDeep';
  }
  return 'unclosed';
}

function mayFollowString(byte: number): boolean {
  return byte === COLON || byte === COMMA || (byte | BRACE_BIT) === CLOSER || byte <= SPACE;
}

/** Most strings are short, and past that the platform's search is several times as quick as a loop. */
const SHORT_STRING_BYTES = 24;

function closingQuote(bytes: Uint8Array, openingQuote: number): number {
  let at = openingQuote + 1;
  const shortEnd = Math.min(bytes.length, at + SHORT_STRING_BYTES);
  for (; at < shortEnd; at += bytes[at] === BACKSLASH ? 2 : 1) if (bytes[at] === QUOTE) return at;
  for (at = bytes.indexOf(QUOTE, at); at >= 0; at = bytes.indexOf(QUOTE, at + 1)) {
    let before = at - 1;
    while (bytes[before] === BACKSLASH) before--;
    // An even number of backslashes escape each other.
    if ((at - before) % 2 === 1) return at;
  }
  return bytes.length;
}
