const BATCH_ITEMS = 500;
/** A report's long lists, its threads' calls, lie this deep. */
const MOST_DEPTH = 3;

/** The text of `JSON.stringify`, in pieces. As one string, a gigabyte's report would add 200 MB to the peak. */
export function* jsonPieces(value: unknown, depth = 0): Generator<string> {
  if (Array.isArray(value) && value.length > BATCH_ITEMS) {
    for (let start = 0; start < value.length; start += BATCH_ITEMS)
      yield (start === 0 ? '[' : ',') + JSON.stringify(value.slice(start, start + BATCH_ITEMS)).slice(1, -1);
    yield ']';
  } else if (typeof value === 'object' && value !== null && depth < MOST_DEPTH) {
    const isList = Array.isArray(value);
    const entries = Object.entries(value).filter(([, item]) => isList || item !== undefined);
    yield isList ? '[' : '{';
    for (const [index, [key, item]] of entries.entries()) {
      yield `${index > 0 ? ',' : ''}${isList ? '' : `${JSON.stringify(key)}:`}`;
      yield* jsonPieces(item, depth + 1);
    }
    yield isList ? ']' : '}';
  } else yield JSON.stringify(value ?? null);
}
