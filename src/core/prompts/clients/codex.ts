import { asCount, asStrings, type JsonObject } from '../../basics/json';
import { withCommas } from '../../wording/quantities';
import { pathIn } from '../disk';
import type { Document } from '../document';
import { configOf } from './config';
import { noteUnexpandedImports } from './imports';
import type { Client, Load, Part } from './load';
import { addServers } from './servers';
import { addSkills, placesOf } from './skills';

// From codex-rs/core/src/agents_md.rs and developers.openai.com/codex, as of 2027-01-02.

const NAMES = ['AGENTS.override.md', 'AGENTS.md'];

export const codex: Client = {
  id: 'codex',
  model: 'gpt-6.3-astra',
  signs: [...NAMES, '.codex', '.agents'],
  nestedNames: [],
  load(load) {
    const { workspace, folder } = load;
    const userFolder = workspace.env.CODEX_HOME ?? pathIn(workspace.home, '.codex');
    const chain = workspace.chain(folder);
    const userConfig = pathIn(userFolder, 'config.toml');
    const configFiles = [userConfig, ...chain.map((path) => pathIn(path, '.codex/config.toml'))];
    const config: JsonObject = Object.assign(
      {},
      ...configFiles.map((path) => configOf(workspace.open(path))),
    );
    addSkills(load, placesOf(load), {
      folders: ['.agents/skills', '.codex/skills'],
      line: ({ name, description, path }) => `- ${name}: ${description} (file: ${workspace.show(path)})`,
    });
    const global = firstOf(load, userFolder, null, NAMES);
    if (global) load.add(global);
    const names = [...NAMES, ...asStrings(config.project_doc_fallback_filenames)];
    const { project_doc_max_bytes: budget = workspace.limits.codexProjectBytes } = config;
    load.budgetBytes = asCount(budget);
    spendBudget(
      load,
      chain.flatMap((path) => firstOf(load, path, path, names) ?? []),
    );
    addServers(load, userConfig, folder, ['mcp_servers']);
    for (const path of chain) addServers(load, pathIn(path, '.codex/config.toml'), path, ['mcp_servers']);
  },
};

/** A folder gives one file at most. */
function firstOf(load: Load, folder: string, scope: string | null, names: string[]): Part | undefined {
  const paths = names
    .map((name) => pathIn(folder, name))
    .filter((path) => load.workspace.mayReach(folder, path));
  const [first, ...others] = paths.flatMap((path) => load.partAt(path, 'instructions', scope) ?? []);
  for (const { document } of others.filter((other) => other.document !== first?.document))
    load.skipped.push({ document, cause: 'chosen', reason: 'another file in its folder comes first' });
  return first?.document.text.trim() ? first : undefined;
}

/** One budget covers the whole chain, and is spent from the root down. */
function spendBudget(load: Load, parts: Part[]): void {
  let leftBytes = load.budgetBytes;
  let last: Document | undefined;
  for (const part of parts) {
    const { document } = part;
    if (leftBytes <= 0) {
      const reason = `the files above it use up the budget of ${withCommas(load.budgetBytes)} bytes`;
      load.skipped.push({ document, cause: last ? 'budget' : 'chosen', reason, other: last });
      continue;
    }
    const cutAt = document.bytes.length > leftBytes ? document.offsetOfByte(leftBytes) : undefined;
    load.add({ ...part, cutAt });
    noteUnexpandedImports(load, part);
    leftBytes -= document.bytes.length;
    last = document;
  }
}
