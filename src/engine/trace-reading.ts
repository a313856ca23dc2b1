import { FORMATS, recogniseFormat } from '../core/formats';
import { TraceBuilder } from '../core/formats/builder';
import type { Format, Reader, TraceRecord } from '../core/formats/format';
import type { Source } from '../core/model/block';
import { InputError } from '../core/model/input-error';
import type { Problem, Trace } from '../core/model/trace';
import { explainFileError } from './file-errors';
import { MOST_HEAD_LINES } from './file-head';
import { folderOf, resolveBeside } from './folder';
import { RecordFile, type RecordSink } from './record-file';

export interface ReadOptions {
  signal?: AbortSignal;
  onProgress?: (readBytes: number) => void;
}

/** One pass over a trace and its side files, which can go on for as long as they only grow. */
export class TraceReading {
  private readonly main: RecordFile;
  private readonly sideFiles = new Map<string, RecordFile>();
  /** What was read before a format was recognised. A damaged line has no value. */
  private readonly head: TraceRecord[] = [];
  private started: { format: Format; builder: TraceBuilder; reader: Reader } | undefined;
  private unreadable: Problem[] = [];

  constructor(readonly file: string) {
    this.main = new RecordFile(file);
  }

  /** Throws where the file is no trace. */
  result(): { trace: Trace; format: Format } {
    if (!this.started) throw this.refusal();
    const { builder, format } = this.started;
    const message = 'The last line is incomplete, and was skipped.';
    const unfinished = this.files().flatMap(({ file, unfinishedLine: line }) =>
      line === null ? [] : { file, line, message },
    );
    return {
      trace: { ...builder.trace, problems: [...builder.trace.problems, ...this.unreadable, ...unfinished] },
      format,
    };
  }

  /** Reads what is new. After `rewritten` or an error, only a new reading is right. */
  async catchUp(options: ReadOptions): Promise<'none' | 'appended' | 'rewritten'> {
    const grown = new Set<RecordFile>();
    for (const file of this.files()) {
      const change = await file.change().catch((error: unknown) => {
        if (file === this.main) throw explainFileError(error, this.file);
        return 'rewritten';
      });
      if (change === 'rewritten') return change;
      if (change === 'appended') grown.add(file);
    }
    const sink = this.sink(options);
    if (grown.delete(this.main)) {
      await this.main
        .readNew(sink)
        .catch((error: unknown) => Promise.reject(explainFileError(error, this.file)));
    } else if (grown.size === 0 && (await this.newSideFiles()).length === 0) return 'none';
    this.unreadable = [];
    for (
      let files = [...grown, ...(await this.newSideFiles())];
      files.length > 0;
      files = await this.newSideFiles()
    ) {
      for (const file of files) await this.readSideFile(file, sink);
    }
    await this.started?.builder.exactCounts.settle();
    return 'appended';
  }

  files(): RecordFile[] {
    return [this.main, ...this.sideFiles.values()];
  }

  private async newSideFiles(): Promise<RecordFile[]> {
    const paths = (await this.started?.reader.sideFiles?.(folderOf(this.file))) ?? [];
    const files = new Set(paths.flatMap((path) => resolveBeside(this.file, path) ?? []));
    return [...files]
      .filter((file) => file !== this.file && !this.sideFiles.has(file))
      .map((file) => new RecordFile(file));
  }

  /** A side file that cannot be read is named, and the rest of the trace still shows. */
  private async readSideFile(side: RecordFile, sink: RecordSink): Promise<void> {
    this.sideFiles.set(side.file, side);
    try {
      await side.readNew(sink);
    } catch (error) {
      const explained = explainFileError(error, 'Left out');
      if (!(explained instanceof InputError)) throw error;
      this.unreadable.push({ file: side.file, line: 1, message: explained.message });
    }
  }

  private sink({ signal, onProgress }: ReadOptions): RecordSink {
    let readBytes = 0;
    return {
      record: (record) => this.take(record),
      damaged: (source: Source) => this.take({ value: undefined, source }),
      progress(chunkBytes) {
        signal?.throwIfAborted();
        onProgress?.((readBytes += chunkBytes));
      },
    };
  }

  private take(record: TraceRecord): void {
    if (!this.started) return this.recognise(record);
    const { builder, reader } = this.started;
    if (record.value === undefined)
      return builder.addProblem(record.source, 'This line is not valid JSON, and was skipped.');
    try {
      reader.read(record);
    } catch (error) {
      // JSON that is nested deeper than the stack allows can be parsed, but not written out again.
      if (!(error instanceof RangeError)) throw error;
      builder.addProblem(record.source, 'This record is nested too deeply, and was skipped.');
    }
  }

  private recognise(record: TraceRecord): void {
    this.head.push(record);
    const format = recogniseFormat(record.value);
    if (!format && this.head.length >= MOST_HEAD_LINES) throw this.refusal();
    if (!format) return;
    const builder = new TraceBuilder(this.file, format);
    this.started = { format, builder, reader: format.createReader(builder) };
    for (const earlier of this.head.splice(0)) this.take(earlier);
  }

  private refusal(): InputError {
    const isEmpty = this.head.length === 0 && this.main.unfinishedLine === null;
    const isJson = this.head.some(({ value }) => typeof value === 'object');
    const cause = isEmpty
      ? 'the file is empty'
      : isJson
        ? 'this is not a trace in a known format'
        : 'this is not valid JSON or JSON Lines in UTF-8';
    return new InputError(
      `${this.file}: ${cause}. Supported: ${FORMATS.map(({ name }) => name).join(', ')}.`,
    );
  }
}
