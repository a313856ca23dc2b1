import type { Reread } from '../../core/formats/reader/format';
import type { Source } from '../../core/model/block';
import { openBytes, type FileBytes } from './file-bytes';
import { NOT_JSON, parseJson, TOO_DEEP } from './json-text';
import type { RecordFile } from './record-file';

/** Neighbouring records are mostly wanted together, and reading this much takes no longer than reading one. */
const STRETCH_BYTES = 2 ** 16;

/**
 * Lends a function that reads records again, one at a time. A record has no value where its bytes are no longer JSON.
 * Of `files`, what was compressed is not unpacked a second time.
 */
export async function withReread<Result>(
  files: RecordFile[],
  use: (reread: Reread) => Result | Promise<Result>,
): Promise<Result> {
  const stretches = new Stretches(new Map(files.map((known) => [known.file, known])));
  try {
    return await use(async (source) => {
      const bytes = await stretches.bytesAt(source);
      const value = parseJson(bytes);
      return value === NOT_JSON || value === TOO_DEEP
        ? { value: undefined, source }
        : { value, source, bytes };
    });
  } finally {
    await stretches.close();
  }
}

/** Keeps one file open, and the stretch of it that was read last. */
class Stretches {
  private opened: { file: string; content: FileBytes } | undefined;
  private start = 0;
  private bytes: Buffer = Buffer.alloc(0);

  constructor(private readonly files: Map<string, RecordFile>) {}

  async bytesAt({ file, byteOffset, byteLength }: Source): Promise<Buffer> {
    const end = byteOffset + byteLength;
    if (this.opened?.file !== file || byteOffset < this.start || end > this.start + this.bytes.length) {
      const content = await this.open(file);
      // Fixed borders serve a reader that goes backwards too.
      this.start = byteOffset - (byteOffset % STRETCH_BYTES);
      // This lets a cancellation or another request in, and takes less time than a read on another thread.
      await new Promise(setImmediate);
      this.bytes = content.peek(this.start, Math.ceil(end / STRETCH_BYTES) * STRETCH_BYTES - this.start);
    }
    return this.bytes.subarray(byteOffset - this.start, end - this.start);
  }

  async close(): Promise<void> {
    const { opened } = this;
    this.opened = undefined;
    await opened?.content.close();
  }

  private async open(file: string): Promise<FileBytes> {
    if (this.opened?.file === file) return this.opened.content;
    await this.close();
    const content = await (this.files.get(file)?.open() ?? openBytes(file));
    this.opened = { file, content };
    return content;
  }
}
