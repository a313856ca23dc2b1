import { fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from 'vscode-jsonrpc/node';
import { Peer } from '../../src/protocol/rpc';
import { scratch } from './files';

/** One of the built processes of the extension, with an empty home. It lasts as long as the test. */
export function startEngine({ program = 'engine', env = {}, cwd = scratch() } = {}) {
  const home = scratch();
  const child = fork(fileURLToPath(new URL(`../../dist/${program}.js`, import.meta.url)), {
    cwd,
    env: { HOME: home, USERPROFILE: home, ...env },
    execArgv: [],
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  const peer = new Peer(createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child)));
  peer.connection.listen();
  onTestFinished(() => {
    peer.connection.dispose();
    child.kill();
  });
  return { child, peer };
}
