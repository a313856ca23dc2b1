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

/** A page's line to the editor, and the state that the editor keeps for it. */
export function connectPage<Api, Events>(): Pick<Host, 'saved' | 'save'> & { peer: Peer<Api, Events> } {
  const editor = acquireVsCodeApi();
  const reader = new PostedMessageReader((callback) => {
    const listener = (event: MessageEvent<Message>): void => callback(event.data);
    window.addEventListener('message', listener);
    return { dispose: () => window.removeEventListener('message', listener) };
  });
  const peer = new Peer<Api, Events>(
    createMessageConnection(reader, new PostedMessageWriter((message) => editor.postMessage(message))),
  );
  peer.connection.listen();
  const saved = editor.getState() ?? {};
  return { peer, saved, save: () => editor.setState(saved) };
}

export function connectToEditor(): Host {
  const { peer, ...storage } = connectPage<HostApi, HostEvents>();
  return withOwnSelection({
    ...storage,
    isEditor: true,
    request: (name, params) => peer.request(name, params),
    onState: (listener) => peer.on('state', listener),
  });
}
