import { InputError } from '../../basics/input-error';
import { asArray, asObject, asString, asText } from '../../basics/json';
import { pathFrom } from '../disk';
import type { Load, Server } from './load';

type Texts = Record<string, string>;

/** How to reach an MCP server. */
export interface Launch {
  command: string;
  args: string[];
  env: Texts;
  cwd: string;
  url: string;
  headers: Texts;
  isSse: boolean;
}

/** A launch as the settings write it, with its variables not filled in. */
interface WrittenLaunch extends Launch {
  /** Variables that the settings name, for the server to inherit. */
  passedNames: string[];
  /** For each header that comes from the environment: its variable. */
  headerVariables: Texts;
  tokenVariable: string;
}

/** A launch that is ready to run. `env` is the whole environment. */
export interface FilledLaunch extends Launch {
  /** The variables that it names and that are not set, as they are written. */
  unset: string[];
}

const mapTexts = (table: unknown, change: (value: unknown) => string): Texts =>
  Object.fromEntries(Object.entries(asObject(table)).map(([name, value]) => [name, change(value)]));

export function launchOf({ config }: Server): WrittenLaunch {
  // OpenCode writes the command and its arguments as one list.
  const [command = '', ...args] = [config.command ?? '', asArray(config.args)].flat().map(asText);
  return {
    command,
    args,
    env: mapTexts(config.env ?? config.environment, asText),
    cwd: asString(config.cwd),
    url: asString(config.httpUrl ?? config.url),
    headers: mapTexts(config.headers ?? config.http_headers, asText),
    isSse: config.type === 'sse',
    passedNames: asArray(config.env_vars).map((entry) => asString(asObject(entry).name ?? entry)),
    headerVariables: mapTexts(config.env_http_headers, asString),
    tokenVariable: asString(config.bearer_token_env_var),
  };
}

/** A server's launch as its client would make it. */
export function fillLaunch(load: Load, server: Server): FilledLaunch {
  const written = launchOf(server);
  const unset = new Set<string>();
  const fill = (text: unknown): string => filled(load, server, asString(text), unset);
  const inherited = Object.entries(load.client.servers.environment(load, server)).filter(
    (entry): entry is [string, string] => entry[1] !== undefined,
  );
  return {
    command: fill(written.command),
    args: written.args.map(fill),
    env: { ...Object.fromEntries(inherited), ...server.variables, ...mapTexts(written.env, fill) },
    cwd: pathFrom(server.folder, fill(written.cwd)),
    url: fill(written.url),
    headers: { ...mapTexts(written.headers, fill), ...headersFromVariables(load, written, unset) },
    isSse: written.isSse,
    unset: [...unset],
  };
}

function filled(load: Load, { folder, variables }: Server, text: string, unset: Set<string>): string {
  const { variable, emptiesUnset } = load.client.servers;
  if (!variable) return text;
  const known = new Map(
    Object.entries({ workspaceFolder: folder, userHome: load.workspace.home, '/': '/', ...variables }),
  );
  return text.replace(variable, (whole: string, ...match: unknown[]) => {
    const { bare = '', name = bare, fallback } = match.at(-1) as Partial<Texts>;
    if (name.startsWith('input:'))
      throw new InputError(`It needs ${whole}, which only the editor can ask for.`);
    const value = known.get(name) ?? load.workspace.env[name] ?? fallback;
    if (value === undefined) unset.add(whole);
    return value ?? (emptiesUnset ? '' : whole);
  });
}

function headersFromVariables(
  load: Load,
  { headerVariables, tokenVariable }: WrittenLaunch,
  unset: Set<string>,
): Texts {
  const headers: Texts = {};
  const add = (header: string, name: string, prefix = ''): void => {
    const value = load.workspace.env[name];
    if (value === undefined) unset.add(name);
    else headers[header] = prefix + value;
  };
  for (const [header, name] of Object.entries(headerVariables)) add(header, name);
  if (tokenVariable) add('Authorization', tokenVariable, 'Bearer ');
  return headers;
}
