import { parse } from 'jsonc-parser';
import { AGENTS } from '../../core/agents';
import { recogniseFormat } from '../../core/formats';
import { TraceBuilder } from '../../core/formats/reader/builder';
import type { Folder, Format, TraceRecord } from '../../core/formats/reader/format';
import { asObject, asString, decoded } from '../../core/basics/json';
import { namesTask, runTitle, TITLE_BYTES } from '../../core/report/run-title';
import type { Run } from '../../core/views/run';
import type { Call, Trace } from '../../core/model/trace';
import { attempt } from '../attempt';
import { NOT_JSON, parseJson, TOO_DEEP } from '../read/json-text';
import { LineCutter } from '../read/lines';
import { readerHost } from '../read/reader-host';
import { contentOf, type Content } from './disk';

// What the two ends of a file say of its run. The format's own reader is given those records alone.

export type Found = Pick<Run, 'file' | 'modifiedMs' | 'sizeBytes'>;

interface Ends {
  trace: Trace;
  /** The two ends met. */
  isWhole: boolean;
  /** The calls that are known to end the main thread. */
  lastCalls: Call[];
  /** Where it ran, or empty. */
  folder: string;
}

/** A guess at what holds the folder of a run, and the mark of a sub-agent. */
const LABEL_BYTES = 4096;
/** Instructions and tool definitions can fill 150 KB ahead of the first prompt. */
const HEAD_BYTES = 384 * 1024;
/** A guess at what holds a run's last bill. Where it does not, the list shows no size. */
const TAIL_BYTES = 96 * 1024;
/** The parser that takes unfinished JSON is slow. */
const DOCUMENT_BYTES = 48 * 1024;
const NAMES_RUN = new RegExp(AGENTS.flatMap(({ titleMark }) => titleMark?.source ?? []).join('|'));
const NO_FOLDER: Folder = {
  fileName: '',
  list: async () => [],
  firstRecord: async () => undefined,
  filesBy: async () => new Map(),
};
const decoder = new TextDecoder();

/** Enough to rule out most files of an agent that keeps all folders' runs together. */
export function labelOf(found: Found): { folder: string; isSubAgent: boolean } {
  const text = contentOf(found).read(0, LABEL_BYTES).toString();
  const [escaped = ''] = AGENTS.flatMap(({ folderMark }) => folderMark?.exec(text)?.[1] ?? []);
  const folder = asString(attempt((): unknown => JSON.parse(`"${escaped}"`)));
  return { folder, isSubAgent: AGENTS.some(({ subAgentMark }) => subAgentMark?.test(text)) };
}

/** Undefined for a file that is no trace, or that holds no call yet. */
export async function previewRun(found: Found): Promise<{ run: Run; folder: string } | undefined> {
  const content = contentOf(found);
  const ends = await readEnds(content);
  const [main] = ends?.trace.threads ?? [];
  if (!ends || (ends.isWhole && !main?.calls.length)) return undefined;
  const { trace, folder, lastCalls } = ends;
  const inputTokens = main?.compactedTo ? null : lastBilledTokens(lastCalls);
  return {
    run: {
      ...found,
      sizeBytes: content.sizeBytes,
      agent: trace.format.name,
      title: runTitle(trace),
      inputTokens,
    },
    folder,
  };
}

/** Its first and its last calls, without those between. */
export async function traceEndsOf(found: Found): Promise<Trace | undefined> {
  return (await readEnds(contentOf(found)))?.trace;
}

/** The last call's usage may not be written yet. The one before then stands in, unless the window was compacted. */
function lastBilledTokens(calls: Call[]): number | null {
  const last = calls.at(-1);
  const isCompacted = last?.events.some(({ kind }) => kind === 'compaction');
  return (last?.usage ?? (isCompacted ? null : calls.at(-2)?.usage))?.inputTokens ?? null;
}

