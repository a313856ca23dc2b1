import { basename } from 'node:path';
import { parse } from 'jsonc-parser';
import { recogniseFormat } from '../../core/formats';
import { TraceBuilder } from '../../core/formats/builder';
import type { Folder, TraceRecord } from '../../core/formats/format';
import { asObject, asString, decoded } from '../../core/formats/json';
import { blocksOf } from '../../core/model/chain';
import { preview } from '../../core/model/display';
import type { Run } from '../../core/model/run';
import type { Call, Trace } from '../../core/model/trace';
import { readerHost } from '../reader-host';
import { attempt, readBytes } from './disk';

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

const LABEL_BYTES = 4096;
/** Instructions and tool definitions can fill 150 KB ahead of the first prompt. */
const HEAD_BYTES = 384 * 1024;
const TAIL_BYTES = 96 * 1024;
/** The parser that takes unfinished JSON is slow. */
const DOCUMENT_BYTES = 48 * 1024;
const NEWLINE = 10;
const STATED_FOLDER = /"cwd":\s*("(?:[^"\\]|\\.)*")|<cwd>([^<"]+)<\/cwd>/;
const SUB_AGENT = /"source":\s*\{\s*"subagent"|"isSidechain":\s*true|"kind":\s*"subagent"/;
const NO_FOLDER: Folder = { fileName: '', list: async () => [], firstRecord: async () => undefined };
const decoder = new TextDecoder();

/** Enough to rule out most files of an agent that keeps all folders' runs together. */
export function labelOf(file: string): { folder: string; isSubAgent: boolean } {
  const text = readBytes(file, 0, LABEL_BYTES).toString();
  const [, quoted, tagged] = STATED_FOLDER.exec(text) ?? [];
  const folder = asString(attempt((): unknown => JSON.parse(quoted ?? `"${tagged ?? ''}"`)));
  return { folder, isSubAgent: SUB_AGENT.test(text) };
}

/** Undefined for a file that is no trace, or that holds no call yet. */
export async function glanceAt(found: Found): Promise<{ run: Run; folder: string } | undefined> {
  const ends = await readEnds(found);
  const [main] = ends?.trace.threads ?? [];
  if (!ends || (ends.isWhole && !main?.calls.length)) return undefined;
  const { trace, folder, lastCalls } = ends;
  const prompt = [...blocksOf(main?.calls[0]?.history ?? null), ...trace.blocks].find(
    ({ kind }) => kind === 'prompt',
  );
  const command = trace.blocks.find(({ layer }) => layer === 'user');
  const title = preview(trace.title ?? (prompt ?? command)?.label ?? basename(found.file));
  const inputTokens = main?.compactedTo ? null : lastBilledTokens(lastCalls);
  return { run: { ...found, agent: trace.format.name, title, inputTokens }, folder };
}

/** The last call's usage may not be written yet. The one before then stands in, unless the window was compacted. */
function lastBilledTokens(calls: Call[]): number | null {
  const last = calls.at(-1);
  const isCompacted = last?.events.some(({ kind }) => kind === 'compaction');
  return (last?.usage ?? (isCompacted ? null : calls.at(-2)?.usage))?.inputTokens ?? null;
}

async function readEnds({ file, sizeBytes }: Found): Promise<Ends | undefined> {
  const head = headRecords(file, sizeBytes);
  const format = head.records.map(({ value }) => recogniseFormat(value)).find(Boolean);
  if (!format) return undefined;
  const builder = new TraceBuilder(file, format);
  const reader = format.createReader(builder, readerHost);
  const calls = (): Call[] => builder.trace.threads[0]?.calls ?? [];
  let headBytes = 0;
  for (const record of head.records) {
    reader.read(record);
    headBytes = record.source.byteOffset + record.source.byteLength;
    if (calls().length > 0 && sizeBytes - headBytes > TAIL_BYTES) break;
  }
  const tailStart = Math.max(headBytes, sizeBytes - TAIL_BYTES);
  const isWhole = head.isLines ? tailStart === headBytes : sizeBytes <= DOCUMENT_BYTES;
  const headCallCount = calls().length;
  for (const record of head.isLines ? lineRecords(file, tailStart, sizeBytes) : []) reader.read(record);
  const hasTailCalls = calls().length > headCallCount;
  // A reader may hold records back for a side file, or until it has seen them all.
  await reader.sideFiles?.(NO_FOLDER);
  await reader.finish?.(async (source) => ({ value: decoded(textAt(source)), source }));
  return {
    trace: builder.trace,
    isWhole,
    lastCalls: isWhole ? calls() : hasTailCalls ? calls().slice(headCallCount) : [],
    folder: head.records.map(({ value }) => asString(asObject(value).cwd)).find(Boolean) ?? '',
  };
}

function textAt({ file, byteOffset, byteLength }: TraceRecord['source']): string {
  return decoder.decode(readBytes(file, byteOffset, byteLength));
}

/** A document, or a first line that is too long, is read as far as its start goes. */
function headRecords(file: string, sizeBytes: number): { records: TraceRecord[]; isLines: boolean } {
  const records = lineRecords(file, 0, Math.min(sizeBytes, HEAD_BYTES));
  if (records.length > 0) return { records, isLines: true };
  const source = { file, line: 1, byteOffset: 0, byteLength: Math.min(sizeBytes, DOCUMENT_BYTES) };
  const value = attempt((): unknown => parse(textAt(source)));
  return { records: [{ value, source }], isLines: false };
}

/** The lines of a range that are whole JSON. Where the first with any text is not, a head is given up. */
function lineRecords(file: string, from: number, to: number): TraceRecord[] {
  const bytes = readBytes(file, from, to - from);
  const records: TraceRecord[] = [];
  for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
    end = bytes.indexOf(NEWLINE, start);
    if (end < 0) end = bytes.length;
    const text = decoder.decode(bytes.subarray(start, end));
    const value = attempt((): unknown => JSON.parse(text));
    const source = { file, line: records.length + 1, byteOffset: from + start, byteLength: end - start };
    if (value !== undefined) records.push({ value, source });
    else if (from === 0 && records.length === 0 && text.trim()) break;
  }
  return records;
}
