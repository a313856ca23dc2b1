import {
  createMessageConnection,
  IPCMessageReader,
  IPCMessageWriter,
  type CancellationToken,
} from 'vscode-jsonrpc/node';
import type { EngineEvents } from '../../protocol/engine';
import { Peer } from '../../protocol/rpc';

/** For a process that the extension host has started. The process ends with the host. */
export function connectToHost(): Peer<unknown, EngineEvents> {
  process.on('disconnect', () => process.exit());
  return new Peer(createMessageConnection(new IPCMessageReader(process), new IPCMessageWriter(process)));
}

export function signalOf(token: CancellationToken): AbortSignal {
  // A token that is already cancelled tells its listeners only after a timer, and a short read can end first.
  if (token.isCancellationRequested) return AbortSignal.abort();
  const controller = new AbortController();
  token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}
