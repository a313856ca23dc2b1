import { basename } from 'pathe';
import { copilotCli as agent, userFolderOf } from '../../../agents/copilot-cli';
import { pathIn } from '../../disk';
import { frontMatterOf } from '../../front-matter';
import { addHooks, pathsNamedBy } from '../from-settings';
import { addListed, manualOnly, missingKeys, statedName } from '../listing';
import type { Client, Load, ServerRules } from '../load';
import { addServers, SHELL_VARIABLE } from '../servers';
import { markdownIn, projectPlaces, type Place } from '../skills';
import { addInstructions } from './instructions';
import { addSkills } from './skills';

// This folder follows runs of Copilot CLI 1.0.102 (2027-01-04), which test/agents repeats. VS Code shares its harness,
// and adds prompt files and .vscode/mcp.json (code.visualstudio.com/docs/agents, 2027-01-02).

const servers: ServerRules = {
  toolName: (server, tool) => `${server}-${tool}`,
  isDeferred: ({ limits }, { config }, toolCount) =>
    config.deferTools !== 'never' && toolCount >= limits.copilotDeferredFromTools,
  mostChars: () => ({ instructions: 0 }),
  variable: SHELL_VARIABLE,
  environment: ({ workspace }) => ({ ...workspace.env, GITHUB_TOKEN: undefined }),
};

export const copilot: Client = {
  id: 'copilot',
  agent,
  model: 'claude-sonnet-5-6',
  signs: [
    ...['copilot-instructions.md', 'instructions', 'skills', 'agents', 'prompts'].map(
      (name) => `.github/${name}`,
    ),
    '.vscode/mcp.json',
  ],
  nestedNames: ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'],
  servers,
  load(load) {
    const userFolder = userFolderOf(load.place);
    const plugins = load.above ? [] : pluginsOf(load, userFolder);
    addInstructions(load, userFolder);
    addSkills(
      load,
      userFolder,
      plugins.map(({ folder }) => folder),
    );
    addAgents(load, [
      [pathIn(userFolder, 'agents'), null],
      ...projectPlaces(load, '.github/agents', '.claude/agents'),
    ]);
    for (const { name, folder } of plugins) addAgents(load, [[pathIn(folder, 'agents'), null]], `${name}:`);
    for (const part of markdownIn(load, projectPlaces(load, '.github/prompts'), 'command'))
      if (part.path.endsWith('.prompt.md')) load.add({ ...part, note: 'when you choose it' }, load.onDemand);
    addCopilotServers(load, userFolder);
    addCopilotHooks(load, userFolder);
  },
};

function pluginsOf(load: Load, userFolder: string): { name: string; folder: string }[] {
  return load
    .read(pathIn(userFolder, 'config.json'))
    .at('installedPlugins')
    .items()
    .flatMap((plugin) => {
      const [name = '', market = ''] = ['name', 'marketplace'].map((key) => plugin.at(key).text());
      const isOn =
        load.settings.at('enabledPlugins', `${name}@${market}`).flag() ?? plugin.at('enabled').flag();
      return isOn
        ? pathsNamedBy(load, plugin.at('cache_path'), userFolder).map((folder) => ({ name, folder }))
        : [];
    });
}

function addAgents(load: Load, places: Place[], prefix = ''): void {
  addListed(load, markdownIn(load, places, 'agent'), {
    nameOf: (part) => prefix + (statedName(part) || basename(part.path).replace(/(?:\.agent)?\.md$/, '')),
    line: ({ name, description }) => `- **${name}**: ${description}`,
    // VS Code lets the user choose an agent that has no description.
    unlisted: (part) =>
      manualOnly(part) ??
      (missingKeys(part, 'description') || frontMatterOf(part.document).text('infer') === 'false'
        ? 'when you choose it'
        : undefined),
  });
}

function addCopilotServers(load: Load, userFolder: string): void {
  const turnedOff = load.settings.at('disabledMcpServers').texts();
  const offReason = (name: string): string | undefined =>
    turnedOff.includes(name) ? 'disabledMcpServers names it' : undefined;
  const add = (path: string, key: string, folder: string): void =>
    addServers(load, load.read(path).at(key), { folder, offReason });
  add(pathIn(userFolder, 'mcp-config.json'), 'mcpServers', load.folder);
  for (const folder of load.place.folders) {
    add(pathIn(folder, '.vscode/mcp.json'), 'servers', folder);
    const shared = ['.mcp.json', '.github/mcp.json'].map((name) => pathIn(folder, name));
    add(
      shared.find((path) => load.workspace.kindOf(path)) ?? pathIn(folder, '.mcp.json'),
      'mcpServers',
      folder,
    );
  }
}

/** It runs the hooks of a project's Claude Code settings too. */
function addCopilotHooks(load: Load, userFolder: string): void {
  const [root = load.folder] = load.place.folders;
  const files = [
    ...[pathIn(userFolder, 'hooks'), pathIn(root, '.github/hooks')].flatMap((path) => load.filesIn(path)),
    ...['settings.json', 'settings.local.json'].map((name) => pathIn(root, `.claude/${name}`)),
  ];
  const all = load.read(...files.filter((path) => path.endsWith('.json'))).overruledBy(load.settings);
  addHooks(load, all.at('hooks'), ['sessionStart', 'SessionStart']);
}
