import { basename } from 'pathe';
import { isWithin, pathFrom, pathIn } from '../../disk';
import { foldersIn } from '../find-files';
import type { Load } from '../load';
import type { Setting } from '../settings';

const MANIFEST = '.claude-plugin/plugin.json';

export interface Plugin {
  name: string;
  folder: string;
  /** Files or folders, for each kind of thing that it brings. */
  paths: Record<'skills' | 'commands' | 'agents', string[]>;
  hooks: Setting;
  servers: Setting;
}

/** Those that the settings turn on, and those that lie among the user's skills. */
export function pluginsOf(load: Load, userFolder: string): Plugin[] {
  const { workspace, settings } = load;
  const enabled = settings
    .at('enabledPlugins')
    .entries()
    .filter(([, isOn]) => isOn.flag());
  const amongSkills = foldersIn(workspace, pathIn(userFolder, 'skills')).filter((folder) =>
    workspace.kindOf(pathIn(folder, MANIFEST)),
  );
  return [
    ...enabled.flatMap(([id]) => installedPlugin(load, pathIn(userFolder, 'plugins'), id) ?? []),
    ...amongSkills.map((folder) => pluginAt(load, basename(folder), folder)),
  ];
}

/** An id is `name@marketplace`. The plugins of a marketplace in a local folder are read where they lie. */
function installedPlugin(load: Load, pluginsFolder: string, id: string): Plugin | undefined {
  const [name = id, marketName = ''] = id.split('@');
  const market = load.read(pathIn(pluginsFolder, 'known_marketplaces.json')).at(marketName);
  const marketFolder = market.at('installLocation').text();
  const offers = marketFolder
    ? load.read(pathFrom(marketFolder, '.claude-plugin/marketplace.json')).at('plugins').items()
    : [];
  const offer = offers.find((other) => other.at('name').text() === name);
  const source = offer?.at('source').value;
  if (marketFolder && typeof source === 'string' && market.at('source', 'source').text() === 'directory')
    return pluginAt(load, name, pathFrom(marketFolder, source), offer);
  const installs = load.read(pathIn(pluginsFolder, 'installed_plugins.json')).at('plugins', id).items();
  const install = installs.find((other) => {
    const project = other.at('projectPath').text();
    return !project || isWithin(pathFrom('/', project), load.folder);
  });
  const folder = install?.at('installPath').text();
  return folder ? pluginAt(load, name, pathFrom(pluginsFolder, folder), offer) : undefined;
}

/** `offer` is its entry in a marketplace, which may stand in for its manifest. */
function pluginAt(load: Load, name: string, folder: string, offer?: Setting): Plugin {
  const own = load.read(pathIn(folder, MANIFEST));
  const manifest = offer ? offer.overruledBy(own) : own;
  const inside = (paths: string[]): string[] =>
    paths.map((path) => pathFrom(folder, path).replace(/\/$/, '')).filter((path) => isWithin(folder, path));
  const namedOr = (kind: string): string[] => (manifest.at(kind).isSet ? manifest.at(kind).texts() : [kind]);
  // Several plugins can share a marketplace's root, and then each has only the skills that it names.
  const isShared = offer?.at('source').value === './' && offer.at('skills').isSet;
  /** A table that stands in a file of a usual name, in a file that the manifest names, or in the manifest. */
  const tableOf = (key: string, usualFile: string): Setting => {
    const stated = manifest.at(key);
    const namesFiles = typeof stated.value === 'string' || Array.isArray(stated.value);
    const files = load.read(...inside([usualFile, ...(namesFiles ? stated.texts() : [])]));
    const table = files.at(key).isSet ? files.at(key) : files;
    return namesFiles ? table : table.overruledBy(stated);
  };
  return {
    name: own.at('name').text() ?? name,
    folder,
    paths: {
      skills: inside([...(isShared ? [] : ['skills']), ...manifest.at('skills').texts()]),
      commands: inside(namedOr('commands')),
      agents: inside(namedOr('agents')),
    },
    hooks: tableOf('hooks', 'hooks/hooks.json'),
    servers: tableOf('mcpServers', '.mcp.json'),
  };
}
