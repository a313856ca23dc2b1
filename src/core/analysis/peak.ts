import type { Analysis, CallFacts } from './facts';

/** The call with the largest window, in any thread. */
export function peakCallOf({ threads }: Analysis): CallFacts | undefined {
  let peak: CallFacts | undefined;
  for (const { calls } of threads)
    for (const call of calls) if (call.inputTokens > (peak?.inputTokens ?? -1)) peak = call;
  return peak;
}
