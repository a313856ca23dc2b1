import type { TraceRecord } from './format';
import { asArray, asObject } from './json';
import { childRanges, type JsonRange } from './json-ranges';

// A part of a record is a record, with its own line and bytes. A block that has a part for its
// source opens at the right line of a document, and its text is read back from that part alone.

type Key = string | number;

const decoder = new TextDecoder();
const rangesByRecord = new WeakMap<TraceRecord, Map<Key, JsonRange>>();

/** A part that is missing has no value, and the source of what should hold it. */
export function partAt(record: TraceRecord, ...path: Key[]): TraceRecord {
  return path.reduce(childOf, record);
}

/** The items of the array at a path. */
export function itemsAt(record: TraceRecord, ...path: Key[]): TraceRecord[] {
  const list = partAt(record, ...path);
  return asArray(list.value).map((_, index) => childOf(list, index));
}

/** The items of a record that is an array. Any other record is its own one item. */
export function itemsOrSelf(record: TraceRecord): TraceRecord[] {
  return Array.isArray(record.value) ? itemsAt(record) : [record];
}

function childOf(record: TraceRecord, key: Key): TraceRecord {
  const { source, bytes } = record;
  const value = typeof key === 'number' ? asArray(record.value)[key] : asObject(record.value)[key];
  const range = value === undefined || !bytes ? undefined : rangesOf(record, bytes).get(key);
  if (!range) return { value, source };
  const { start, end, linesBefore } = range;
  return {
    value,
    source: {
      file: source.file,
      line: source.line + linesBefore,
      byteOffset: source.byteOffset + start,
      byteLength: end - start,
    },
    bytes: bytes?.subarray(start, end),
  };
}

function rangesOf(record: TraceRecord, bytes: Uint8Array): Map<Key, JsonRange> {
  let byKey = rangesByRecord.get(record);
  if (byKey) return byKey;
  const ranges = childRanges(bytes);
  byKey = new Map(Array.isArray(record.value) ? ranges.entries() : membersOf(ranges, bytes));
  rangesByRecord.set(record, byKey);
  return byKey;
}

function membersOf(ranges: JsonRange[], bytes: Uint8Array): [Key, JsonRange][] {
  return ranges.flatMap(({ start, end }, index): [Key, JsonRange][] => {
    const value = index % 2 === 0 ? ranges[index + 1] : undefined;
    return value ? [[JSON.parse(decoder.decode(bytes.subarray(start, end))) as string, value]] : [];
  });
}
