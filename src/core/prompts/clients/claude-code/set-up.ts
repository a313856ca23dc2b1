import { userFolderOf } from '../../../agents/claude-code';
import { asText } from '../../../basics/json';
import { pathIn } from '../../disk';
import type { Load } from '../load';
import type { Setting } from '../settings';
import { pluginsOf, type Plugin } from './plugins';

/** What Claude Code knows beside its settings. */
export interface SetUp {
  userFolder: string;
  /** `.claude.json`, with the user's servers. */
  state: Setting;
  /** What that file holds for this project: its servers, and what the user approved. */
  projectState: Setting;
  plugins: Plugin[];
  /** The rules of `permissions.deny`. One that names a tool, a server or an agent takes it out of the request. */
  denied: Set<string>;
}

export function setUpOf(load: Load): SetUp {
  const { workspace, folder, place } = load;
  const userFolder = userFolderOf(place);
  const state = load.read(
    pathIn(workspace.env.CLAUDE_CONFIG_DIR ? userFolder : workspace.home, '.claude.json'),
  );
  const projects = state.at('projects');
  return {
    userFolder,
    state,
    projectState: projects.at(folder).overruledBy(projects.at(place.folders[0] ?? folder)),
    plugins: load.above ? [] : pluginsOf(load, userFolder),
    denied: new Set(load.settings.at('permissions', 'deny').texts()),
  };
}

/** The variables that its settings add to the environment. */
export function settingsVariables({ settings }: Load): Record<string, string> {
  return Object.fromEntries(
    Object.entries(settings.at('env').table()).map(([name, value]) => [name, asText(value)]),
  );
}

export function variableOf(load: Load, name: string): string | undefined {
  return settingsVariables(load)[name] ?? load.workspace.env[name];
}
