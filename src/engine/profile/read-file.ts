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
import { OpenTrace } from '../read/open-trace';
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

/** Each run of a file takes a pass over all of it. These bound the passes: about half a minute, or 100 runs. */
const MOST_PASSED_BYTES = 2 ** 30;
const LEAST_RUNS_OF_FILE = 100;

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
    const mostRuns = Math.max(LEAST_RUNS_OF_FILE, Math.floor(MOST_PASSED_BYTES / sizeBytes));
    for (let run = 1, runCount = 1; run <= runCount; run++) {
      if (run > mostRuns)
        throw new InputError(
          `${file}: only the first ${mostRuns} of its ${runCount} runs were read. Split the file.`,
        );
      const trace = new OpenTrace(file, run, this.shared);
      try {
        const analysis = await trace.analysis(this.contextFor(settings, sizeBytes), this.options);
        runCount = analysis.trace.runs?.titles.length ?? 1;
        result.files = [...new Set([...result.files, ...trace.files])];
        if (wantsRows) result.rows = (result.rows ?? []).concat(rowsOf(analysis));
        result.runs.push(summarizeRun(analysis, { copied: new Set(copied?.[run]), isFile }));
      } catch (error) {
        if (!(error instanceof EmptyTrace) || error.runCount === 1) throw error;
        runCount = error.runCount;
      }
    }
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