async function readEnds(content: Content): Promise<Ends | undefined> {
  const { file, sizeBytes } = content;
  const { format, isLines, records } = headOf(content);
  if (!format) return undefined;
  const builder = new TraceBuilder(file, format);
  const reader = format.createReader(builder, readerHost);
  const calls = (): Call[] => builder.trace.threads[0]?.calls ?? [];
  let headBytes = 0;
  let folder = '';
  let hasTask = false;
  for (const record of records) {
    const blockCount = builder.trace.blocks.length;
    reader.read(record);
    hasTask ||= builder.trace.blocks.slice(blockCount).some(namesTask);
    folder ||= asString(asObject(record.value).cwd);
    headBytes = record.source.byteOffset + record.source.byteLength;
    if (hasTask && calls().length > 0 && sizeBytes - headBytes > TAIL_BYTES) break;
  }
  const namingEnd = isLines ? Math.min(sizeBytes - TAIL_BYTES, headBytes + HEAD_BYTES) : 0;
  if (namingEnd > headBytes)
    for (const record of linesOf(content, headBytes, namingEnd, NAMES_RUN)) reader.read(record);
  const tailStart = Math.max(headBytes, sizeBytes - TAIL_BYTES);
  const isWhole = isLines ? tailStart === headBytes : sizeBytes <= DOCUMENT_BYTES;
  const headCallCount = calls().length;
  for (const record of isLines ? linesOf(content, tailStart, sizeBytes) : []) reader.read(record);
  const hasTailCalls = calls().length > headCallCount;
  // A reader may hold records back for a side file, or until it has seen them all.
  await reader.sideFiles?.(NO_FOLDER);
  await reader.finish?.(async (source) => ({ value: decoded(textAt(content, source)), source }));
  const lastCalls = isWhole ? calls() : hasTailCalls ? calls().slice(headCallCount) : [];
  return { trace: builder.trace, isWhole, lastCalls, folder: folder || (builder.trace.workingFolder ?? '') };
}

function textAt(content: Content, { byteOffset, byteLength }: TraceRecord['source']): string {
  return decoder.decode(content.read(byteOffset, byteLength));
}

/** A document, or a first line that is too long, is read as far as its start goes. */
function headOf(content: Content): { format?: Format; isLines: boolean; records: Iterable<TraceRecord> } {
  const { file, sizeBytes } = content;
  const lines = linesOf(content, 0, Math.min(sizeBytes, HEAD_BYTES));
  let isLines = false;
  for (const { value } of lines) {
    const format = recogniseFormat(value);
    if (format) return { format, isLines: true, records: openingLines(content, lines) };
    isLines = true;
  }
  const source = { file, line: 1, byteOffset: 0, byteLength: Math.min(sizeBytes, DOCUMENT_BYTES) };
  const value = isLines ? undefined : attempt((): unknown => parse(textAt(content, source)));
  return { format: recogniseFormat(value), isLines, records: [{ value, source }] };
}

/** Goes on past the head only if it is asked to, which happens where the head names no task. */
function* openingLines(content: Content, head: Iterable<TraceRecord>): Iterable<TraceRecord> {
  const { sizeBytes } = content;
  let endBytes = 0;
  for (const record of head) {
    endBytes = record.source.byteOffset + record.source.byteLength;
    yield record;
  }
  if (sizeBytes > HEAD_BYTES) yield* linesOf(content, endBytes, Math.min(sizeBytes, TITLE_BYTES));
}

/** The lines of a range that are whole JSON, parsed as they are asked for. A file that does not start with one has none. */
function linesOf(content: Content, from: number, to: number, wanted?: RegExp): Iterable<TraceRecord> {
  const cutter = new LineCutter(content.file, from);
  const lines = [...cutter.cut(content.read(from, to - from)), cutter.rest()];
  return {
    *[Symbol.iterator]() {
      let isStart = from === 0;
      for (const { bytes, source } of lines) {
        const value = !wanted || wanted.test(bytes.toString()) ? parseJson(bytes) : undefined;
        if (value === NOT_JSON && isStart) return;
        if (value === undefined || value === NOT_JSON || value === TOO_DEEP) continue;
        isStart = false;
        yield { value, source };
      }
    },
  };
}
