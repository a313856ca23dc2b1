import type { Settings } from '../model/settings';
import type { Thread, Trace } from '../model/trace';
import { Catalogue } from '../providers/catalogue';
import { billCalls } from './cost/bill';
import { totalsOf, totalsOfRun } from './cost/totals';
import { addCacheBreaks } from './cache/breaks';
import { predictCacheUse } from './cache/predict';
import { addCarryCosts } from './cost/carry-cost';
import type { Analysis, CallFacts, Carried, ThreadFacts } from './facts';
import { findInstructions } from './instructions/find';
import { addLimits, ThreadLimits } from './limits';
import { sizeThread } from './sizing/sizes';

export function analyze(trace: Trace, settings: Settings): Analysis {
  const catalogue = new Catalogue(settings.models);
  const sized = trace.threads.map((thread) => ({ thread, ...sizeThread(thread) }));
  const predicted = predictCacheUse(sized.map(({ calls }) => calls));
  const threads = sized.map(({ thread, calls, carried }, index) =>
    analyzeThread(thread, index, billCalls(calls, catalogue, predicted), carried),
  );
  for (const { calls } of threads) addLimits(calls, new ThreadLimits(trace, catalogue));
  const totals = totalsOfRun(
    trace,
    threads.flatMap(({ calls }) => calls),
    catalogue,
  );
  return { trace, settings, catalogue, threads, totals, derived: new Map() };
}

function analyzeThread(thread: Thread, index: number, calls: CallFacts[], carried: Carried[]): ThreadFacts {
  addCacheBreaks(calls);
  addCarryCosts(calls, carried);
  return { thread, index, calls, carried, instructions: findInstructions(carried), totals: totalsOf(calls) };
}
