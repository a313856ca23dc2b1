import type { Settings } from '../model/settings';
import type { Call, Trace } from '../model/trace';
import { Catalogue } from '../providers/catalogue';
import type { ParsedLines } from '../shell/parse';
import { CachePredictor, type Predictions } from './cache/predict';
import { CallSums } from './cost/call-sums';
import { totalsOfRun } from './cost/totals';
import type { Analysis } from './facts';
import { InstructionReader } from './instructions/reader';
import { ThreadFold } from './thread-fold';

export function analyze(trace: Trace, settings: Settings): Analysis {
  return new TraceFold(contextOf(settings)).update(trace);
}

/** What an analysis looks things up in. It remembers its answers, so runs with the same settings may share one. */
export interface AnalysisContext {
  settings: Settings;
  catalogue: Catalogue;
  reader: InstructionReader;
  parsedLines: ParsedLines;
}

export function contextOf(settings: Settings): AnalysisContext {
  return {
    settings,
    catalogue: new Catalogue(settings.models),
    reader: new InstructionReader(settings.instructions),
    parsedLines: new Map(),
  };
}

export function isContextOf(
  settings: Settings,
  context: AnalysisContext | undefined,
): context is AnalysisContext {
  return JSON.stringify(context?.settings) === JSON.stringify(settings);
}

/** The analysis of a trace that may grow. An update works on the calls that are new, and on each thread's last. */
export class TraceFold {
  private folds: ThreadFold[] = [];
  private readonly predictor = new CachePredictor();
  private limitSettingsText: string | undefined;
  /** How many entries of `Trace.amended` the folds have seen. */
  private amendedCount = 0;

  constructor(readonly context: AnalysisContext) {}

  /** The result reuses the lists of the one before, so that one must not be read again. */
  update(trace: Trace): Analysis {
    const { settings, catalogue, parsedLines } = this.context;
    const predictions = this.size(trace);
    // A call of one thread can change what the cache is predicted to have done for an earlier call of another.
    if (!this.folds.every((fold) => fold.agreesWith(predictions))) {
      this.folds = [];
      return this.update(trace);
    }
    const threads = this.folds.map((fold) => fold.finish(predictions));
    const totals = totalsOfRun(trace, CallSums.joining(this.folds.map(({ sums }) => sums)), catalogue);
    return { trace, settings, catalogue, parsedLines, threads, totals, derived: new Map() };
  }

  /** All threads are sized before any is priced, because they share a cache. */
  private size(trace: Trace): Predictions {
    const limitSettingsText = JSON.stringify(trace.limitSettings);
    const earlier = limitSettingsText === this.limitSettingsText ? this.folds : [];
    this.limitSettingsText = limitSettingsText;
    const { amended = [] } = trace;
    const changed = new Set(earlier.length > 0 ? amended.slice(this.amendedCount) : []);
    this.amendedCount = amended.length;
    const changedSettled = settledAmong(changed, earlier);
    this.folds = trace.threads.map((thread, index) => {
      const fold = earlier[index];
      return fold?.canResume(thread, changedSettled)
        ? fold
        : new ThreadFold(trace, thread, index, this.context.catalogue, this.context.reader);
    });
    for (const fold of this.folds) fold.size(changed);
    const isNeeded = this.folds.some(({ needsPredictions }) => needsPredictions);
    return isNeeded ? this.predictor.update(this.folds.map(({ sizedCalls }) => sizedCalls)) : new Map();
  }
}

function settledAmong(calls: ReadonlySet<Call>, folds: ThreadFold[]): Set<Call> {
  const settled = new Set(calls);
  for (const { unsettledCalls } of folds) for (const call of unsettledCalls) settled.delete(call);
  return settled;
}
