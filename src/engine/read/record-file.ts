import type { TraceRecord } from '../../core/formats/reader/format';
import { documentRanges } from '../../core/basics/json-ranges';
import type { Source } from '../../core/model/block';
import { InputError } from '../../core/basics/input-error';
import { brokenDocument, MOST_RECORD_BYTES, NOT_JSON, opensDocument, parseJson, tooLarge } from './json-text';
import { openBytes, storedStats, withBytes, type FileBytes } from './file-bytes';
import { LineCutter, type Line } from './lines';
import { STANDARD_INPUT } from './standard-input';

const CHUNK_BYTES = 2 ** 20;
/** A guess at how much of each end of what was read tells a file that was written over from one that grew. */
const FINGERPRINT_BYTES = 256;

export interface RecordSink {
  /** Its value may be `TOO_DEEP`. */
  record(record: TraceRecord): void;
  damaged(source: Source): void;
  /** Takes out of a line what is not worth parsing. */
  shorten?(line: Buffer): Buffer;
  /** After each chunk, with the size of a record that is yet to be parsed. It may throw, to stop the read. */
  progress(readBytes: number, pendingBytes?: number): void;
}

/** The next chunk is read while this one is worked on. */
async function* chunksOf(content: FileBytes, start: number): AsyncGenerator<Buffer> {
  const readAt = async (at: number): Promise<Buffer> =>
    at < content.sizeBytes
      ? content.read(at, Math.min(CHUNK_BYTES, content.sizeBytes - at))
      : Buffer.alloc(0);
  for (let position = start, chunk = await readAt(position); chunk.length > 0;) {
    const next = readAt((position += chunk.length));
    // Where the caller stops early, nobody waits for it.
    next.catch(() => {});
    yield chunk;
    chunk = await next;
  }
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
  private held: FileBytes | undefined;

  constructor(readonly file: string) {}

  /** Its text is not what an editor would show of the file. */
  get isHeld(): boolean {
    return this.held !== undefined;
  }

  /** What was compressed is not unpacked a second time. */
  async open(): Promise<FileBytes> {
    return this.held ?? openBytes(this.file);
  }

  /** Whether what has been read is still the start of the file. */
  async change(): Promise<'none' | 'appended' | 'rewritten'> {
    const { sizeBytes, modifiedMs, inode } = this.seen;
    if (this.file === STANDARD_INPUT) return sizeBytes < 0 ? 'appended' : 'none';
    const { sizeBytes: size, modifiedMs: mtimeMs, inode: ino } = storedStats(this.file);
    if (sizeBytes < 0) return 'appended';
    if (ino !== inode) return 'rewritten';
    if (size === sizeBytes && mtimeMs === modifiedMs) return 'none';
    if (this.isDocument || this.held || size <= sizeBytes) return 'rewritten';
    return (await withBytes(this.open(), (content) => this.startsAsSeen(content))) ? 'appended' : 'rewritten';
  }

  async readNew(sink: RecordSink): Promise<void> {
    await withBytes(this.open(), async (content) => {
      if (content.isHeld) this.held = content;
      const fingerprint = fingerprintOf(content, content.sizeBytes);
      if (await this.readLines(content, sink)) this.isDocument = true;
      this.seen = { ...content.stored, fingerprint };
      if (!content.isHeld && !this.startsAsSeen(content))
        throw new InputError(`${this.file}: it was rewritten while it was being read. Try again.`);
    });
  }

  /** True if the file turned out to be pretty-printed. */
  private async readLines(content: FileBytes, sink: RecordSink): Promise<boolean> {
    const cutter = new LineCutter(this.file, this.byteOffset, this.line);
    let position = this.byteOffset;
    this.unfinishedLine = null;
    for await (const chunk of chunksOf(content, position)) {
      for (const line of cutter.cut(chunk)) {
        if (this.offer(line, sink)) continue;
        if (!this.hasContent && (await this.offerDocuments(content, line, sink))) return true;
        this.hasContent = true;
        sink.damaged(line.source);
      }
      const pendingBytes = (position += chunk.length) - cutter.byteOffset;
      if (pendingBytes > MOST_RECORD_BYTES) throw tooLarge(this.file, `line ${cutter.line}`);
      sink.progress(chunk.length, pendingBytes);
    }
    const isFinished = this.offer(cutter.rest(), sink);
    this.byteOffset = isFinished ? position : cutter.byteOffset;
    this.line = cutter.line;
    if (!isFinished) this.unfinishedLine = cutter.line;
    return false;
  }

  /** False where the bytes are not JSON. */
  private offer({ bytes, source }: Line, sink: RecordSink): boolean {
    const value = parseJson(sink.shorten?.(bytes) ?? bytes);
    if (value === NOT_JSON) return false;
    if (value === undefined) return true;
    this.hasContent = true;
    sink.record({ value, source, bytes });
    return true;
  }

  /** A first line that is no JSON by itself may open a document that is laid out over many. */
  private async offerDocuments(content: FileBytes, first: Line, sink: RecordSink): Promise<boolean> {
    const { byteOffset } = first.source;
    const { sizeBytes } = content;
    if (!/^\s*[[{]/.test(first.bytes.toString('utf8', 0, 200))) return false;
    const isSurelyDocument = opensDocument(first.bytes);
    if (sizeBytes > MOST_RECORD_BYTES) {
      if (isSurelyDocument) throw tooLarge(this.file, 'this JSON document');
      return false;
    }
    sink.progress(0, sizeBytes - byteOffset);
    const all = await content.read(byteOffset, sizeBytes - byteOffset);
    // Console exporters and `jq` write one document after another.
    const ranges = documentRanges(all);
    for (const [index, { start, end, linesBefore }] of ranges.entries()) {
      const bytes = all.subarray(start, end);
      const value = parseJson(bytes);
      const line = first.source.line + linesBefore;
      const source = { file: this.file, line, byteOffset: byteOffset + start, byteLength: end - start };
      if (value !== NOT_JSON && (index > 0 || bytes.includes('\n'))) sink.record({ value, source, bytes });
      else if (index === 0 && isSurelyDocument) throw await brokenDocument(this.file, bytes, line);
      else if (index === 0) return false;
      else if (index === ranges.length - 1) this.unfinishedLine = line;
      else sink.damaged(source);
      sink.progress(bytes.length);
    }
    return ranges.length > 0;
  }

  private startsAsSeen(content: FileBytes): boolean {
    return this.seen.fingerprint.equals(fingerprintOf(content, this.seen.sizeBytes));
  }
}

/** The first and the last of a file's first `sizeBytes`. */
function fingerprintOf(content: FileBytes, sizeBytes: number): Buffer {
  const length = Math.min(FINGERPRINT_BYTES, sizeBytes);
  return Buffer.concat([0, sizeBytes - length].map((at) => content.peek(at, length)));
}
