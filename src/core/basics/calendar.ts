export const DAY_MS = 86_400_000;

/** In local time, written as 2027-01-31. */
export function dayOf(timeMs: number): string {
  const date = new Date(timeMs);
  const pad = (value: number, digits: number): string => String(value).padStart(digits, '0');
  return `${pad(date.getFullYear(), 4)}-${pad(date.getMonth() + 1, 2)}-${pad(date.getDate(), 2)}`;
}

/** A bare date is read as UTC, where all days are equally long. */
export function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}
