import { createInterface } from 'node:readline';
import { InputError } from '../core/basics/input-error';
import { plainText } from '../core/basics/plain-text';
import { describeLaunch } from '../core/prompts/clients/describe-launch';
import type { Load } from '../core/prompts/clients/load';
import { keyOf } from '../core/prompts/clients/servers';
import type { Measurement } from '../core/prompts/workspace';
import { measureServer } from '../engine/prompts/mcp';
import { warn } from './terminal';

/** The usual status of a command that Ctrl+C ended. */
const INTERRUPTED_STATUS = 130;

/** Asks about each server, and measures it on a yes. A script answers on standard input, where no answer is a no. */
export async function measureServers(load: Load, measurements: Map<string, Measurement>): Promise<void> {
  if (load.servers.size === 0) return warn('This client has no MCP servers here.');
  const input = createInterface({ input: process.stdin, terminal: false });
  const answers = input[Symbol.asyncIterator]();
  // A server has its own process group, which the terminal's signals miss. An orderly exit ends it.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.once(signal, () => process.exit(INTERRUPTED_STATUS));
  for (const server of load.servers.values()) {
    const lines = [
      `MCP server ${server.name}, from ${load.workspace.show(server.document.file)}:`,
      ...describeLaunch(server).split('\n'),
    ];
    process.stderr.write(
      `${lines.map((line) => plainText(line)).join('\n  ')}\nStart it as its client would, and ask for its tools? [y/N] `,
    );
    const answer = String((await answers.next()).value ?? '');
    if (!process.stdin.isTTY) process.stderr.write('\n');
    if (!/^y(?:es)?$/i.test(answer.trim())) continue;
    try {
      measurements.set(keyOf(server), await measureServer(load, server));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warn(`${server.name} was not measured. ${error.message}`);
    }
  }
  input.close();
}
