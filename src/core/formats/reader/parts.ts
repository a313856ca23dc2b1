import type { Source } from '../../model/block';
import type { TraceRecord } from './format';
import { asArray, asObject, isObject, type JsonObject } from '../../basics/json';
import { childRanges, type JsonRange } from '../../basics/json-ranges';

// A part of a record is a record, with its own line and bytes. A block that has a part for its
// source opens at the right line of a document, and its text is read back from that part alone.

type Key = string | number;
type Test = (value: JsonObject) => boolean;

/** OTLP's spans lie six levels down. The other three are a guess at what a list or an API's answer adds. */
const MOST_CONTAINER_DEPTH = 9;
/** Guesses, which keep the test of a large document quick. */
const MOST_TRIED = { items: 3, members: 30 };
const decoder = new TextDecoder();
const rangesByRecord = new WeakMap<TraceRecord, Map<Key, JsonRange>>();

/** A part that is missing has no value, and the source of what should hold it. */
export function partAt(record: TraceRecord, ...path: Key[]): TraceRecord {
  return path.reduce(childOf, record);
}

/** The whole record as a source, at the line of a part that no reader takes by itself. */
export function lineAt(record: TraceRecord, ...path: Key[]): Source {
  return { ...record.source, line: partAt(record, ...path).source.line };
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

/** The outermost objects that pass a test, in whatever containers a tool has put them. */
export function findParts(record: TraceRecord, test: Test, depth = MOST_CONTAINER_DEPTH): TraceRecord[] {
  const { value } = record;
  if (isObject(value) && test(value)) return [record];
  if (depth === 0) return [];
  return containedKeys(value).flatMap((key) => findParts(childOf(record, key), test, depth - 1));
}

/** Whether `findParts` would find any, judged from the start of each container. */
export function holds(value: unknown, test: Test, depth = MOST_CONTAINER_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (isObject(value) && test(value)) return true;
  const items = Array.isArray(value)
    ? value.slice(0, MOST_TRIED.items)
    : Object.values(value).slice(0, MOST_TRIED.members);
  return depth > 0 && items.some((item) => holds(item, test, depth - 1));
}

function containedKeys(value: unknown): Key[] {
  const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(asObject(value));
  return entries.flatMap(([key, item]) => (typeof item === 'object' && item !== null ? key : []));
}
