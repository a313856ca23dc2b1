import { addDays, DAY_MS, dayOf } from '../../basics/calendar';
import { remember } from '../../basics/remember';
import { UNDATED, type Period } from '../../views/profile';
import type { Analysis } from '../facts';

/** Days are compared as text, which needs a year of four digits. */
const LAST_MS = Date.UTC(9999, 0);
/** In every time zone, a day begins on a quarter of an hour. */
const QUARTER_HOUR_MS = 15 * 60_000;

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

/** By thread and call. A call without a time takes that of the call before it, or else the run's first. */
export function daysOfCalls({ threads }: Analysis): string[][] {
  const known = new Map<number, string>();
  const ownDays = threads.map(({ calls }) =>
    calls.map(({ call: { timeMs } }) =>
      timeMs !== null && timeMs >= 0 && timeMs < LAST_MS
        ? remember(known, Math.floor(timeMs / QUARTER_HOUR_MS), () => dayOf(timeMs))
        : undefined,
    ),
  );
  let day = known.values().next().value ?? UNDATED;
  return ownDays.map((days) => days.map((own) => (day = own ?? day)));
}
