import { dirname } from 'pathe';
import { codex as agent, userFolderOf } from '../../../agents/codex';
import { withCommas } from '../../../wording/quantities';
import { pathIn } from '../../disk';
import type { Document } from '../../document';
import { addHooks, addSettingText, pathsNamedBy, scopeOf } from '../from-settings';
import { noteUnexpandedImports } from '../imports';
import { launchOf } from '../launch';
import { byChoice } from '../listing';
import type { Client, Load, Part, ServerRules } from '../load';
import { addServers } from '../servers';
import { projectPlaces } from '../skills';
import { pluginsOf } from './plugins';
import { addSkills, fitSkills } from './skills';

// This folder follows runs of Codex 0.177.4 (2027-01-04), which test/agents repeats.

const NAMES = ['AGENTS.override.md', 'AGENTS.md'];
/** A server gets these, those that `env_vars` names, and no others. From codex-rs/rmcp-client/src/utils.rs. */
const PASSED_VARIABLE =
  /^(?:HOME|LOGNAME|PATH|SHELL|USER|LANG|LC_ALL|TERM|TMPDIR|TZ|PATHEXT|COMSPEC|SYSTEM(?:ROOT|DRIVE)|USER(?:NAME|DOMAIN|PROFILE)|HOME(?:DRIVE|PATH)|PROGRAM(?:FILES|DATA)|(?:LOCAL)?APPDATA|TE?MP)$/i;

const servers: ServerRules = {
  toolName: (server, tool) => `mcp__${server}__${tool}`,
  isDeferred: () => true,
  hidesDeferredNames: true,
  mostChars: ({ codexServerInstructionChars }) => ({ instructions: codexServerInstructionChars }),
  variable: null,
  environment({ workspace }, server) {
    const { passedNames } = launchOf(server);
    return Object.fromEntries(
      Object.entries(workspace.env).filter(
        ([name]) => PASSED_VARIABLE.test(name) || passedNames.includes(name),
      ),
    );
  },
};

export const codex: Client = {
  id: 'codex',
  agent,
  model: 'gpt-6.3-astra',
  signs: [...NAMES, '.codex', '.agents'],
  nestedNames: [],
  servers,
  fitSkills,
  load(load) {
    const { folder, settings } = load;
    const userFolder = userFolderOf(load.place);
    const configFolders = [
      userFolder,
      ...projectPlaces(load, '.codex')
        .map(([path]) => path)
        .reverse(),
    ];
    const plugins = load.above ? [] : pluginsOf(load, userFolder);
    addBaseInstructions(load);
    addSettingText(load, settings.at('developer_instructions'), 'developer_instructions');
    addMemory(load, userFolder);
    addRoles(load, configFolders);
    const folders = projectFolders(load);
    addSkills(load, userFolder, folders, plugins);
    addInstructions(load, userFolder, folders);
    addServers(load, settings.at('mcp_servers'), { folder });
    for (const plugin of plugins) addServers(load, plugin.servers, { folder: plugin.folder });
    const hooks = load.read(...configFolders.map((path) => pathIn(path, 'hooks.json'))).overruledBy(settings);
    addHooks(load, hooks.at('hooks'), ['SessionStart', 'UserPromptSubmit']);
  },
};

/** From the project's root down. With `project_root_markers`, the root is the nearest folder that holds one. */
function projectFolders({ settings, place, workspace }: Load): string[] {
  const markers = settings.at('project_root_markers').last();
  const isRoot = (folder: string): boolean =>
    markers.texts().some((name) => workspace.kindOf(pathIn(folder, name)));
  return markers.isSet ? place.folders.slice(place.folders.findLastIndex(isRoot)) : place.folders;
}

/** Either of two settings replaces Codex's own system prompt. */
function addBaseInstructions(load: Load): void {
  const setting = load.settings.at('model_instructions_file').last();
  const at = setting.place;
  if (!at) return addSettingText(load, load.settings.at('instructions'), 'instructions');
  for (const path of pathsNamedBy(load, setting, dirname(at.document.file))) {
    const part = load.partAt(path, 'instructions', scopeOf(load, at.document));
    if (part) load.add({ ...part, note: 'in place of the system prompt' });
  }
}

function addMemory(load: Load, userFolder: string): void {
  const { settings } = load;
  if (!settings.at('features', 'memories').flag() || settings.at('memories', 'use_memories').flag() === false)
    return;
  const part = load.partAt(pathIn(userFolder, 'memories/memory_summary.md'), 'instructions', null);
  if (part) load.add({ ...part, note: 'memories' });
}

/** The kinds of sub-agent that the user has defined. */
function addRoles(load: Load, configFolders: string[]): void {
  const files = configFolders.flatMap((path) => load.filesIn(pathIn(path, 'agents')));
  const inFiles = files.filter((path) => path.endsWith('.toml')).map((path) => load.read(path));
  const roles = new Map([
    // The same table holds settings such as `max_threads`.
    ...load.settings
      .at('agents')
      .entries()
      .filter(([, role]) => typeof role.value === 'object'),
    ...inFiles.map((role) => [role.at('name').text(), role] as const),
  ]);
  for (const [name, role] of roles)
    if (name)
      addSettingText(load, role.at('description'), `the role ${name}`, (text) => `${name}: {\n${text}\n}`);
}

function addInstructions(load: Load, userFolder: string, folders: string[]): void {
  const { settings } = load;
  const hasText = ({ document }: Part): boolean => document.text.trim() !== '';
  // An empty override gives way in the user's folder, and silences a project's folder.
  const global = firstOf(load, partsIn(load, userFolder, null, NAMES).filter(hasText));
  if (global) load.add(global);
  const names = [...NAMES, ...settings.at('project_doc_fallback_filenames').last().texts()];
  load.budgetBytes = settings.at('project_doc_max_bytes').amount() ?? load.limits.codexProjectBytes;
  const parts = folders.flatMap((path) => firstOf(load, partsIn(load, path, path, names)) ?? []);
  spendBudget(load, parts.filter(hasText));
}

function partsIn(load: Load, folder: string, scope: string | null, names: string[]): Part[] {
  const paths = names
    .map((name) => pathIn(folder, name))
    .filter((path) => load.workspace.mayReach(folder, path));
  return paths.flatMap((path) => load.partAt(path, 'instructions', scope) ?? []);
}

/** A folder gives one file at most. */
function firstOf(load: Load, [first, ...others]: Part[]): Part | undefined {
  for (const { document } of others.filter((other) => other.document !== first?.document))
    load.skipped.push({ document, ...byChoice('another file in its folder comes first') });
  return first;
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
