import { constants, open, stat, type FileHandle } from 'node:fs/promises';
import type { TraceRecord } from '../../core/formats/reader/format';
import { documentRanges } from '../../core/basics/json-ranges';
import type { Source } from '../../core/model/block';
import { InputError } from '../../core/basics/input-error';
import {
  brokenDocument,
  MOST_RECORD_BYTES,
  NOT_JSON,
  opensDocument,
  parseJson,
  TOO_DEEP,
  tooLarge,
} from './json-text';

const CHUNK_BYTES = 2 ** 20;
const FINGERPRINT_BYTES = 256;
const NEWLINE = 10;

export interface RecordSink {
  /** Its value may be `TOO_DEEP`. */
  record(record: TraceRecord): void;
  damaged(source: Source): void;
  /** After each chunk. It may throw, to stop the read. */
  progress(readBytes: number): void;
}

async function readRange(handle: FileHandle, byteOffset: number, byteLength: number): Promise<Buffer> {
  const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(byteLength), 0, byteLength, byteOffset);
  return buffer.subarray(0, bytesRead);
}

/** The next chunk is read while this one is worked on. */
async function* chunksOf(handle: FileHandle, start: number, end: number): AsyncGenerator<Buffer> {
  const readAt = (at: number): Promise<Buffer> =>
    readRange(handle, at, Math.max(0, Math.min(CHUNK_BYTES, end - at)));
  for (let position = start, chunk = await readAt(position); chunk.length > 0;) {
    const next = readAt((position += chunk.length));
    // Where the caller stops early, nobody waits for it.
    next.catch(() => {});
    yield chunk;
    chunk = await next;
  }
}

export async function withFile<Result>(
  file: string,
  use: (handle: FileHandle) => Promise<Result>,
): Promise<Result> {
  // Opening a named pipe would otherwise wait for a writer, for ever.
  const handle = await open(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return await use(handle);
  } finally {
    await handle.close();
  }
}

/** It has no value where the bytes are no longer JSON. */
export async function readRecordAt(handle: FileHandle, source: Source): Promise<TraceRecord> {
  const bytes = await readRange(handle, source.byteOffset, source.byteLength);
  const value = parseJson(bytes);
  return value === NOT_JSON || value === TOO_DEEP ? { value: undefined, source } : { value, source, bytes };
}

/** A file of JSON Lines, or of pretty-printed JSON documents, that is read in instalments as it grows. */
export class RecordFile {
  /** The number of a last line that does not parse yet. It is read again when the file grows. */
  unfinishedLine: number | null = null;
  private byteOffset = 0;
  private line = 1;
  private hasContent = false;
  private isDocument = false;
  private seen = { sizeBytes: -1, modifiedMs: 0, inode: 0, fingerprint: Buffer.alloc(0) as Buffer };

  constructor(readonly file: string) {}

  /** Whether what has been read is still the start of the file. */
  async change(): Promise<'none' | 'appended' | 'rewritten'> {
    const { size, mtimeMs, ino } = await stat(this.file);
    const { sizeBytes, modifiedMs, inode } = this.seen;
    if (sizeBytes < 0) return 'appended';
    if (ino !== inode) return 'rewritten';
    if (size === sizeBytes && mtimeMs === modifiedMs) return 'none';
    if (this.isDocument || size <= sizeBytes) return 'rewritten';
    return (await withFile(this.file, (handle) => this.startsAsSeen(handle))) ? 'appended' : 'rewritten';
  }

  async readNew(sink: RecordSink): Promise<void> {
    await withFile(this.file, async (handle) => {
      const stats = await handle.stat();
      if (!stats.isFile())
        throw new InputError(`${this.file}: this is not a regular file. Save it to one first.`);
      const { size, mtimeMs, ino } = stats;
      const fingerprint = await fingerprintOf(handle, size);
      if (await this.readLines(handle, size, sink)) this.isDocument = true;
      this.seen = { sizeBytes: size, modifiedMs: mtimeMs, inode: ino, fingerprint };
      if (!(await this.startsAsSeen(handle)))
        throw new InputError(`${this.file}: it was rewritten while it was being read. Try again.`);
    });
  }

