import { parse as parseJson, type ParseError } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import { isObject, isTooDeep, type JsonObject } from '../basics/json';
import type { Problem } from '../model/trace';
import type { Agent, AgentPlace } from './agent';

/** An agent's settings. The values can hold credentials: take the keys that you need, and keep no more. */
export interface AgentSettings {
  values: JsonObject;
  /** The files that could not be read, and so set nothing. A message never quotes its file. */
  problems: Problem[];
}

/** All the files of an agent's settings as one. `read` gives undefined where there is no such file. */
export function readAgentSettings(
  agent: Agent,
  place: AgentPlace,
  read: (file: string) => string | undefined,
): AgentSettings {
  const readAt = (folders: string[]): AgentSettings =>
    readFiles(agent.settingsFiles({ ...place, folders }), read);
  const isTrusted = agent.trustsProject?.(readAt([]).values, place) ?? true;
  return readAt(isTrusted ? place.folders : []);
}

function readFiles(files: string[], read: (file: string) => string | undefined): AgentSettings {
  const parsed = [...new Set(files)].map((file) => parseSettingsFile(file, read(file) ?? ''));
  return {
    values: parsed.map(({ values }) => values).reduce(merge, {}),
    problems: parsed.flatMap(({ problems }) => problems),
  };
}

/** TOML by its name, and otherwise JSON, which may have comments. */
export function parseSettingsFile(file: string, text: string): AgentSettings {
  const isToml = file.endsWith('.toml');
  const brokenAt = (line: number): AgentSettings => {
    const message = `These settings are not valid ${isToml ? 'TOML' : 'JSON'}, so the agent's defaults stand in.`;
    return { values: {}, problems: [{ file, line, message, isNote: true }] };
  };
  try {
    const errors: ParseError[] = [];
    const values: unknown = isToml
      ? parseToml(text)
      : (parseJson(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {});
    if (errors[0]) return brokenAt(text.slice(0, errors[0].offset).split('\n').length);
    return isObject(values) && !isTooDeep(values) ? { values, problems: [] } : brokenAt(1);
  } catch (error) {
    if (error instanceof TomlError) return brokenAt(error.line);
    // The parsers run out of stack on deep nesting.
    if (error instanceof RangeError) return brokenAt(1);
    throw error;
  }
}

/** Tables merge key by key. Any other value, a list too, replaces the earlier one. */
function merge(earlier: JsonObject, later: JsonObject): JsonObject {
  const merged = Object.entries(later).map(([key, value]): [string, unknown] => {
    const before = earlier[key];
    return [key, isObject(before) && isObject(value) ? merge(before, value) : value];
  });
  return { ...earlier, ...Object.fromEntries(merged) };
}
