import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { recogniseFormat } from '../../core/formats';
import { TraceBuilder } from '../../core/formats/reader/builder';
import type { Format, Reader, TraceRecord } from '../../core/formats/reader/format';
import type { Source } from '../../core/model/block';
import { plural } from '../../core/wording/quantities';
import { InputError } from '../../core/basics/input-error';
import type { Problem, Trace } from '../../core/model/trace';
import { explainFileError } from '../file-errors';
import { MOST_HEAD_LINES } from './file-head';
import { plainPath, storedPath } from './file-bytes';
import { HomeFolder, homesOf, leadsOutside, type SharedFolders } from './folder';
import { STANDARD_INPUT } from './standard-input';
import { PAST_NESTING_LIMIT, TOO_DEEP } from './json-text';
import { readerHost } from './reader-host';
import { RecordFile, type RecordSink } from './record-file';
import { refusalOf } from './refusal';
import { withReread } from './reread';
import { readRunRecords } from './run-records';
import { mainFileIn, TraceFolder } from './trace-folder';
import { emptying } from './unused-member';

export type Change = 'none' | 'appended' | 'rewritten';

export interface ReadOptions {
  signal?: AbortSignal;
  /** `pendingBytes` is the size of a record that is about to be parsed whole. */
  onProgress?: (readBytes: number, pendingBytes: number) => void;
}

interface Started {
  format: Format;
  builder: TraceBuilder;
  reader: Reader;
}

/** One pass over a trace and its side files, which can go on for as long as they only grow. */
export class TraceReading {
  /** Unknown until the first read. */
  private main: RecordFile | TraceFolder | undefined;
  private readonly sideFiles = new Map<string, RecordFile>();
  /** What was read before a format was recognised. A damaged line has no value. */
  private readonly head: TraceRecord[] = [];
  private started: Started | undefined;
  private shorten: ((line: Buffer) => Buffer) | undefined;
  private unreadable: Problem[] = [];
  /** Where side files may lie. The first that has some is kept. */
  private homes: HomeFolder[] = [];

  constructor(
    readonly file: string,
    private readonly run = 1,
    private readonly shared?: SharedFolders,
  ) {}

  /** Throws where the file is no trace. */
  result(): { trace: Trace; format: Format } {
    if (!this.started) throw this.refusal();
    const { builder, format } = this.started;
    const runCount = Math.max(1, builder.runs.list.titles.length);
    if (this.run > runCount)
      throw new InputError(
        `${this.file}: there is no run ${this.run}. The file holds ${plural(runCount, 'run')}.`,
      );
    const leftOut = this.main instanceof TraceFolder ? this.main.leftOut : [];
    const message = 'The last line is incomplete, and was skipped.';
    const unfinished = this.files().flatMap(({ file, unfinishedLine: line }) =>
      line === null ? [] : { file, line, message, isNote: true, isUnfinished: true },
    );
    return {
      trace: {
        ...builder.trace,
        problems: [
          ...builder.trace.problems,
          ...this.started.reader.doubts(),
          ...this.unreadable,
          ...leftOut,
          ...unfinished,
        ],
      },
      format,
    };
  }

  /** Reads what is new. After `rewritten` or an error, only a new reading is right. */
  catchUp(options: ReadOptions): Promise<Change> {
    // The error names its own file, which may be one of the product's and not the trace.
    return this.readNew(this.sink(options)).catch((error: unknown) =>
      Promise.reject(explainFileError(error, (error as NodeJS.ErrnoException).path ?? this.file)),
    );
  }

  /** For a reading of `NO_RUN`: reads one run from its own records. The result cannot catch up. */
  async readOnly(run: number, options: ReadOptions): Promise<TraceReading> {
    if (!this.started) throw this.refusal();
    const { runs, trace } = this.started.builder;
    const sources = runs.sources.get(run) ?? [];
    const part = new TraceReading(this.file, run, this.shared);
    const { builder } = part.start(this.started.format);
    builder.runs.takeAllAs(run, runs.list.titles);
    // What could not be read may have been of any run.
    builder.trace.problems.push(...trace.problems);
    part.unreadable = [...this.unreadable];
    part.homes = this.homes;
    if (this.main instanceof RecordFile) part.main = this.main;
    for (const { file } of sources) {
      const known = this.sideFiles.get(file);
      if (known) part.sideFiles.set(file, known);
    }
    const sink = part.sink(options);
    await readRunRecords(part.files(), sources, sink);
    await part.readRest(await part.newSideFiles(), sink);
    return part;
  }

  files(): RecordFile[] {
    return [...(this.main instanceof RecordFile ? [this.main] : []), ...this.sideFiles.values()];
  }

  private async openMain(): Promise<RecordFile | TraceFolder> {
    if (this.file === STANDARD_INPUT) return new RecordFile(this.file);
    const file = statSync(storedPath(this.file)).isDirectory() ? await mainFileIn(this.file) : this.file;
    if (!file) return new TraceFolder(this.file);
    this.homes = homesOf(file).map((path) => new HomeFolder(path, this.shared));
    return new RecordFile(file);
  }

