import { asStrings, type JsonObject } from '../../basics/json';
import { digest } from '../../tokens/digest';
import { toolOf } from '../json/files';
import type { Tool } from '../pieces';
import { describeLaunch } from './describe-launch';
import { launchOf } from './launch';
import type { Load, Server } from './load';
import type { Setting } from './settings';

/** `${NAME}`, `${NAME:-fallback}` and `${env:NAME}`. */
export const BRACED_VARIABLE = /\$\{(?:env:)?(?<name>(?:(?!:-)[^{}])+)(?::-(?<fallback>[^{}]*))?\}/g;
/** Those, and `$NAME`. */
export const SHELL_VARIABLE = new RegExp(`${BRACED_VARIABLE.source}|\\$(?<bare>[A-Za-z_]\\w*)`, 'g');

interface ServerSource extends Pick<Server, 'folder' | 'variables'> {
  /** Why the client's settings turn a server off, if they do. */
  offReason?: (name: string) => string | undefined;
  /** What a plugin's servers have before their names. */
  prefix?: string;
}

/** A later server replaces an earlier one of the same name. */
export function addServers(load: Load, table: Setting, source: ServerSource): void {
  const { folder, variables, offReason, prefix = '' } = source;
  for (const [key, entry] of table.entries()) {
    const [name, config, at] = [prefix + key, entry.table(), entry.place];
    if (!at || Object.keys(config).length === 0) continue;
    const isOff = config.enabled === false || config.disabled === true;
    const reason = isOff ? 'its settings turn it off' : offReason?.(name);
    load.servers.delete(name);
    if (reason) load.turnedOff.push({ at, label: `MCP server ${name}`, note: reason });
    else load.servers.set(name, { ...at, name, config, folder, variables });
  }
}

/** Equal for servers that start the same program in the same way. It holds no credential. */
export function keyOf(server: Server): string {
  return `${digest([launchOf(server), server.variables ?? {}])} ${describeLaunch(server)}`;
}

export interface MeasuredServer {
  server: Server;
  /** Those that its settings let through, under the client's names for them. */
  tools: Tool[];
  instructions: string;
  isDeferred: boolean;
}

export function measuredServers(load: Load): MeasuredServer[] {
  const { measurements } = load.workspace;
  const measured = (measurements.size > 0 ? [...load.servers.values()] : []).flatMap((server) => {
    const answer = measurements.get(keyOf(server));
    return answer
      ? { server, tools: enabledTools(load, server, answer.tools), instructions: answer.instructions }
      : [];
  });
  const toolCount = measured.flatMap(({ tools }) => tools).length;
  return measured.map((entry) => ({
    ...entry,
    isDeferred: load.client.servers.isDeferred(load, entry.server, toolCount),
  }));
}

function enabledTools(load: Load, server: Server, listed: JsonObject[]): Tool[] {
  const { config } = server;
  const rules = load.client.servers;
  const included = asStrings(config.enabled_tools ?? config.includeTools ?? config.tools ?? ['*']);
  const excluded = asStrings(config.disabled_tools ?? config.excludeTools);
  const isOn = ({ name }: Tool): boolean =>
    (included.includes('*') || included.includes(name)) &&
    !excluded.includes(name) &&
    !rules.isToolOff?.(load, server.name, name);
  return listed
    .flatMap((sent) => toolOf(sent, server) ?? [])
    .filter(isOn)
    .map((tool) => ({ ...tool, name: rules.toolName(server.name, tool.name) }));
}
