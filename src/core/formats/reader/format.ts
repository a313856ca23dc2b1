import type { Source } from '../../model/block';
import type { Problem } from '../../model/trace';
import type { TraceBuilder } from './builder';
import { Coverage } from './coverage';
import { dealOut, isFact, type Rows } from './run-facts';

/** One line of a JSON Lines file, a JSON document, or a part of either. */
export interface TraceRecord {
  value: unknown;
  source: Source;
  /** Its JSON text, in which `parts.ts` finds lines. A reader must not keep it. */
  bytes?: Uint8Array;
}

/** Reads a record from its file again. */
export type Reread = (source: Source) => Promise<TraceRecord>;

/** The folder of the named file. Paths are relative to it, with forward slashes, and cannot leave it. */
export interface Folder {
  /** The named file's own name. */
  fileName: string;
  /** The files in a sub-folder. Empty where it is missing. */
  list(path: string, options?: { recursive: boolean }): Promise<string[]>;
  /** Undefined where the file is missing or holds none. */
  firstRecord(path: string): Promise<unknown>;
  /** The folder's own files with such a name, by the text that their first record has in `field`. */
  filesBy(field: string, namePattern: RegExp): Promise<ReadonlyMap<string, string[]>>;
}

/**
 * Takes the records of a trace in order, and never throws on bad data. The trace is whole after
 * every record, so following a live file costs only its new lines. Given one record alone, a new
 * reader must still add that record's blocks: their text is read back that way.
 */
export interface Reader {
  read(record: TraceRecord): void;
  /**
   * For records that come out of order: `read` only notes where they are, and this adds them once
   * all are known. A file that grows is then read from its start again.
   */
  finish?(reread: Reread): Promise<void>;
  /** Further files of this trace. Asked again after each pass, so the list may grow. */
  sideFiles?(folder: Folder): Promise<string[]>;
  /** Signs that the file only resembles the format. They are judged anew as it grows. */
  doubts(): Problem[];
}

/** What a reader needs of the platform. */
export interface ReaderHost {
  /** The text of an HTTP body that was saved as bytes. `compression` is its Content-Encoding. */
  unpack(chunks: string[], encoding: 'base64' | 'hex', compression: string): string;
}

/** Only `defineFormat` can set it, so no format is written in another way. */
const DEFINED = Symbol('defined');

export interface Format {
  [DEFINED]: true;
  id: string;
  name: string;
  /** Its files can hold keys and cookies, so a source line opens as a copy without them. */
  holdsCredentials?: boolean;
  /** Tried on each of a file's first records, until one format agrees. */
  recognises(value: unknown): boolean;
  /** For a value that no format recognises: what it lacks to be this one, as a clause such as "it has no steps". */
  nearMiss?(value: unknown): string | undefined;
  /** A format that has this can be spread over the files of a folder. It dates a file's first record. */
  timeInFolder?(value: unknown): number | null;
  /** For a format that keeps each run in a folder: whether this is the file that opens it. */
  isMainFile?(name: string, folderName: string): boolean;
  unusedMember?: UnusedMember;
  createReader(builder: TraceBuilder, host: ReaderHost): Reader;
}

/** A large member of a format's records that need not be parsed, unless it holds a key that is wanted. */
export interface UnusedMember {
  name: string;
  unlessHolding: string;
}

/** Puts rows together, in order, into threads, calls and windows. */
export interface Linker<Row> extends Pick<Reader, 'sideFiles'> {
  link(row: Row): void;
  /** As `Reader.finish`, with the rows of a record that is read again. */
  finish?(reread: (source: Source) => Promise<Row[]>): Promise<void> | void;
}

/** A format as it is written: all that knows its records, apart from all that needs the records before. */
interface FormatDefinition<Row> extends Omit<Format, 'createReader' | typeof DEFINED> {
  /** Takes from one record what is used, as typed rows. It keeps no state. */
  extract(record: TraceRecord, host: ReaderHost): Rows<Row>;
  createLinker(builder: TraceBuilder): Linker<Row>;
}

export function defineFormat<Row extends object>(definition: FormatDefinition<Row>): Format {
  return {
    ...definition,
    [DEFINED]: true,
    createReader(builder, host) {
      const linker = definition.createLinker(builder);
      const { blocks, problems } = builder.trace;
      const coverage = new Coverage(builder.trace);
      let rowCount = 0;
      const link = (row: Row): void => {
        rowCount++;
        linker.link(row);
      };
      // A linker that waits for the end adds nothing yet, so there a row is the sign that a record was read.
      const progress = (): number => problems.length + (linker.finish ? rowCount : blocks.length);
      const rowsOf = (record: TraceRecord): Row[] =>
        [...definition.extract(record, host)].filter((row): row is Row => !isFact(row));
      return {
        read(record) {
          const before = progress();
          dealOut(definition.extract(record, host), builder, link);
          coverage.note(record, progress() > before);
        },
        finish:
          linker.finish &&
          (async (reread) => linker.finish?.(async (source) => rowsOf(await reread(source)))),
        sideFiles: linker.sideFiles?.bind(linker),
        doubts: () => coverage.problems(),
      };
    },
  };
}
