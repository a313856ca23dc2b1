import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, ListToolsResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../../package.json';
import { InputError } from '../../core/basics/input-error';
import type { Launch } from '../../core/prompts/clients/launch';
import type { Measurement } from '../../core/prompts/workspace';

/** Long enough for a first `npx` download. */
const TIMEOUT_MS = 60_000;
const MOST_PAGES = 100;

export interface MeasureOptions {
  signal: AbortSignal;
  timeoutMs?: number;
}

/** Asks a server for its tools, and calls none of them. A server that we started is ended again. */
export async function measureServer(
  launch: Launch,
  folder: string,
  options: MeasureOptions,
): Promise<Measurement> {
  const { timeoutMs = TIMEOUT_MS } = options;
  const transport = transportOf(launch, folder);
  const client = new Client({ name: 'context-profiler', version });
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const timer = setTimeout(abort, timeoutMs);
  // Opening a stream takes no signal, so all of it races against one.
  const stopped = new Promise<never>((_, reject) => stop.signal.addEventListener('abort', reject));
  const kill = (): unknown =>
    transport instanceof StdioClientTransport && transport.pid && process.kill(transport.pid, 'SIGKILL');
  options.signal.addEventListener('abort', abort);
  process.on('exit', kill);
  try {
    return await Promise.race([ask(client, transport), stopped]);
  } catch (error) {
    if (options.signal.aborted) throw new InputError('It was cancelled.');
    throw new InputError(
      stop.signal.aborted ? `It did not answer within ${timeoutMs / 1000} seconds.` : causeOf(error, launch),
    );
  } finally {
    clearTimeout(timer);
    await client.close();
    process.off('exit', kill);
  }
}

async function ask(client: Client, transport: Transport): Promise<Measurement> {
  const options = { timeout: 2 * TIMEOUT_MS };
  await client.connect(transport, options);
  const measurement: Measurement = { tools: [], instructions: client.getInstructions() ?? '' };
  if (!client.getServerCapabilities()?.tools) return measurement;
  let cursor: string | undefined;
  for (let page = 0; page < MOST_PAGES; page++) {
    // The client's own `listTools` compiles each output schema, and fails on one that is faulty.
    const request = { method: 'tools/list', params: { cursor } };
    const { tools, nextCursor } = await client.request(request, ListToolsResultSchema, options);
    measurement.tools = measurement.tools.concat(tools);
    if (!nextCursor) return measurement;
    cursor = nextCursor;
  }
  throw new InputError(`Its list of tools has over ${MOST_PAGES} pages.`);
}

function transportOf({ command, args, env, cwd, url, headers, isSse }: Launch, folder: string): Transport {
  const fill = (text: string): string => filled(text, folder);
  const fillAll = (table: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(table).map(([name, value]) => [name, fill(value)]));
  // The SDK passes on only a few harmless variables of our own environment. What a server prints may hold secrets.
  if (command)
    return new StdioClientTransport({
      command: fill(command),
      args: args.map(fill),
      env: fillAll(env),
      cwd: resolve(folder, fill(cwd)),
      stderr: 'ignore',
    });
  if (!URL.canParse(fill(url))) throw new InputError('Its settings have no command and no valid URL.');
  // A redirect would take the headers to an address that the user has not seen.
  const options = { requestInit: { headers: fillAll(headers), redirect: 'error' as const } };
  return new (isSse ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(fill(url)), options);
}

/** Fills in `${NAME}`, `${NAME:-default}`, `${env:NAME}` and the editor's folders. */
function filled(text: string, folder: string): string {
  const folders = new Map([
    ['workspaceFolder', folder],
    ['userHome', homedir()],
  ]);
  return text.replace(
    /\$\{(?:env:)?((?:(?!:-)[^{}])+)(?::-([^{}]*))?\}/g,
    (whole, name: string, fallback?: string) => {
      // On Windows only `process.env` itself ignores a name's letter case, and a copy does not.
      const value = folders.get(name) ?? process.env[name] ?? fallback;
      if (value === undefined) throw new InputError(`It needs ${whole}, which is not set.`);
      return value;
    },
  );
}

/** Never the error's own words, which may repeat a credential. */
function causeOf(error: unknown, { command }: Launch): string {
  if (error instanceof InputError) return error.message;
  const { code } = error as { code?: unknown };
  if (code === 'ENOENT') return `The command ${command} or its folder was not found.`;
  if (code === ErrorCode.ConnectionClosed)
    return 'It ended before it answered. Run its command in a terminal to see why.';
  if (code === 401 || code === 403)
    return 'It asks for a sign-in. Save its tools/list answer as JSON, and open that instead.';
  const detail = typeof code === 'number' ? ` (code ${code})` : '';
  return command || detail ? `It gave no list of tools${detail}.` : 'It could not be reached.';
}
