import { contextOf, isContextOf, type AnalysisContext } from '../../core/analysis/analyze';
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import type { Analysis } from '../../core/analysis/facts';
import { callRowsOf, type CallRow } from '../../core/analysis/profile/call-rows';
import { summarizeRun } from '../../core/analysis/profile/summarize-run';
import { isOnShare } from '../../core/basics/file-name';
import { InputError } from '../../core/basics/input-error';
import type { Settings } from '../../core/model/settings';
import { attempt } from '../attempt';
import { SharedFolders } from '../read/folder';
import { isTrace } from '../read/is-trace';
import { EmptyTrace } from '../read/empty-trace';
import { laterRuns, OpenTrace } from '../read/open-trace';
import type { ReadOptions } from '../read/trace-reading';
import { SummaryIndex, type EntryKey, type FileSummary } from './summary-index';

export interface FileJob extends EntryKey {
  sizeBytes: number;
  isNamed?: boolean;
  settings: Settings;
  /** Without it, nothing is stored. */
  indexVersion?: string;
  /** Asks for a row for each call, beside the summaries. */
  wantsRows?: boolean;
}

export interface FileResult extends FileSummary {
  rows?: CallRow[];
  /** Why the file, or the rest of it, was left out. */
  failure?: string;
}

/** Runs repeat their instruction files and skills, so what was read of those is kept for this much of the traces. A guess. */
const BYTES_PER_CONTEXT = 128 * 2 ** 20;

/** Reads files one after another, for one profile. */
export class FileReader {
  private readonly shared = new SharedFolders();
  private context: AnalysisContext | undefined;
  private contextBytes = 0;

  constructor(private readonly options?: ReadOptions) {}

  /** Never throws: a file that cannot be read must not hide the others. */
  async read(job: FileJob): Promise<FileResult> {
    const result: FileResult = { runs: [], files: [job.file] };
    try {
      await this.readRuns(job, result);
    } catch (error) {
      if (job.isNamed || !(await holdsNoRun(job.file, error)))
        result.failure =
          error instanceof InputError
            ? error.message
            : `${job.file}: it could not be analysed (${String(error)}).`;
    }
    // A failure is not stored, since its message may quote the file.
    if (job.indexVersion && !result.failure)
      new SummaryIndex(job.indexVersion).write(job, result, this.shared.sinceMs);
    return result;
  }

  private contextFor(settings: Settings, sizeBytes: number): AnalysisContext {
    if (!isContextOf(settings, this.context) || this.contextBytes > BYTES_PER_CONTEXT) {
      this.context = contextOf(settings);
      this.contextBytes = 0;
    }
    this.contextBytes += sizeBytes;
    return this.context;
  }

  private async readRuns(
    { file, sizeBytes, settings, copied, wantsRows }: FileJob,
    result: FileResult,
  ): Promise<void> {
    const context = this.contextFor(settings, sizeBytes);
    const files = new Set(result.files);
    const add = (analysis: Analysis, read: string[]): void => {
      const run = analysis.trace.runs?.shown ?? 1;
      for (const known of read.filter((path) => !files.has(path))) {
        files.add(known);
        result.files.push(known);
      }
      for (const row of wantsRows ? rowsOf(analysis) : []) (result.rows ??= []).push(row);
      result.runs.push(summarizeRun(analysis, { copied: new Set(copied?.[run]), isFile }));
    };
    const first = new OpenTrace(file, 1, this.shared);
    try {
      const analysis = await first.analysis(context, this.options);
      add(analysis, first.files);
      if (!analysis.trace.runs) return;
    } catch (error) {
      if (!(error instanceof EmptyTrace) || error.runCount === 1) throw error;
    }
    for await (const later of laterRuns(file, context, this.options, this.shared))
      add(later.analysis, later.files);
  }
}

/** An agent writes a file as soon as it starts, and a folder of traces holds other JSON too. */
async function holdsNoRun(file: string, error: unknown): Promise<boolean> {
  if (error instanceof EmptyTrace) return !error.hasProblems;
  return /\.(?:json|har)$/i.test(file) && !(await isTrace(file).catch(() => true));
}

function rowsOf(analysis: Analysis): CallRow[] {
  return callRowsOf(analysis, (identity) => createHash('sha256').update(identity).digest('hex').slice(0, 24));
}

function isFile(path: string): boolean {
  return !isOnShare(path) && attempt(() => statSync(path, { throwIfNoEntry: false })?.isFile()) === true;
}
