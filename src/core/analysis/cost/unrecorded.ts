import type { Call, Launch, StatedTotal, Trace } from '../../model/trace';

// What a trace shows of a bill that it does not hold.

/** Leaves room for rounding, and for the short calls that title a run. A guess. */
const MOST_STATED_EXCESS = 0.02;
/** Price lists differ a little in what they count, and a live run is ahead of its last total. A guess. */
const MOST_STATED_SHORTFALL = 0.1;

/** The sub-agents that were started, and of which no call is recorded. */
export function unrecordedAgents({ launches, threads }: Trace): Launch[] {
  const recorded = threads.filter(({ calls }) => calls.length > 0);
  const threadIds = new Set(recorded.map(({ id }) => id));
  const toolCallIds = new Set(recorded.map(({ spawnedByToolCallId }) => spawnedByToolCallId));
  return launches.filter(
    ({ threadId, toolCallId }) => !threadIds.has(threadId) && !toolCallIds.has(toolCallId),
  );
}

/** The call before each compaction whose summary has no bill. Only newer versions record one, so the earliest lack it. */
export function unrecordedSummaries({ threads }: Trace): Call[] {
  const before = threads.flatMap(({ calls, summarizedAfter = [] }) =>
    summarizedAfter.flatMap((index) => calls[index] ?? []),
  );
  const billedCount = threads.filter(({ writesSummary }) => writesSummary).length;
  return before.slice(0, Math.max(0, before.length - billedCount));
}

/** The figures that the trace states, and that its calls do not add up to. `ours` leaves out what cannot be compared. */
export function statedAbove({ stated }: Trace, ours: Partial<StatedTotal>): Partial<StatedTotal> {
  const names = Object.keys(stated) as (keyof StatedTotal)[];
  const above = names.filter((name) => stated[name] * (1 - MOST_STATED_EXCESS) > (ours[name] ?? Infinity));
  return Object.fromEntries(above.map((name) => [name, stated[name]]));
}

export function isStatedBelow({ stated }: Trace, { costUsd = 0 }: Partial<StatedTotal>): boolean {
  return stated.costUsd > 0 && stated.costUsd < costUsd * (1 - MOST_STATED_SHORTFALL);
}
