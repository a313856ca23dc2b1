import { createMessageConnection, type Message } from 'vscode-jsonrpc/browser';
import { PostedMessageReader, PostedMessageWriter } from '../src/protocol/message-port';
import { Peer } from '../src/protocol/rpc';
import type { HostApi, HostEvents } from '../src/protocol/view';
import type { Host } from './host';
import { withOwnSelection } from './own-selection';

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: unknown): void;
};

export function connectToEditor(): Host {
  const editor = acquireVsCodeApi();
  const reader = new PostedMessageReader((callback) => {
    const listener = (event: MessageEvent<Message>): void => callback(event.data);
    window.addEventListener('message', listener);
    return { dispose: () => window.removeEventListener('message', listener) };
  });
  const peer = new Peer<HostApi, HostEvents>(
    createMessageConnection(reader, new PostedMessageWriter((message) => editor.postMessage(message))),
  );
  peer.connection.listen();
  const saved = editor.getState() ?? {};
  return withOwnSelection({
    isEditor: true,
    request: (name, params) => peer.request(name, params),
    onState: (listener) => peer.on('state', listener),
    saved,
    save: () => editor.setState(saved),
  });
}
