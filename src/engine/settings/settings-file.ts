import { readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import * as v from 'valibot';
import { InputError } from '../../core/basics/input-error';
import { remember } from '../../core/basics/remember';
import { DEFAULT_SETTINGS, SETTINGS_FILE_NAME, type Settings } from '../../core/model/settings';
import { attempt } from '../attempt';
import { unpack } from '../read/unpack';
import { explainFileError } from '../file-errors';
import { MOST_SETTINGS_BYTES } from './agent-settings';
import { SETTINGS_SCHEMA } from './settings-schema';

/** The defaults, under the editor's settings if there are any, under the nearest `.ctxprof.json`. */
export function loadSettings(folder: string | undefined, editorSettings?: unknown): Settings {
  return settingsFinder(editorSettings)(folder);
}

/** For many folders. Each file is read once, and the folders under it share one result. */
export function settingsFinder(editorSettings: unknown = {}): (folder: string | undefined) => Settings {
  const base = overlay(DEFAULT_SETTINGS, editorSettings, 'The Context Profiler settings');
  const known = new Map<string, Settings>();
  const find = (folder: string): Settings =>
    remember(known, folder, () => {
      const file = join(folder, SETTINGS_FILE_NAME);
      const text = readSettingsFile(file);
      if (text !== undefined) return { ...overlay(base, parseSettings(text, file), file), folder };
      return dirname(folder) === folder ? base : find(dirname(folder));
    });
  return (folder) => (folder === undefined ? base : find(folder));
}

function readSettingsFile(file: string): string | undefined {
  const stats = attempt(() => statSync(file, { throwIfNoEntry: false }));
  if (!stats?.isFile()) return undefined;
  if (stats.size > MOST_SETTINGS_BYTES) throw new InputError(`${file}: it is larger than the limit of 1 MB.`);
  try {
    // Windows PowerShell writes UTF-16.
    return new TextDecoder().decode(unpack(readFileSync(file), file));
  } catch (error) {
    throw explainFileError(error, file);
  }
}

function parseSettings(text: string, file: string): unknown {
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    // The parser reports faults in `errors`, and throws only where its stack runs out.
    throw new InputError(`${file}: it is nested too deeply to be settings.`);
  }
  const [error] = errors;
  if (!error) return value ?? {};
  const line = text.slice(0, error.offset).split('\n').length;
  throw new InputError(`${file}: line ${line} is not valid JSON (${printParseErrorCode(error.error)}).`);
}

function overlay(base: Settings, value: unknown, origin: string): Settings {
  const result = v.safeParse(SETTINGS_SCHEMA, value);
  if (!result.success) {
    const [issue] = result.issues;
    const cause = issue.expected === 'never' ? 'there is no such setting' : issue.message;
    throw new InputError(`${origin}: ${v.getDotPath(issue) ?? 'the top level'}: ${cause}.`);
  }
  const { $schema: _schema, models, position, instructions, rules, ...others } = result.output;
  return {
    ...base,
    ...others,
    models: { ...base.models, ...models },
    position: { ...base.position, ...position },
    instructions: {
      track: [...base.instructions.track, ...(instructions?.track ?? [])],
      dismiss: [...base.instructions.dismiss, ...(instructions?.dismiss ?? [])],
    },
    rules: { ...base.rules, ...rules },
  };
}
