import type { Settings } from '../model/settings';
import type { Thread, Trace } from '../model/trace';
import { Catalogue } from '../providers/catalogue';
import { billCalls, totalsOf } from './bill';
import { addCacheBreaks } from './cache-breaks';
import { addCarryCosts } from './carry-cost';
import type { Analysis, ThreadFacts } from './facts';
import { findInstructions } from './instructions';
import { sizeThread } from './sizes';

export function analyze(trace: Trace, settings: Settings): Analysis {
  const catalogue = new Catalogue(settings.models);
  const threads = trace.threads.map((thread, index) => analyzeThread(thread, index, catalogue));
  return { trace, settings, catalogue, threads, totals: totalsOf(threads.flatMap((thread) => thread.calls)) };
}

function analyzeThread(thread: Thread, index: number, catalogue: Catalogue): ThreadFacts {
  const { calls: sized, carried } = sizeThread(thread);
  const calls = billCalls(sized, catalogue);
  addCacheBreaks(calls);
  addCarryCosts(calls, carried);
  return { thread, index, calls, carried, instructions: findInstructions(carried), totals: totalsOf(calls) };
}
