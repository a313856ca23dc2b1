import { createMessageConnection, type Message } from 'vscode-jsonrpc/browser';
import { PostedMessageReader, PostedMessageWriter } from '../src/protocol/message-port';
import { Peer } from '../src/protocol/rpc';
import type { HostApi, ViewState } from '../src/protocol/view';
import { busyMarker } from './busy';
import type { Host } from './host';
import { withOwnSelection } from './own-selection';

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: unknown): void;
};

interface PageLine<Api, State> extends Pick<Host, 'isEditor' | 'saved' | 'save'> {
  request: Peer<Api, unknown>['request'];
  onState(listener: (state: State) => void): void;
}

/** A page's line to the editor, and the state that the editor keeps for it. */
export function connectPage<Api, State>(): PageLine<Api, State> {
  const editor = acquireVsCodeApi();
  const reader = new PostedMessageReader((callback) => {
    const listener = (event: MessageEvent<Message>): void => callback(event.data);
    window.addEventListener('message', listener);
    return { dispose: () => window.removeEventListener('message', listener) };
  });
  const peer = new Peer<Api, { state: State }>(
    createMessageConnection(reader, new PostedMessageWriter((message) => editor.postMessage(message))),
  );
  peer.connection.listen();
  const saved = editor.getState() ?? {};
  const whileBusy = busyMarker(document.body);
  return {
    isEditor: true,
    request: (name, params) => whileBusy(name, peer.request(name, params)),
    onState: (listener) => peer.on('state', listener),
    saved,
    save: () => editor.setState(saved),
  };
}

export function connectToEditor(): Host {
  return withOwnSelection(connectPage<HostApi, ViewState>());
}
