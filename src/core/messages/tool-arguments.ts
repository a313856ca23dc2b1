import { asText, isObject, isTooDeep, type JsonObject } from '../basics/json';

/** Text that is no JSON object, as a free-form tool takes, counts as one argument. */
export function parseArguments(input: JsonObject | string): JsonObject {
  if (typeof input !== 'string') return input;
  try {
    const value: unknown = input.trimStart().startsWith('{') ? JSON.parse(input) : undefined;
    if (isObject(value) && !isTooDeep(value)) return value;
  } catch {
    // A reply that was cut short leaves its arguments unfinished.
  }
  return input ? { input } : {};
}

export function argumentLines(toolName: string, input: JsonObject): string {
  let lines = toolName;
  for (const key of Object.keys(input)) lines += `\n${key}: ${asText(input[key])}`;
  return lines;
}
