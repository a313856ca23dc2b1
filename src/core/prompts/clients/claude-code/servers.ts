import { pathIn } from '../../disk';
import type { Load, ServerRules } from '../load';
import { addServers, BRACED_VARIABLE } from '../servers';
import { settingsVariables, variableOf, type SetUp } from './set-up';

export const claudeServerRules: ServerRules = {
  toolName: (server, tool) => `${prefixOf(server)}__${tool}`,
  isDeferred: (load, { config }) =>
    config.alwaysLoad !== true && variableOf(load, 'ENABLE_TOOL_SEARCH') !== 'false',
  isToolOff({ settings }, server, tool) {
    const prefix = prefixOf(server);
    const rules = [prefix, `${prefix}__*`, `${prefix}__${tool}`];
    return settings
      .at('permissions', 'deny')
      .texts()
      .some((rule) => rules.includes(rule));
  },
  mostChars: ({ claudeToolDescriptionChars: chars }) => ({ description: chars, instructions: chars }),
  variable: BRACED_VARIABLE,
  environment: (load) => ({
    ...load.workspace.env,
    CLAUDE_PROJECT_DIR: load.folder,
  }),
};

function prefixOf(server: string): string {
  return `mcp__${server.replace(/[^\w-]/g, '_')}`;
}

/** On a clash of names, the user's entry for this project wins over the project's, and that over the user's own. */
export function addClaudeServers(load: Load, { state, projectState, plugins }: SetUp): void {
  const { workspace, folder, settings } = load;
  const denied = settings
    .at('deniedMcpServers')
    .items()
    .map((entry) => entry.at('serverName').text());
  const offReason = (name: string): string | undefined =>
    [...denied, ...projectState.at('disabledMcpServers').texts()].includes(name)
      ? 'it is turned off for this project'
      : undefined;
  const refused = settings
    .at('disabledMcpjsonServers')
    .overruledBy(projectState.at('disabledMcpjsonServers'))
    .texts();
  const source = { folder, offReason, variables: settingsVariables(load) };
  addServers(load, state.at('mcpServers'), source);
  for (const path of workspace.chain(folder)) {
    addServers(load, load.read(pathIn(path, '.mcp.json')).at('mcpServers'), {
      ...source,
      folder: path,
      offReason: (name) => (refused.includes(name) ? 'disabledMcpjsonServers names it' : offReason(name)),
    });
  }
  addServers(load, projectState.at('mcpServers'), source);
  for (const plugin of plugins) {
    const variables = { ...source.variables, CLAUDE_PLUGIN_ROOT: plugin.folder };
    addServers(load, plugin.servers, { ...source, variables, prefix: `plugin:${plugin.name}:` });
  }
}
