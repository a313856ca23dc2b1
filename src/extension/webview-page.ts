import * as vscode from 'vscode';
import { createMessageConnection } from 'vscode-jsonrpc/node';
import { PostedMessageReader, PostedMessageWriter } from '../protocol/message-port';
import { Peer } from '../protocol/rpc';

export type PageName = 'panel' | 'inspector' | 'profile';

/** A guess. A page whose tab is closed or hidden while it loads never speaks. */
const LONGEST_LOAD_MS = 5000;

let loading: Promise<unknown> = Promise.resolve();

/**
 * Settles once the last page has loaded. In a browser, the editor sets up its webviews as the first one loads, and
 * a second that starts meanwhile can stay blank for good.
 */
export function pageLoaded(): Promise<unknown> {
  return loading;
}

/** A static page. A trace's text reaches it only by message, and is only ever rendered as text. */
export function loadPage(webview: vscode.Webview, extensionUri: vscode.Uri, page: PageName): void {
  const root = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  const urlOf = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(root, name)).toString();
  const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}; font-src ${webview.cspSource}`;
  loading = new Promise<void>((resolve) => {
    const end = (): void => {
      listening.dispose();
      resolve();
    };
    const listening = webview.onDidReceiveMessage(end);
    setTimeout(end, LONGEST_LOAD_MS);
  });
  webview.options = { enableScripts: true, localResourceRoots: [root] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Context Profiler</title>
    <link rel="stylesheet" href="${urlOf(`${page}.css`)}">
  </head>
  <body><script src="${urlOf(`${page}.js`)}"></script></body>
</html>`;
}

/** The host's end of a page's messages. */
export function peerOf<Events>(webview: vscode.Webview): Peer<unknown, Events> {
  const reader = new PostedMessageReader((callback) => webview.onDidReceiveMessage(callback));
  return new Peer(
    createMessageConnection(reader, new PostedMessageWriter((message) => webview.postMessage(message))),
  );
}
