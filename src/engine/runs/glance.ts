import { basename } from 'node:path';
import { parse } from 'jsonc-parser';
import { recogniseFormat } from '../../core/formats';
import { TraceBuilder } from '../../core/formats/builder';
import type { Folder, TraceRecord } from '../../core/formats/format';
import { asObject, asString, decoded } from '../../core/formats/json';
import { blocksOf } from '../../core/model/chain';
import { preview } from '../../core/model/display';
import type { Run } from '../../core/model/run';
import type { Call } from '../../core/model/trace';
import { readerHost } from '../reader-host';
import { attempt, readBytes } from './disk';

// What the two ends of a file say of its run. The format's own reader is given those records alone.

export type Found = Pick<Run, 'file' | 'modifiedMs' | 'sizeBytes'>;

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
  const { file, sizeBytes } = found;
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
  const isWhole = (head.isLines || sizeBytes <= DOCUMENT_BYTES) && tailStart === headBytes;
  const staleCount = isWhole ? 0 : calls().length;
  const tail = head.isLines ? lineRecords(file, tailStart, sizeBytes) : [];
  for (const record of tail) reader.read(record);
  // A reader may hold records back for a side file, or until it has seen them all.
  await reader.sideFiles?.(NO_FOLDER);
  await reader.finish?.(async (source) => ({ value: decoded(textAt(source)), source }));
  const { title, threads, blocks } = builder.trace;
  if (isWhole && threads.every((thread) => thread.calls.length === 0)) return undefined;
  const prompt = [...blocksOf(calls()[0]?.history ?? null), ...blocks].find(({ kind }) => kind === 'prompt');
  const isLastKnown = (isWhole || head.isLines) && !threads[0]?.compactedTo;
  const last = isLastKnown
    ? calls()
        .slice(staleCount)
        .findLast(({ usage }) => usage)
    : undefined;
  return {
    run: {
      ...found,
      agent: format.name,
      title: preview(title ?? prompt?.label ?? basename(file)),
      inputTokens: last?.usage?.inputTokens ?? null,
    },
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
