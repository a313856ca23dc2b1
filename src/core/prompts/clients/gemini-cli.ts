import { basename, dirname } from 'pathe';
import { geminiCli as agent, userFolderOf } from '../../agents/gemini-cli';
import { pathFrom, pathIn } from '../disk';
import { foldersIn } from './find-files';
import { addHooks, mayName } from './from-settings';
import { addWithImports } from './imports';
import { addListed, byChoice, elementOf, missingKeys, statedName } from './listing';
import type { Client, Load, ServerRules } from './load';
import { addServers, SHELL_VARIABLE } from './servers';
import type { Setting } from './settings';
import { markdownIn, skillElement, skillsIn, wrongFileName, type Place } from './skills';

// From runs and the bundled source of Gemini CLI 0.72.0 (2027-01-04), which test/agents repeats.
// Instruction files come from the whole repository, and all else from the start folder alone.

const HOOK_EVENTS = ['SessionStart', 'BeforeAgent'];
/** A server inherits no variable with such a name, and none with a password in an address. */
const SECRET_VARIABLE =
  /TOKEN|SECRET|PASSW|KEY|AUTH|CRED|PRIVATE|CERT|^(?:DATABASE_URL|DB_URI|CONNECTION_STRING)$/i;
const ADDRESS_WITH_PASSWORD = /^\w+:\/\/[^:/\s]+:[^@\s]+@/;

const servers: ServerRules = {
  toolName: (server, tool) => `mcp_${server}_${tool}`,
  isDeferred: () => false,
  variable: SHELL_VARIABLE,
  emptiesUnset: true,
  environment: ({ workspace }) =>
    Object.fromEntries(
      Object.entries(workspace.env).filter(
        ([name, value = '']) => !SECRET_VARIABLE.test(name) && !ADDRESS_WITH_PASSWORD.test(value),
      ),
    ),
};

interface Extension {
  folder: string;
  manifest: Setting;
}

export const geminiCli: Client = {
  id: 'gemini-cli',
  agent,
  model: 'gemini-3.8-flash',
  signs: ['GEMINI.md', '.gemini/settings.json', '.gemini/skills'],
  nestedNames: ['GEMINI.md'],
  servers,
  load(load) {
    const userFolder = userFolderOf(load.place);
    const extensions = load.above ? [] : extensionsOf(load, userFolder);
    addAgents(load, userFolder, extensions);
    addSkills(load, userFolder, extensions);
    addInstructions(load, userFolder, extensions);
    addGeminiServers(load, userFolder, extensions);
    const hookFiles = load.read(...extensions.map(({ folder }) => pathIn(folder, 'hooks/hooks.json')));
    if (load.settings.at('hooksConfig', 'enabled').flag() !== false)
      addHooks(load, hookFiles.overruledBy(load.settings).at('hooks'), HOOK_EVENTS);
  },
};

/** An override is a path, with `!` before it to turn the extension off and `*` after it for all below. The last decides. */
function extensionsOf(load: Load, userFolder: string): Extension[] {
  const enablement = load.read(pathIn(userFolder, 'extensions/extension-enablement.json'));
  const here = pathIn(load.folder.replace(/^\/?/, '/'), '');
  const applies = (override: string): boolean => {
    const path = override.replace(/^!/, '');
    return path.endsWith('*') ? here.startsWith(path.slice(0, -1)) : here === path;
  };
  return foldersIn(load.workspace, pathIn(userFolder, 'extensions')).flatMap((folder) => {
    const manifest = load.read(pathIn(folder, 'gemini-extension.json'));
    const name = manifest.at('name').text();
    const isOn = name && !enablement.at(name, 'overrides').texts().findLast(applies)?.startsWith('!');
    return isOn ? { folder, manifest } : [];
  });
}