  private async readNew(sink: RecordSink): Promise<Change> {
    const isFirst = this.main === undefined;
    this.main ??= await this.openMain();
    const grown = await this.grownFiles();
    if (!grown) return 'rewritten';
    const hasMainGrown = this.main instanceof RecordFile && grown.delete(this.main);
    const cannotResume = !isFirst && this.started?.reader.finish !== undefined;
    if (hasMainGrown && cannotResume) return 'rewritten';
    if (hasMainGrown) await (this.main as RecordFile).readNew(sink);
    const added = await this.newSideFiles();
    if (!hasMainGrown && grown.size === 0 && added?.length === 0) return 'none';
    if (!added || cannotResume) return 'rewritten';
    this.unreadable = [];
    await this.readRest([...grown, ...added], sink);
    return 'appended';
  }

  /** Side files can name further ones. */
  private async readRest(sideFiles: RecordFile[] | undefined, sink: RecordSink): Promise<void> {
    for (let added = sideFiles; added?.length; added = await this.newSideFiles()) {
      for (const file of added) await this.readSideFile(file, sink);
    }
    await this.finish(sink);
    await this.started?.builder.exactCounts.settle();
  }

  /** Undefined if one of the files was rewritten. */
  private async grownFiles(): Promise<Set<RecordFile> | undefined> {
    const grown = new Set<RecordFile>();
    for (const file of this.files()) {
      const change = await file.change().catch(() => 'rewritten');
      if (change === 'rewritten') return undefined;
      if (change === 'appended') grown.add(file);
    }
    return grown;
  }

  /** Undefined if a folder's new file belongs ahead of one that has been read. */
  private async newSideFiles(): Promise<RecordFile[] | undefined> {
    let files: string[];
    if (this.main instanceof TraceFolder) {
      files = await this.main.files();
      if ([...this.sideFiles.keys()].some((file, index) => file !== files[index])) return undefined;
    } else {
      files = await this.namedSideFiles();
    }
    return [...new Set(files)]
      .filter((file) => file !== this.file && !this.sideFiles.has(file))
      .map((file) => new RecordFile(file));
  }

  private async namedSideFiles(): Promise<string[]> {
    for (const home of this.homes) {
      const paths = (await this.started?.reader.sideFiles?.(home)) ?? [];
      const files = paths
        .flatMap((path) => home.resolve(path) ?? [])
        .filter((file) => file !== plainPath(home.traceFile));
      if (files.length === 0) continue;
      this.homes = [home];
      return files;
    }
    return [];
  }

  private async finish(sink: RecordSink): Promise<void> {
    const reader = this.started?.reader;
    if (!reader?.finish) return;
    await withReread(this.files(), (reread) =>
      reader.finish?.((source) => {
        sink.progress(0);
        return reread(source);
      }),
    );
  }

  /** A side file that cannot be read is named, and the rest of the trace still shows. */
  private async readSideFile(side: RecordFile, sink: RecordSink): Promise<void> {
    this.sideFiles.set(side.file, side);
    const leftOut = `${basename(side.file)} was left out`;
    try {
      const [home] = this.homes;
      if (home !== undefined && leadsOutside(home.traceFile, side.file))
        throw new InputError(`${leftOut}: a link leads from it out of the trace's folder.`);
      await side.readNew(sink);
    } catch (error) {
      const explained = explainFileError(error, leftOut);
      if (!(explained instanceof InputError)) throw error;
      this.unreadable.push({ file: side.file, line: 1, message: explained.message });
    }
  }

  private sink({ signal, onProgress }: ReadOptions): RecordSink {
    let readBytes = 0;
    return {
      record: (record) => this.take(record),
      damaged: (source: Source) => this.take({ value: undefined, source }),
      shorten: (line) => this.shorten?.(line) ?? line,
      progress(chunkBytes, pendingBytes = 0) {
        signal?.throwIfAborted();
        onProgress?.((readBytes += chunkBytes), pendingBytes);
      },
    };
  }

  private take(record: TraceRecord): void {
    if (!this.started) return this.recognise(record);
    const { builder, reader } = this.started;
    if (record.value === undefined)
      return builder.addProblem(record.source, 'This line is not valid JSON, and was skipped.');
    if (record.value === TOO_DEEP)
      return builder.addProblem(record.source, `This record is ${PAST_NESTING_LIMIT}, and was skipped.`);
    try {
      reader.read(record);
    } catch (error) {
      // Rendering a record as its provider would can pass V8's limit on the length of a string.
      if (!(error instanceof RangeError)) throw error;
      builder.addProblem(record.source, 'This record is too large to be laid out, and was skipped.');
    }
  }

  private recognise(record: TraceRecord): void {
    this.head.push(record);
    const format = recogniseFormat(record.value);
    if (!format && this.head.length >= MOST_HEAD_LINES) throw this.refusal();
    if (!format) return;
    this.start(format);
    for (const earlier of this.head.splice(0)) this.take(earlier);
  }

  private start(format: Format): Started {
    const builder = new TraceBuilder(this.file, format);
    builder.runs.list.shown = this.run;
    this.shorten = format.unusedMember && emptying(format.unusedMember);
    return (this.started = { format, builder, reader: format.createReader(builder, readerHost) });
  }

  private refusal(): InputError {
    const head = this.head.map(({ value, source: { line } }) => ({ value, line }));
    const unfinished = this.files().flatMap(({ unfinishedLine: line }) =>
      line ? { value: undefined, line } : [],
    );
    return refusalOf(this.file, [...head, ...unfinished]);
  }
}
