import {
  createMessageConnection,
  IPCMessageReader,
  IPCMessageWriter,
  type CancellationToken,
} from 'vscode-jsonrpc/node';
import { recogniseFormat } from '../core/formats';
import { answer } from '../core/report/queries';
import { summarize } from '../core/report/summary';
import type { EngineApi, EngineEvents } from '../protocol/engine';
import { Peer } from '../protocol/rpc';
import { findInHead } from './file-head';
import { OpenTrace } from './open-trace';
import { ServedTraces } from './served-traces';
import { loadSettings } from './settings-file';

// The engine process. The extension host starts it, and it ends with the host.

function signalOf(token: CancellationToken): AbortSignal {
  const controller = new AbortController();
  token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}

const host = new Peer<unknown, EngineEvents>(
  createMessageConnection(new IPCMessageReader(process), new IPCMessageWriter(process)),
);
const traces = new ServedTraces(host);

host.serve<EngineApi>({
  isTrace: async ({ file }) => (await findInHead(file, recogniseFormat)) !== undefined,
  openTrace: ({ file, ...origin }, token) => traces.open(file, origin, signalOf(token)),
  closeTrace: ({ file }) => traces.close(file),
  query: ({ file, name, params }) => answer(traces.profileOf(file), name, params as never),
  summarize: async ({ file, folder, editorSettings }) =>
    summarize((await new OpenTrace(file).profile(await loadSettings(folder, editorSettings))).analysis),
  exportTrace: async ({ file, choice, target }) =>
    (await import('./export-trace')).saveExport(traces.profileOf(file), choice, target),
  recordText: ({ file, place }) => traces.recordText(file, place),
});
host.connection.listen();
process.on('disconnect', () => process.exit());
