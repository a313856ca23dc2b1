import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { version } from '../../../package.json';
import { InputError } from '../../core/basics/input-error';
import { fillLaunch, type FilledLaunch } from '../../core/prompts/clients/launch';
import type { Load, Server } from '../../core/prompts/clients/load';
import type { Measurement } from '../../core/prompts/workspace';
import {
  Client,
  ErrorCode,
  ListToolsResultSchema,
  SSEClientTransport,
  StreamableHTTPClientTransport,
} from './mcp-sdk';
import { ServerProcess } from './server-process';

/** Long enough for a first `npx` download. */
const TIMEOUT_MS = 60_000;
/** A guess, far above any server's list of tools. It ends one that never stops. */
const MOST_PAGES = 100;

export interface MeasureOptions {
  signal?: AbortSignal;
  timeoutMs?: number;
}

/** Asks a server for its tools, and calls none of them. A server that we started is ended again. */
export async function measureServer(
  load: Load,
  server: Server,
  options: MeasureOptions = {},
): Promise<Measurement> {
  const { signal, timeoutMs = TIMEOUT_MS } = options;
  if (signal?.aborted) throw new InputError('It was cancelled.');
  const launch = fillLaunch(load, server);
  const transport = transportOf(launch);
  const client = new Client({ name: 'context-profiler', version });
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const timer = setTimeout(abort, timeoutMs);
  // Opening a stream takes no signal, so all of it races against one.
  const stopped = new Promise<never>((_, reject) => stop.signal.addEventListener('abort', reject));
  signal?.addEventListener('abort', abort);
  try {
    return await Promise.race([ask(client, transport), stopped]);
  } catch (error) {
    if (signal?.aborted) throw new InputError('It was cancelled.');
    const cause = stop.signal.aborted
      ? `It did not answer within ${timeoutMs / 1000} seconds.`
      : causeOf(error, launch);
    throw new InputError(cause + unsetNote(launch));
  } finally {
    clearTimeout(timer);
    await transport.close();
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

function transportOf(launch: FilledLaunch): Transport {
  const { command, url, headers, isSse } = launch;
  if (command) return new ServerProcess(launch);
  if (!URL.canParse(url))
    throw new InputError(`Its settings have no command and no valid URL.${unsetNote(launch)}`);
  // A redirect would take the headers to an address that the user has not seen.
  const options = { requestInit: { headers, redirect: 'error' as const } };
  return new (isSse ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(url), options);
}

function unsetNote({ unset }: FilledLaunch): string {
  return unset.length > 0
    ? ` It names ${unset.join(', ')}, which ${unset.length > 1 ? 'are' : 'is'} not set.`
    : '';
}

/** Never the error's own words, which may repeat a credential. */
function causeOf(error: unknown, { command }: FilledLaunch): string {
  if (error instanceof InputError) return error.message;
  const { code } = error as { code?: unknown };
  if (code === 'ENOENT') return 'Its command or its folder was not found.';
  if (code === ErrorCode.ConnectionClosed)
    return 'It ended before it answered. Run its command in a terminal to see why.';
  if (code === 401 || code === 403)
    return 'It asks for a sign-in. Save its tools/list answer as JSON, and open that instead.';
  const detail = typeof code === 'number' ? ` (code ${code})` : '';
  return command || detail ? `It gave no list of tools${detail}.` : 'It could not be reached.';
}