  /** True if the file turned out to be pretty-printed. */
  private async readLines(handle: FileHandle, sizeBytes: number, sink: RecordSink): Promise<boolean> {
    let pending: Buffer[] = [];
    this.unfinishedLine = null;
    let position = this.byteOffset;
    for await (const chunk of chunksOf(handle, position, sizeBytes)) {
      position += chunk.length;
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; start = end + 1, end = chunk.indexOf(NEWLINE, start)) {
        const piece = chunk.subarray(start, end);
        const bytes = pending.length > 0 ? Buffer.concat([...pending, piece]) : piece;
        pending = [];
        if (!this.offer(bytes, sink)) {
          if (!this.hasContent && (await this.offerDocuments(handle, sizeBytes, bytes, sink))) return true;
          this.hasContent = true;
          sink.damaged(this.sourceOf(bytes.length));
        }
        this.byteOffset += bytes.length + 1;
        this.line++;
      }
      pending.push(chunk.subarray(start));
      if (position - this.byteOffset > MOST_RECORD_BYTES) throw tooLarge(this.file, `line ${this.line}`);
      sink.progress(chunk.length);
    }
    const rest = Buffer.concat(pending);
    if (this.offer(rest, sink)) this.byteOffset += rest.length;
    else this.unfinishedLine = this.line;
    return false;
  }

  /** False where the bytes are not JSON. */
  private offer(bytes: Buffer, sink: RecordSink): boolean {
    const value = parseJson(bytes);
    if (value === NOT_JSON) return false;
    if (value === undefined) return true;
    this.hasContent = true;
    sink.record({ value, source: this.sourceOf(bytes.length), bytes });
    return true;
  }

  /** A first line that is no JSON by itself may open a document that is laid out over many. */
  private async offerDocuments(
    handle: FileHandle,
    sizeBytes: number,
    firstLine: Buffer,
    sink: RecordSink,
  ): Promise<boolean> {
    if (!/^\s*[[{]/.test(firstLine.toString('utf8', 0, 200))) return false;
    const isSurelyDocument = opensDocument(firstLine);
    if (sizeBytes > MOST_RECORD_BYTES) {
      if (isSurelyDocument) throw tooLarge(this.file, 'this JSON document');
      return false;
    }
    const all = await readRange(handle, this.byteOffset, sizeBytes - this.byteOffset);
    // Console exporters and `jq` write one document after another.
    const ranges = documentRanges(all);
    for (const [index, { start, end, linesBefore }] of ranges.entries()) {
      const bytes = all.subarray(start, end);
      const value = parseJson(bytes);
      const line = this.line + linesBefore;
      const source = { file: this.file, line, byteOffset: this.byteOffset + start, byteLength: end - start };
      if (value !== NOT_JSON && (index > 0 || bytes.includes(NEWLINE))) sink.record({ value, source, bytes });
      else if (index === 0 && isSurelyDocument) throw await brokenDocument(this.file, bytes, line);
      else if (index === 0) return false;
      else if (index === ranges.length - 1) this.unfinishedLine = line;
      else sink.damaged(source);
      sink.progress(bytes.length);
    }
    return ranges.length > 0;
  }

  private sourceOf(byteLength: number): Source {
    return { file: this.file, line: this.line, byteOffset: this.byteOffset, byteLength };
  }

  private async startsAsSeen(handle: FileHandle): Promise<boolean> {
    return this.seen.fingerprint.equals(await fingerprintOf(handle, this.seen.sizeBytes));
  }
}

/** The first and the last of a file's first `sizeBytes`. */
async function fingerprintOf(handle: FileHandle, sizeBytes: number): Promise<Buffer> {
  const length = Math.min(FINGERPRINT_BYTES, sizeBytes);
  return Buffer.concat(await Promise.all([0, sizeBytes - length].map((at) => readRange(handle, at, length))));
}
