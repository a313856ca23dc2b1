import type { Pages } from './pages';

// Tables and indexes are B-trees of records. Damage makes these functions throw.

export type Value = string | number | null;

export interface Cell {
  /** Of a table's row. */
  rowId: number;
  values(): Value[];
}

const FILE_HEADER_BYTES = 100;
const PAGE_TYPE = { innerIndex: 2, innerTable: 5, leafIndex: 10, leafTable: 13 };
/** SQLite's own limit. A deeper tree has a circle in it. */
const MOST_DEPTH = 20;
/** By serial type. */
const NUMBER_BYTES = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0];

/** Below 0 for a cell ahead of those that are wanted, and above 0 for one after them. */
type Compare = (cell: Cell) => number;

/** The cells of a tree that are wanted, in order. */
export function* cellsOf(
  pages: Pages,
  number: number,
  compare: Compare,
  seen = new Set<number>(),
  depth = 0,
): Iterable<Cell> {
  const page = pages.read(number);
  const start = number === 1 ? FILE_HEADER_BYTES : 0;
  const type = page.readUInt8(start);
  if (depth > MOST_DEPTH || seen.has(number) || !Object.values(PAGE_TYPE).includes(type))
    throw new RangeError('No tree.');
  seen.add(number);
  const isInner = type === PAGE_TYPE.innerIndex || type === PAGE_TYPE.innerTable;
  const below = (at: number): Iterable<Cell> =>
    isInner ? cellsOf(pages, page.readUInt32BE(at), compare, seen, depth + 1) : [];
  for (let index = 0; index < page.readUInt16BE(start + 3); index++) {
    const offset = page.readUInt16BE(start + (isInner ? 12 : 8) + 2 * index);
    const cell = cellAt(pages, page, offset + (isInner ? 4 : 0), type);
    const order = compare(cell);
    if (order >= 0) yield* below(offset);
    if (order > 0) return;
    if (order === 0 && type !== PAGE_TYPE.innerTable) yield cell;
  }
  yield* below(start + 8);
}

function cellAt(pages: Pages, page: Buffer, offset: number, type: number): Cell {
  const [first, afterFirst] = varint(page, offset);
  if (type === PAGE_TYPE.innerTable) return { rowId: first, values: () => [] };
  const isRow = type === PAGE_TYPE.leafTable;
  const [rowId, start] = isRow ? varint(page, afterFirst) : [0, afterFirst];
  return { rowId, values: () => recordOf(payloadOf(pages, page.subarray(start), first, isRow)) };
}

/** What does not fit its page goes on in a chain of others. The formulas are the file format's. */
function payloadOf(pages: Pages, cell: Buffer, length: number, isRow: boolean): Buffer {
  const usable = pages.usableBytes;
  const most = isRow ? usable - 35 : Math.floor(((usable - 12) * 64) / 255) - 23;
  if (length <= most) return cell.subarray(0, length);
  if (length > pages.count * usable) throw new RangeError('Longer than the file.');
  const least = Math.floor(((usable - 12) * 32) / 255) - 23;
  const fitting = least + ((length - least) % (usable - 4));
  const local = fitting <= most ? fitting : least;
  const pieces = [cell.subarray(0, local)];
  for (let next = cell.readUInt32BE(local), rest = length - local; rest > 0; rest -= usable - 4) {
    const page = pages.read(next);
    pieces.push(page.subarray(4, usable));
    next = page.readUInt32BE(0);
  }
  return Buffer.concat(pieces, length);
}

/** Text and blobs are both read as UTF-8. */
function recordOf(payload: Buffer): Value[] {
  const values: Value[] = [];
  const [headerBytes, firstType] = varint(payload, 0);
  for (let at = firstType, offset = headerBytes; at < headerBytes;) {
    const [type, next] = varint(payload, at);
    const length = NUMBER_BYTES[type] ?? Math.floor((type - 12) / 2);
    values.push(valueOf(type, payload.subarray(offset, offset + length)));
    [at, offset] = [next, offset + length];
  }
  return values;
}

function valueOf(type: number, bytes: Buffer): Value {
  if (type === 0) return null;
  if (type <= 5) return bytes.readIntBE(0, bytes.length);
  if (type <= 7) return type === 6 ? Number(bytes.readBigInt64BE()) : bytes.readDoubleBE();
  return type <= 9 ? type - 8 : bytes.toString();
}

/** The number, and the offset after it. */
function varint(bytes: Buffer, offset: number): [number, number] {
  let value = 0;
  for (let at = offset; at < offset + 8; at++) {
    const byte = bytes.readUInt8(at);
    value = value * 128 + (byte % 128);
    if (byte < 128) return [value, at + 1];
  }
  return [value * 256 + bytes.readUInt8(offset + 8), offset + 9];
}