function addInstructions(load: Load, userFolder: string, extensions: Extension[]): void {
  const { workspace, settings } = load;
  const add = ([folder, scope]: Place, names: string[], note?: string): void => {
    for (const path of names.map((name) => pathFrom(folder, name))) {
      const part = workspace.mayReach(folder, path) ? load.partAt(path, 'instructions', scope) : undefined;
      addWithImports(load, part && { ...part, note }, {
        depth: load.limits.geminiImportDepth,
        isLiteral: true,
      });
    }
  };
  const added = settings.at('context', 'fileName').last();
  const names = [...added.texts(), 'GEMINI.md'];
  // The user's folder also holds credentials, which a project that is not trusted must not be able to name.
  const isHarmless = (name: string): boolean =>
    /^[\w.-]+\.md$/.test(name) || mayName(load, added, userFolder);
  add([userFolder, null], names.filter(isHarmless));
  const project = load.read(pathIn(userFolder, 'projects.json')).at('projects', load.folder).text();
  if (project)
    add([pathIn(userFolder, `tmp/${project}/memory`), null], ['MEMORY.md'], 'its memory of this project');
  for (const { folder, manifest } of extensions) {
    const own = manifest.at('contextFileName');
    add([folder, null], own.isSet ? own.texts() : ['GEMINI.md'], 'from an extension');
  }
  for (const folder of load.place.folders) add([folder, folder], names);
}

/** A project's skill wins over the user's, that over an extension's, and `.agents` over `.gemini`. */
function addSkills(load: Load, userFolder: string, extensions: Extension[]): void {
  const { folder, settings } = load;
  const userFolders = [
    pathIn(dirname(userFolder), '.agents'),
    userFolder,
    ...extensions.map((own) => own.folder),
  ];
  const places = [
    ...['.agents', '.gemini'].map((name): Place => [pathIn(folder, `${name}/skills`), folder]),
    ...userFolders.map((path): Place => [pathIn(path, 'skills'), null]),
  ];
  const turnedOff = settings
    .at('skills', 'disabled')
    .texts()
    .map((name) => name.toLowerCase());
  const areAllOff = settings.at('skills', 'enabled').flag() === false;
  addListed(load, skillsIn(load, places, { depth: 1 }), {
    nameOf: statedName,
    refusal: (part, name) =>
      areAllOff || turnedOff.includes(name.toLowerCase())
        ? byChoice('its settings turn it off')
        : (wrongFileName(part) ?? missingKeys(part, 'name', 'description')),
    line: (listed) => skillElement(load, listed),
  });
}

function addAgents(load: Load, userFolder: string, extensions: Extension[]): void {
  const { folder, settings } = load;
  const places: Place[] = [
    [pathIn(folder, '.gemini/agents'), folder],
    ...[userFolder, ...extensions.map((own) => own.folder)].map((path): Place => [
      pathIn(path, 'agents'),
      null,
    ]),
  ];
  const approved = load.read(pathIn(userFolder, 'acknowledgments/agents.json')).at(folder);
  const agents = markdownIn(load, places, 'agent').filter(({ path }) => basename(dirname(path)) === 'agents');
  addListed(load, agents, {
    nameOf: statedName,
    refusal(part, name) {
      if (settings.at('agents', 'overrides', name, 'enabled').flag() === false)
        return byChoice('its settings turn it off');
      if (part.scope && !approved.at(name).isSet)
        return byChoice('a project’s agent waits for your approval in Gemini CLI');
      return missingKeys(part, 'name', 'description');
    },
    line: ({ name, description }) => elementOf('subagent', { name, description }),
  });
}

function addGeminiServers(load: Load, userFolder: string, extensions: Extension[]): void {
  const { folder, settings } = load;
  const [allowed, excluded] = [
    settings.at('mcp', 'allowed').last().texts(),
    settings.at('mcp', 'excluded').texts(),
  ];
  const enablement = load.read(pathIn(userFolder, 'mcp-server-enablement.json'));
  const offReason = (name: string): string | undefined => {
    const isOff = excluded.includes(name) || enablement.at(name.toLowerCase(), 'enabled').flag() === false;
    return isOff || (allowed.length > 0 && !allowed.includes(name)) ? 'its settings turn it off' : undefined;
  };
  for (const { folder: extensionPath, manifest } of extensions)
    addServers(load, manifest.at('mcpServers'), { folder, offReason, variables: { extensionPath } });
  addServers(load, settings.at('mcpServers'), { folder, offReason });
}
