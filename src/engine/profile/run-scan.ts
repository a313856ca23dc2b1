import { setImmediate } from 'node:timers/promises';
import type { CallRow } from '../../core/analysis/profile/call-rows';
import { findCopies } from '../../core/analysis/profile/copies';
import type { SummarizedRun } from '../../core/analysis/profile/run-summary';
import { DAY_MS } from '../../core/basics/calendar';
import type { Settings } from '../../core/model/settings';
import type { UnreadRun } from '../../core/views/profile';
import { labelOf } from '../runs/run-preview';
import { findProfileFiles, type ProfileFile, type ProfileSource } from './profile-files';
import type { FileJob, FileResult } from './read-file';
import { readFiles, type PoolOptions } from './reader-pool';
import { indexVersionOf, SummaryIndex } from './summary-index';

export interface ScanOptions extends PoolOptions {
  settings: Settings;
  usesIndex: boolean;
  /** Files that were last written before this day are left unread. */
  sinceDay?: string;
  /** Called after each file that had to be read. */
  onRead?: () => void;
  /** Takes a row for each call of each file, copies included. */
  onRows?: (rows: CallRow[]) => void;
}

/** A guess that covers any time zone, and a sub-agent that works on after its parent's last line. */
const SLACK_MS = 2 * DAY_MS;

/** Between these, the process answers those who ask what it has so far. About 50 ms of work. */
const FILES_AT_A_TIME = 250;

/** One pass over many runs. What it has found can be asked for at any time. */
export class RunScan {
  readonly unread: UnreadRun[] = [];
  readonly searched: string[];
  readonly files: ProfileFile[];
  readonly hasOlderFiles: boolean;
  /** Files that are dealt with. */
  doneCount = 0;
  hasRuns = false;
  private readonly summaries = new Map<ProfileFile, SummarizedRun[]>();
  /** Of each run that holds copied calls, its summary without them. */
  private readonly originals = new Map<SummarizedRun, SummarizedRun>();
  private readonly sideFiles = new Set<string>();
  private readonly index: SummaryIndex | undefined;

  constructor(
    source: ProfileSource,
    private readonly options: ScanOptions,
  ) {
    const { files, searched } = findProfileFiles(source);
    const leastMs = options.sinceDay ? Date.parse(options.sinceDay) - SLACK_MS : -Infinity;
    this.searched = searched;
    this.files = files.filter(({ modifiedMs, isNamed }) => isNamed || modifiedMs >= leastMs);
    this.hasOlderFiles = this.files.length < files.length;
    this.index = options.usesIndex ? new SummaryIndex(indexVersionOf(options.settings)) : undefined;
  }

  /** No two of them count the same call. A run that holds copies is missing until it has been read without them. */
  runs(): SummarizedRun[] {
    const runs = [...this.summaries.values()].flat();
    const copies = findCopies(runs);
    return runs.flatMap((run) => (copies.has(run) ? (this.originals.get(run) ?? []) : run));
  }

  async read(): Promise<void> {
    const subAgents: ProfileFile[] = [];
    const unknown: ProfileFile[] = [];
    for (const [number, file] of this.files.entries()) {
      if (number % FILES_AT_A_TIME === 0) await setImmediate(undefined, { signal: this.options.signal });
      if (this.takeStored(file)) continue;
      const { folder, isSubAgent } = file.sizeBytes > 0 ? labelOf(file) : { folder: '', isSubAgent: false };
      if (file.isElsewhere(folder)) this.doneCount++;
      else if (isSubAgent) subAgents.push(file);
      else unknown.push(file);
    }
    await this.readWhole(unknown);
    // A sub-agent whose parent is missing was billed all the same.
    const orphans = subAgents.filter(({ file }) => !this.sideFiles.has(file));
    this.doneCount += subAgents.length - orphans.length;
    await this.readWhole(orphans);
    for (const file of this.summaries.keys())
      if (this.sideFiles.has(file.file) && labelOf(file).isSubAgent) this.summaries.delete(file);
    await this.readWithoutCopies();
    this.index?.sweep();
  }

  private takeStored(file: ProfileFile): boolean {
    const stored = this.index?.read(file);
    if (!stored || (file.isNamed && stored.runs.length === 0)) return false;
    this.take(file, stored);
    return true;
  }

  private take(file: ProfileFile, { runs, files, rows, failure }: FileResult): void {
    this.doneCount++;
    const own = runs.filter(({ folder }) => !file.isElsewhere(folder));
    this.summaries.set(file, own);
    this.hasRuns ||= own.length > 0;
    for (const side of files) if (side !== file.file) this.sideFiles.add(side);
    if (rows && own.length > 0) this.options.onRows?.(rows);
    if (failure) this.unread.push({ file: file.file, message: failure });
  }

  private async readWhole(files: ProfileFile[]): Promise<void> {
    const jobs = new Map(files.map((file) => [this.jobOf(file), file]));
    const onResult = (result: FileResult, job: FileJob): void => {
      this.take(jobs.get(job) as ProfileFile, result);
      this.options.onRead?.();
    };
    await readFiles([...jobs.keys()], onResult, this.options);
  }

  /** What a block cost depends on which calls count, so a fork is summarized again, from its own calls alone. */
  private async readWithoutCopies(): Promise<void> {
    if (this.options.onRows) return;
    const copies = findCopies([...this.summaries.values()].flat());
    const takers = new Map<FileJob, (result: FileResult) => void>();
    for (const [file, runs] of this.summaries) {
      const forks = runs.filter((run) => copies.has(run));
      for (const fork of forks)
        this.originals.set(fork, { ...fork, callKeys: [], days: [], copiedCalls: fork.callKeys.length });
      if (forks.every((fork) => copies.get(fork)?.length === fork.callKeys.length)) continue;
      const job = {
        ...this.jobOf(file),
        copied: Object.fromEntries(forks.map((fork) => [fork.run, copies.get(fork) ?? []])),
      };
      const take = (result: FileResult): void => this.takeOriginals(forks, result);
      const stored = this.index?.read(job);
      if (stored) take(stored);
      else takers.set(job, take);
    }
    await readFiles([...takers.keys()], (result, job) => takers.get(job)?.(result), this.options);
  }

  private takeOriginals(forks: SummarizedRun[], { runs, failure, files: [file = ''] }: FileResult): void {
    for (const fork of forks) {
      const own = runs.find(({ run }) => run === fork.run);
      if (own) this.originals.set(fork, own);
    }
    if (failure && !this.unread.some((known) => known.file === file))
      this.unread.push({ file, message: failure });
  }

  private jobOf({ file, sizeBytes, isNamed }: ProfileFile): FileJob {
    const { settings, onRows } = this.options;
    const indexVersion = sizeBytes > 0 ? this.index?.version : undefined;
    return { file, sizeBytes, isNamed, settings, indexVersion, wantsRows: onRows !== undefined };
  }
}
