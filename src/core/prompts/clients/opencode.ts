import { basename } from 'pathe';
import { openCode as agent, userFolderOf } from '../../agents/opencode';
import { pathIn } from '../disk';
import { frontMatterOf } from '../front-matter';
import { matcherAt } from '../globs';
import { filesMatching, MOST_SEARCH_DEPTH } from './find-files';
import { addSettingText, addUnsized, mayName, pathsNamedBy, scopeOf } from './from-settings';
import { addListed, bulletOf, byChoice, missingKeys, statedName } from './listing';
import type { Client, Load, Part, ServerRules } from './load';
import { addServers } from './servers';
import type { Setting } from './settings';
import { markdownIn, projectPlaces, skillElement, skillsIn, wrongFileName, type Place } from './skills';

// From runs of OpenCode 1.19.5 (2027-01-04), which test/agents repeats. It expands no imports.

/** The first of these that any folder has is taken from all. */
const NAMES = ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'];

const servers: ServerRules = {
  toolName: (server, tool) => `${server}_${tool}`,
  isDeferred: () => false,
  isToolOff: ({ settings }, server, tool) => ruleFor(settings.at('tools'), `${server}_${tool}`) === false,
  variable: /\{env:(?<name>[^{}]+)\}/g,
  emptiesUnset: true,
  environment: ({ workspace }) => workspace.env,
};

export const openCode: Client = {
  id: 'opencode',
  agent,
  model: 'claude-sonnet-5-6',
  signs: ['opencode.json', 'opencode.jsonc', '.opencode'],
  nestedNames: ['AGENTS.md'],
  servers,
  load(load) {
    const userFolder = userFolderOf(load.place);
    addAgents(load, userFolder);
    addInstructions(load, userFolder);
    for (const entry of load.settings.at('instructions').items()) addNamedFiles(load, entry);
    addSkills(load, userFolder);
    addServers(load, load.settings.at('mcp'), { folder: load.folder });
  },
};

function addInstructions(load: Load, userFolder: string): void {
  const partsAt = (places: Place[]): Part[] =>
    places.flatMap(([path, scope]) => load.partAt(path, 'instructions', scope) ?? []);
  const userFiles = [pathIn(userFolder, 'AGENTS.md'), pathIn(load.workspace.home, '.claude/CLAUDE.md')];
  const own = partsAt(userFiles.map((path) => [path, null])).slice(0, 1);
  const project =
    NAMES.map((name) => partsAt(projectPlaces(load, name))).find((parts) => parts.length > 0) ?? [];
  for (const part of [...own, ...project]) load.add(part);
}

/** An entry of `instructions` is an address, or a glob that is tried in each of the project's folders. */
function addNamedFiles(load: Load, entry: Setting): void {
  const { workspace } = load;
  const [pattern, at] = [entry.text(), entry.place];
  if (!pattern || !at) return;
  if (/^https?:\/\//.test(pattern))
    return addUnsized(load, entry, 'Instructions from the web', 'not fetched here');
  const mayRead = (path: string): boolean => mayName(load, entry, path);
  for (const folder of pattern.startsWith('~/') ? [workspace.home] : load.place.folders.toReversed()) {
    for (const path of filesMatching(workspace, folder, pattern.replace(/^~\//, ''), mayRead)) {
      const part = load.partAt(path, 'instructions', scopeOf(load, at.document));
      if (part) load.add({ ...part, note: 'named in its settings' });
    }
  }
}

/** Of two skills with one name, OpenCode keeps whichever it has read last, which varies. We take its own folder's. */
function addSkills(load: Load, userFolder: string): void {
  const { workspace, settings } = load;
  const userPlaces = (folder: string, ...names: string[]): Place[] =>
    names.map((name) => [pathIn(folder, name), null]);
  const places: Place[] = [
    ...pathsNamedBy(load, settings.at('skills', 'paths'), load.folder).map((path): Place => [path, null]),
    ...projectPlaces(load, '.opencode/skills', '.opencode/skill'),
    ...userPlaces(userFolder, 'skills', 'skill'),
    ...projectPlaces(load, '.agents/skills', '.claude/skills'),
    ...userPlaces(workspace.home, '.agents/skills', '.claude/skills'),
  ];
  addListed(load, skillsIn(load, places, { depth: MOST_SEARCH_DEPTH }), {
    nameOf: statedName,
    refusal: (part, name) =>
      isDenied(load, 'skill', name)
        ? byChoice('its permissions deny it')
        : (wrongFileName(part) ?? missingKeys(part, 'name', 'description')),
    line: (listed) => skillElement(load, listed),
  });
}

/** A primary agent is one that the user chooses, and the model is not told of it. */
function addAgents(load: Load, userFolder: string): void {
  const stated = load.settings.at('agent');
  const isOff = (name: string): boolean =>
    stated.at(name, 'disable').flag() === true || isDenied(load, 'task', name);
  const places: Place[] = [
    ...projectPlaces(load, '.opencode/agents', '.opencode/agent'),
    ...['agents', 'agent'].map((name): Place => [pathIn(userFolder, name), null]),
  ];
  addListed(load, markdownIn(load, places, 'agent'), {
    nameOf: (part) => statedName(part) || basename(part.path, '.md'),
    refusal: ({ document }, name) =>
      isOff(name) || frontMatterOf(document).isTrue('disable')
        ? byChoice('its settings turn it off')
        : undefined,
    unlisted: ({ document }) =>
      frontMatterOf(document).text('mode') === 'primary' ? 'when you choose it' : undefined,
    line: (listed, { document }) =>
      bulletOf({ ...listed, description: frontMatterOf(document).text('description') }),
  });
  for (const [name, entry] of stated.entries()) {
    if (!isOff(name) && entry.at('mode').text() !== 'primary')
      addSettingText(load, entry.at('description'), `the agent ${name}`, (text) => `- ${name}: ${text}`);
  }
}

/** At either level, one word may stand for a whole table of permissions. */
function isDenied({ settings }: Load, tool: string, name: string): boolean {
  const permissions = settings.at('permission');
  const own = typeof permissions.value === 'string' ? permissions : permissions.at(tool);
  return (typeof own.value === 'string' ? own.value : ruleFor(own, name)) === 'deny';
}

/** The value of the last key whose wildcard matches a name. */
function ruleFor(rules: Setting, name: string): unknown {
  return Object.entries(rules.table()).findLast(([glob]) => matcherAt('/', [glob])(`/${name}`))?.[1];
}
