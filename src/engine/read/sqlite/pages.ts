import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { attempt } from '../../attempt';

// Reads the pages of a SQLite database that another program is writing: https://www.sqlite.org/fileformat2.html.
// The builds of SQLite that need no native module either load the whole file and miss its write-ahead log, or
// write lock files beside it. This takes no lock, writes nothing, and reads only the pages that are asked for.

export const LOG_SUFFIX = '-wal';
const HEADER_BYTES = 100;
const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;

export function isDatabase(head: Buffer): boolean {
  return head.toString('latin1', 0, 16) === 'SQLite format 3\0';
}

function readAt(descriptor: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, length, position));
}

/** The database as of its last commit when it was opened. */
export class Pages {
  /** Without the bytes that each page keeps in reserve. */
  readonly usableBytes: number;
  readonly count: number;
  private readonly pageBytes: number;
  private readonly main: number;
  private readonly log: number | undefined;
  /** Where the log has the newest committed copy of a page. */
  private readonly logged = new Map<number, number>();
  private readonly openedState: string;

  constructor(file: string) {
    this.main = openSync(file, 'r');
    this.log = attempt(() => openSync(file + LOG_SUFFIX, 'r'));
    this.openedState = this.state();
    const header = Buffer.concat([readAt(this.main, 0, HEADER_BYTES)], HEADER_BYTES);
    // The largest size does not fit its two bytes, and is written as 1.
    this.pageBytes = header.readUInt16BE(16) === 1 ? 65_536 : header.readUInt16BE(16);
    this.usableBytes = this.pageBytes - header.readUInt8(20);
    if (this.log !== undefined) this.readLog(this.log);
    this.count = Math.ceil(fstatSync(this.main).size / this.pageBytes) + this.logged.size;
  }

  /** From 1. */
  read(number: number): Buffer {
    const offset = this.logged.get(number);
    return offset === undefined || this.log === undefined
      ? readAt(this.main, (number - 1) * this.pageBytes, this.pageBytes)
      : readAt(this.log, offset, this.pageBytes);
  }

  /** False once the writer has moved its log into the database or begun it anew. What was read may then be of two moments. */
  isUnchanged(): boolean {
    return this.state() === this.openedState;
  }

  close(): void {
    closeSync(this.main);
    if (this.log !== undefined) closeSync(this.log);
  }

  private state(): string {
    const { mtimeMs, size } = fstatSync(this.main);
    return `${mtimeMs} ${size} ${this.log === undefined ? '' : readAt(this.log, 0, LOG_HEADER_BYTES).toString('hex')}`;
  }

  /** A frame is of the present log if it has the header's salt, and counts once a whole commit frame follows it. */
  private readLog(log: number): void {
    const header = readAt(log, 0, LOG_HEADER_BYTES);
    const salt = header.subarray(16, 24);
    const pending = new Map<number, number>();
    let earlierSum = header.subarray(24);
    for (let offset = LOG_HEADER_BYTES; ; offset += FRAME_HEADER_BYTES + this.pageBytes) {
      const frame = readAt(log, offset, FRAME_HEADER_BYTES);
      if (frame.length < FRAME_HEADER_BYTES || !frame.subarray(8, 16).equals(salt)) return;
      pending.set(frame.readUInt32BE(0), offset + FRAME_HEADER_BYTES);
      if (frame.readUInt32BE(4) > 0) {
        const summed = Buffer.concat([
          frame.subarray(0, 8),
          readAt(log, offset + FRAME_HEADER_BYTES, this.pageBytes),
        ]);
        if (!checksumOf(summed, earlierSum, header.readUInt8(3) % 2 === 1).equals(frame.subarray(16))) return;
        for (const [page, at] of pending) this.logged.set(page, at);
        pending.clear();
      }
      earlierSum = frame.subarray(16);
    }
  }
}

function checksumOf(bytes: Buffer, earlier: Buffer, isBigEndian: boolean): Buffer {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let [first, second] = [earlier.readUInt32BE(0), earlier.readUInt32BE(4)];
  for (let at = 0; at + 8 <= bytes.length; at += 8) {
    first = (first + view.getUint32(at, !isBigEndian) + second) >>> 0;
    second = (second + view.getUint32(at + 4, !isBigEndian) + first) >>> 0;
  }
  const sum = Buffer.alloc(8);
  sum.writeUInt32BE(first, 0);
  sum.writeUInt32BE(second, 4);
  return sum;
}
