import { addDays, DAY_MS, dayOf } from '../../basics/calendar';
import { UNDATED, type Period } from '../../views/profile';
import type { Analysis, CallFacts } from '../facts';

/** Days are compared as text, which needs a year of four digits. */
const LAST_MS = Date.UTC(9999, 0);

export function periodSince(since: string, nowMs: number): Period {
  const days = Math.max(1, (Date.parse(dayOf(nowMs)) - Date.parse(since)) / DAY_MS + 1);
  return { since, days, earlierSince: addDays(since, -days) };
}

/** Today is the last of them. */
export function lastDays(days: number, nowMs: number): Period {
  return periodSince(addDays(dayOf(nowMs), 1 - days), nowMs);
}

export function isInPeriod(day: string, period: Period | null): boolean {
  return !period || (day !== UNDATED && day >= period.since);
}

/** A call without a time takes that of the call before it, or else the run's first. */
export function daysOfCalls({ threads }: Analysis): Map<CallFacts, string> {
  const calls = threads.flatMap((thread) => thread.calls);
  const ownDays = calls.map(({ call: { timeMs } }) =>
    timeMs !== null && timeMs >= 0 && timeMs < LAST_MS ? dayOf(timeMs) : undefined,
  );
  let day = ownDays.find(Boolean) ?? UNDATED;
  return new Map(calls.map((facts, index) => [facts, (day = ownDays[index] ?? day)]));
}
