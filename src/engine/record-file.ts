import { open, stat, type FileHandle } from 'node:fs/promises';
import type { TraceRecord } from '../core/formats/format';
import type { Source } from '../core/model/block';
import { InputError } from '../core/model/input-error';

/** A line or a document must fit in one string, and the engine's strings end at 512 MB. */
export const MAX_RECORD_BYTES = 400 * 2 ** 20;
const CHUNK_BYTES = 2 ** 20;
const FINGERPRINT_BYTES = 256;
const NEWLINE = 10;

export interface RecordSink {
  record(record: TraceRecord): void;
  damaged(source: Source): void;
  /** After each chunk. It may throw, to stop the read. */
  progress(readBytes: number): void;
}

const decoder = new TextDecoder();

/** Undefined for white space alone. Throws on anything else that is not JSON. */
function parseJson(bytes: Uint8Array): unknown {
  const text = decoder.decode(bytes);
  return text.length < 1000 && text.trim() === '' ? undefined : JSON.parse(text);
}

export async function readRange(handle: FileHandle, byteOffset: number, byteLength: number): Promise<Buffer> {
  const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(byteLength), 0, byteLength, byteOffset);
  return buffer.subarray(0, bytesRead);
}

export async function withFile<Result>(
  file: string,
  use: (handle: FileHandle) => Promise<Result>,
): Promise<Result> {
  const handle = await open(file, 'r');
  try {
    return await use(handle);
  } finally {
    await handle.close();
  }
}

/** Undefined where the bytes are no longer JSON. */
export async function readRecordAt(
  handle: FileHandle,
  { byteOffset, byteLength }: Pick<Source, 'byteOffset' | 'byteLength'>,
): Promise<unknown> {
  const bytes = await readRange(handle, byteOffset, byteLength);
  try {
    return parseJson(bytes);
  } catch {
    return undefined;
  }
}

/** A file of JSON Lines, or one JSON document, that is read in instalments as it grows. */
export class RecordFile {
  /** The number of a last line that does not parse yet. It is read again when the file grows. */
  unfinishedLine: number | null = null;
  private byteOffset = 0;
  private line = 1;
  private hasContent = false;
  private isDocument = false;
  private seen = { sizeBytes: -1, modifiedMs: 0, fingerprint: Buffer.alloc(0) as Buffer };

  constructor(readonly file: string) {}

  /** Whether what has been read is still the start of the file. */
  async change(): Promise<'none' | 'appended' | 'rewritten'> {
    const { size, mtimeMs } = await stat(this.file);
    const { sizeBytes, modifiedMs, fingerprint } = this.seen;
    if (size === sizeBytes && mtimeMs === modifiedMs) return 'none';
    if (this.isDocument || size <= sizeBytes) return 'rewritten';
    return fingerprint.equals(await withFile(this.file, (handle) => this.fingerprint(handle)))
      ? 'appended'
      : 'rewritten';
  }

  async readNew(sink: RecordSink): Promise<void> {
    await withFile(this.file, async (handle) => {
      const { size, mtimeMs } = await handle.stat();
      if (await this.readLines(handle, size, sink)) this.isDocument = true;
      this.seen = { sizeBytes: size, modifiedMs: mtimeMs, fingerprint: await this.fingerprint(handle) };
    });
  }

  /** True if the file turned out to be one document. */
  private async readLines(handle: FileHandle, sizeBytes: number, sink: RecordSink): Promise<boolean> {
    let pending: Buffer[] = [];
    this.unfinishedLine = null;
    for (let position = this.byteOffset; position < sizeBytes;) {
      const chunk = await readRange(handle, position, Math.min(CHUNK_BYTES, sizeBytes - position));
      if (chunk.length === 0) break;
      position += chunk.length;
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; start = end + 1, end = chunk.indexOf(NEWLINE, start)) {
        const piece = chunk.subarray(start, end);
        const bytes = pending.length > 0 ? Buffer.concat([...pending, piece]) : piece;
        pending = [];
        if (!this.offer(bytes, sink)) {
          if (!this.hasContent && (await this.offerDocument(handle, sizeBytes, sink))) return true;
          this.hasContent = true;
          sink.damaged(this.sourceOf(bytes.length));
        }
        this.byteOffset += bytes.length + 1;
        this.line++;
      }
      pending.push(chunk.subarray(start));
      this.refuseLongLine(position - this.byteOffset);
      sink.progress(chunk.length);
    }
    const rest = Buffer.concat(pending);
    if (this.offer(rest, sink)) this.byteOffset += rest.length;
    else this.unfinishedLine = this.line;
    return false;
  }

  /** False where the bytes are not JSON. */
  private offer(bytes: Buffer, sink: RecordSink): boolean {
    let value: unknown;
    try {
      value = parseJson(bytes);
    } catch {
      return false;
    }
    if (value === undefined) return true;
    this.hasContent = true;
    sink.record({ value, source: this.sourceOf(bytes.length) });
    return true;
  }

  /** A first line that is no JSON by itself may open a document that is laid out over many. */
  private async offerDocument(handle: FileHandle, sizeBytes: number, sink: RecordSink): Promise<boolean> {
    const source = this.sourceOf(sizeBytes - this.byteOffset);
    const value = source.byteLength <= MAX_RECORD_BYTES ? await readRecordAt(handle, source) : undefined;
    if (value !== undefined) sink.record({ value, source });
    return value !== undefined;
  }

  private refuseLongLine(lineBytes: number): void {
    if (lineBytes <= MAX_RECORD_BYTES) return;
    throw new InputError(
      `${this.file}: line ${this.line} is longer than the limit of ${MAX_RECORD_BYTES / 2 ** 20} MB.`,
    );
  }

  private sourceOf(byteLength: number): Source {
    return { file: this.file, line: this.line, byteOffset: this.byteOffset, byteLength };
  }

  /** The first and the last bytes that have been read. */
  private async fingerprint(handle: FileHandle): Promise<Buffer> {
    const length = Math.min(FINGERPRINT_BYTES, this.byteOffset);
    return Buffer.concat([
      await readRange(handle, 0, length),
      await readRange(handle, this.byteOffset - length, length),
    ]);
  }
}
