// Traces come from many versions of many programs. These read one value of a known type, and give
// a harmless one where the file has anything else, so that readers never throw on bad data.

export type JsonObject = Record<string, unknown>;

const EMPTY: JsonObject = Object.freeze({});
/** A guess, far above any model's window. A larger count is taken as damage. */
const MOST_COUNT = 1e9;
/** JSON of any depth can be parsed, but the stack runs out where it is walked or written. A guess, well short of that. */
export const MOST_LEVELS = 1000;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : EMPTY;
}

export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asObjects(value: unknown): JsonObject[] {
  return asArray(value).filter(isObject);
}

export function asString(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** A record's type or role, in lower case, however it was written. */
export function asKeyword(value: unknown): string {
  return asString(value).trim().toLowerCase();
}

export function asStrings(value: unknown): string[] {
  return asArray(value).filter((item) => typeof item === 'string');
}

/** A number, also when it is written as text. For a position, where 0 is not the same as none. */
export function asNumber(value: unknown): number | undefined {
  const number = typeof value === 'string' && value.trim() ? Number(value) : value;
  return Number.isFinite(number) ? (number as number) : undefined;
}

/** A whole number of tokens, also when it is written as text. */
export function asCount(value: unknown): number {
  const count = asNumber(value) ?? 0;
  return count > 0 && count <= MOST_COUNT ? Math.round(count) : 0;
}

/** An amount of money, also when it is written as text. */
export function asAmount(value: unknown): number {
  const amount = asNumber(value) ?? 0;
  return amount > 0 && amount <= MOST_COUNT ? amount : 0;
}

/** From date text, or from seconds, milliseconds, microseconds or nanoseconds since 1970. */
export function asTimeMs(value: unknown): number | null {
  const count = typeof value === 'string' && /^\d{9,}(\.\d+)?$/.test(value) ? Number(value) : value;
  const timeMs = typeof count === 'number' ? count * millisecondsPerUnit(count) : Date.parse(asString(value));
  return timeMs > 0 && timeMs < 1e14 ? timeMs : null;
}

/** The size of a count tells its unit, for any time from 1974 to the year 5000. */
function millisecondsPerUnit(count: number): number {
  if (count < 1e14) return count < 1e11 ? 1000 : 1;
  return count < 1e17 ? 1e-3 : 1e-6;
}

/** A list's first item, or the value itself. */
export function firstItem(value: unknown): JsonObject {
  return asObject(Array.isArray(value) ? value[0] : value);
}

export function isTooDeep(value: unknown): boolean {
  return typeof value === 'object' && value !== null && hasMoreLevels(value, MOST_LEVELS);
}

/** Every long line is walked, so it makes no call for a value that holds no others. */
function hasMoreLevels(container: object, mostLevels: number): boolean {
  if (mostLevels === 0) return true;
  for (const child of Array.isArray(container) ? container : Object.values(container))
    if (typeof child === 'object' && child !== null && hasMoreLevels(child, mostLevels - 1)) return true;
  return false;
}

/** What a text holds as JSON, even when it was encoded twice. Any other value is given back as it is. */
export function decoded(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*("?[[{])/.test(value)) return value;
  try {
    const parsed: unknown = JSON.parse(value);
    return isTooDeep(parsed) ? value : decoded(parsed);
  } catch {
    return value;
  }
}

/** Text as it is, and anything else as JSON. */
export function asText(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}
