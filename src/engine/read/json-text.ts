import { isTooDeep, MOST_LEVELS } from '../../core/basics/json';
import { nestsDeeperThan } from '../../core/basics/json-ranges';
import { InputError } from '../../core/basics/input-error';
import { parseBytes } from './large-json';

/** A line or a document must fit in one string, and the engine's strings end at 512 MB. */
export const MOST_RECORD_BYTES = 400 * 2 ** 20;
export const NOT_JSON = Symbol('not JSON');
export const TOO_DEEP = Symbol('too deep');
export const PAST_NESTING_LIMIT = 'nested more deeply than the limit of 1,000 levels';

/** Below this, a look at the parsed value is quicker than one at the bytes, and parsing can do no harm. */
const LARGE_BYTES = 2 ** 20;

const decoder = new TextDecoder();

/** Gives `NOT_JSON` or `TOO_DEEP` in the place of a value, and undefined for white space alone. */
export function parseJson(bytes: Uint8Array): unknown {
  const isLarge = bytes.length > LARGE_BYTES;
  if (isLarge && nestsDeeperThan(bytes, MOST_LEVELS)) return TOO_DEEP;
  try {
    const value = parseBytes(bytes);
    // Each level takes two brackets.
    return !isLarge && bytes.length > 2 * MOST_LEVELS && isTooDeep(value) ? TOO_DEEP : value;
  } catch {
    return decoder.decode(bytes).trim() === '' ? undefined : NOT_JSON;
  }
}

/** Whether a line that is no JSON by itself is how a pretty-printer starts a document. */
export function opensDocument(line: Uint8Array): boolean {
  return /^\s*([[{]\s*("[\w-]*"\s*:\s*)?)+$/.test(decoder.decode(line.subarray(0, 200)));
}

export function tooLarge(file: string, what: string): InputError {
  return new InputError(
    `${file}: ${what} is larger than the limit of ${MOST_RECORD_BYTES / 2 ** 20} MB. JSON Lines files can have any size.`,
  );
}

/** Names the line of a document's first fault. The message of `JSON.parse` would quote the text, which may be a key. */
export async function brokenDocument(
  file: string,
  bytes: Uint8Array,
  firstLine: number,
): Promise<InputError> {
  const { visit, printParseErrorCode } = await import('jsonc-parser');
  const text = decoder.decode(bytes).trimEnd();
  let cause = 'this JSON document is not valid';
  const onError = (code: number, offset: number, length: number, line: number): never => {
    const words = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
    cause =
      offset + length >= text.length && !/[}\]]$/.test(text.slice(offset))
        ? `this JSON document ends too early, at line ${firstLine + line}. It may be cut off, or still being written`
        : `line ${firstLine + line} is not valid JSON (${words.toLowerCase()})`;
    throw new Error('The first fault is enough.');
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch {
    // The cause has been noted, unless the document is nested too deeply to be walked.
  }
  return new InputError(`${file}: ${cause}.`);
}
