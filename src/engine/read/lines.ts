import type { Source } from '../../core/model/block';

const NEWLINE = 10;

export interface Line {
  /** Without the line break. */
  bytes: Buffer;
  source: Source;
}

/** Cuts a file's chunks into lines, and knows where each lies. */
export class LineCutter {
  private readonly pending: Buffer[] = [];

  /** The offset and the number are those of the line that comes next. */
  constructor(
    private readonly file: string,
    public byteOffset = 0,
    public line = 1,
  ) {}

  /** The lines that end in this chunk. */
  cut(chunk: Buffer): Line[] {
    const lines: Line[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; start = end + 1, end = chunk.indexOf(NEWLINE, start)) {
      const piece = chunk.subarray(start, end);
      const bytes = this.pending.length > 0 ? Buffer.concat([...this.pending.splice(0), piece]) : piece;
      lines.push(this.lineOf(bytes));
      this.byteOffset += bytes.length + 1;
      this.line++;
    }
    this.pending.push(chunk.subarray(start));
    return lines;
  }

  /** What follows the last line break. */
  rest(): Line {
    return this.lineOf(Buffer.concat(this.pending));
  }

  private lineOf(bytes: Buffer): Line {
    const { file, line, byteOffset } = this;
    return { bytes, source: { file, line, byteOffset, byteLength: bytes.length } };
  }
}
