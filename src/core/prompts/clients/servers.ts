import { findNodeAtLocation } from 'jsonc-parser';
import { asObject, asStrings, isObject, type JsonObject } from '../../basics/json';
import type { Document, Span } from '../document';
import { toolOf } from '../json/files';
import { jsonTreeOf, keySpanOf } from '../json/tree';
import type { Tool } from '../pieces';
import { configOf } from './config';
import type { Load, Server } from './load';

const LAUNCH_FIELDS = ['command', 'args', 'env', 'cwd', 'type', 'url', 'httpUrl', 'headers', 'http_headers'];

/** Equal for servers that start the same program in the same way. */
export function keyOf({ config, folder }: Server): string {
  return JSON.stringify([folder, ...LAUNCH_FIELDS.map((field) => config[field])]);
}

/** A later server replaces an earlier one of the same name. */
export function addServers(load: Load, path: string, folder: string, keys = ['mcpServers']): void {
  const document = load.workspace.open(path);
  if (!document) return;
  const table = keys.reduce((holder, key) => asObject(holder[key]), configOf(document));
  for (const [name, config] of Object.entries(table)) {
    if (!isObject(config) || config.enabled === false || config.disabled === true) continue;
    const span = document.remember(`server ${keys.join()} ${name}`, () => nameSpan(document, keys, name));
    load.servers.set(name, { ...document.at(span), name, config, folder });
  }
}

function nameSpan(document: Document, keys: string[], name: string): Span {
  if (!document.file.endsWith('.toml')) {
    const tree = jsonTreeOf(document);
    const node = tree && findNodeAtLocation(tree, [...keys, name]);
    return node ? keySpanOf(node) : document.lineAt(0);
  }
  // The TOML reader gives no positions.
  const headers = [`.${name}]`, `."${name}"]`, name].map((header) => document.text.indexOf(header));
  return document.lineAt(headers.find((offset) => offset >= 0) ?? 0);
}

export interface MeasuredServer {
  server: Server;
  /** Those that its settings let through. */
  tools: Tool[];
  instructions: string;
  isDeferred: boolean;
}

export function measuredServers(load: Load): MeasuredServer[] {
  const measured = [...load.servers.values()].flatMap((server) => {
    const { tools, instructions } = load.workspace.measurements.get(keyOf(server)) ?? {};
    return tools ? { server, tools: enabledTools(server, tools), instructions: instructions ?? '' } : [];
  });
  const toolCount = measured.flatMap(({ tools }) => tools).length;
  return measured.map((entry) => ({ ...entry, isDeferred: isDeferred(load, entry.server, toolCount) }));
}

function enabledTools(server: Server, listed: JsonObject[]): Tool[] {
  const { config } = server;
  const included = config.enabled_tools ?? config.includeTools;
  const excluded = asStrings(config.disabled_tools ?? config.excludeTools);
  return listed
    .flatMap((sent) => toolOf(sent, server) ?? [])
    .filter(({ name }) => (!included || asStrings(included).includes(name)) && !excluded.includes(name))
    .map((tool) => ({ ...tool, name: `mcp__${server.name}__${tool.name}` }));
}

/** Whether the client sends only its tools' names at first. `toolCount` covers all measured servers. */
function isDeferred({ client, workspace }: Load, { config }: Server, toolCount: number): boolean {
  switch (client.id) {
    case 'claude-code':
      return config.alwaysLoad !== true && workspace.env.ENABLE_TOOL_SEARCH !== 'false';
    case 'copilot':
      return config.deferTools !== 'never' && toolCount >= workspace.limits.copilotDeferredFromTools;
    case 'gemini-cli':
      return false;
    case 'codex':
    case 'cursor':
      return true;
  }
}
