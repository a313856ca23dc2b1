import { asObject, asString, asText, asArray } from '../../basics/json';
import type { Server } from './load';

/** How to reach an MCP server, as its settings write it. Variables are not filled in yet. */
export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
  url: string;
  headers: Record<string, string>;
  isSse: boolean;
}

const VARIABLE = /\$\{[^{}]+\}/g;
const SECRET_NAME = /key|token|secret|pass|auth|credential/i;
// oxlint-disable-next-line no-control-regex -- Such characters could hide a part of the command.
const HIDING = /[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

export function launchOf({ config }: Server): Launch {
  const texts = (table: unknown): Record<string, string> =>
    Object.fromEntries(Object.entries(asObject(table)).map(([name, value]) => [name, asText(value)]));
  return {
    command: asString(config.command),
    args: asArray(config.args).map(asText),
    env: texts(config.env),
    cwd: asString(config.cwd),
    url: asString(config.httpUrl ?? config.url),
    headers: texts(config.headers ?? config.http_headers),
    isSse: config.type === 'sse',
  };
}

/** All that decides what runs, without the credentials. A variable's name is shown, since its value is sent. */
export function describeLaunch(server: Server): string {
  const { command, args, env, cwd, url, headers } = launchOf(server);
  const hidden = (value: string): string => value.match(VARIABLE)?.join(' ') ?? '(hidden)';
  const quoted = (word: string): string => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word));
  const lines = command
    ? [
        [command, ...args].map(quoted).join(' '),
        `in ${cwd || server.folder}`,
        ...Object.entries(env).map(
          ([name, value]) => `with ${name}=${SECRET_NAME.test(name) ? hidden(value) : quoted(value)}`,
        ),
      ]
    : [
        `Connect to ${url || 'nothing: it has no command and no URL'}`,
        ...Object.entries(headers).map(([name, value]) => `with ${name}: ${hidden(value)}`),
      ];
  return lines.map((line) => line.replace(HIDING, '\ufffd')).join('\n');
}
