import { join } from 'node:path';
import { preview } from '../core/wording/quantities';
import { SETTINGS_FILE_NAME, type Settings } from '../core/model/settings';
import { RULES } from '../core/rules/traces';
import { attempt } from '../engine/attempt';
import { loadSettings } from '../engine/settings/settings-file';
import { showPath, warn } from './terminal';

/** A misspelt id would leave its rule as it was, and a gate open. It is no error: a later version may have the rule. */
export async function warnOfUnknownRules(paths: string[]): Promise<void> {
  // The command itself reports settings that cannot be read, if it needs them.
  const all = paths.map((path) => attempt(() => loadSettings(path)));
  for (const [folder, settings] of new Map(all.map((own) => [own?.folder, own]))) {
    if (folder === undefined || !settings) continue;
    for (const id of await unknownRuleIds(settings))
      warn(`${showPath(join(folder, SETTINGS_FILE_NAME))}: there is no rule "${preview(id)}".`);
  }
}

async function unknownRuleIds({ rules, ignore }: Settings): Promise<string[]> {
  const ids = new Set([...Object.keys(rules), ...ignore.flatMap(({ rule }) => rule ?? [])]);
  for (const { id } of RULES) ids.delete(id);
  // These rules bring the parsers of prompt files with them.
  if (ids.size > 0) for (const { id } of (await import('../core/rules/prompts')).PROMPT_RULES) ids.delete(id);
  return [...ids];
}
