import * as vscode from 'vscode';
import { createMessageConnection } from 'vscode-jsonrpc/node';
import { PostedMessageReader, PostedMessageWriter } from '../protocol/message-port';
import { Peer } from '../protocol/rpc';

export type PageName = 'panel' | 'inspector' | 'profile';

/** A static page. A trace's text reaches it only by message, and is only ever rendered as text. */
export function loadPage(webview: vscode.Webview, extensionUri: vscode.Uri, page: PageName): void {
  const root = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  const urlOf = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(root, name)).toString();
  const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}; font-src ${webview.cspSource}`;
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
