import { childRanges } from '../../core/basics/json-ranges';

const PIECE_BYTES = 2 ** 24;
/** A document keeps its long list within a few levels of the top. */
const MOST_DEPTH = 4;
/** With more, the list of their places would take more memory than the text. */
const MOST_CHILDREN = 500_000;

const decoder = new TextDecoder();

/**
 * `JSON.parse` for bytes. A large document is parsed child by child: as one string it would take up to
 * twice its size again, beside its bytes and its values.
 */
export function parseBytes(bytes: Uint8Array, pieceBytes = PIECE_BYTES, depth = 0): unknown {
  const ranges = bytes.length > pieceBytes && depth < MOST_DEPTH ? childRanges(bytes, MOST_CHILDREN) : [];
  if (ranges.length === 0 || ranges.length >= MOST_CHILDREN) return JSON.parse(decoder.decode(bytes));
  const isObject = decoder.decode(bytes.subarray(0, ranges[0]?.start)).includes('{');
  const values = ranges.filter((_, index) => !isObject || index % 2 === 1);
  // The document with a number in the place of each value. Parsing it checks the keys and the punctuation.
  const gaps = [...values, undefined].map((range, index) =>
    bytes.subarray(values[index - 1]?.end, range?.start),
  );
  const outline = Buffer.concat(
    gaps.flatMap((gap, index) => (index === 0 ? [gap] : [Buffer.from(`${index - 1} `), gap])),
  );
  const children = values.map(({ start, end }) =>
    parseBytes(bytes.subarray(start, end), pieceBytes, depth + 1),
  );
  return JSON.parse(decoder.decode(outline), (_, value: unknown) =>
    typeof value === 'number' ? children[value] : value,
  );
}
