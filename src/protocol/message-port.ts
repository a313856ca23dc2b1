import {
  AbstractMessageReader,
  AbstractMessageWriter,
  type DataCallback,
  type Disposable,
  type Message,
  type MessageReader,
  type MessageWriter,
} from 'vscode-jsonrpc';

/** A webview and its host can only post messages to each other. These let JSON-RPC run over that. */
export class PostedMessageReader extends AbstractMessageReader implements MessageReader {
  constructor(private readonly subscribe: (callback: DataCallback) => Disposable) {
    super();
  }

  listen(callback: DataCallback): Disposable {
    return this.subscribe(callback);
  }
}

export class PostedMessageWriter extends AbstractMessageWriter implements MessageWriter {
  constructor(private readonly post: (message: Message) => unknown) {
    super();
  }

  async write(message: Message): Promise<void> {
    await this.post(message);
  }

  end(): void {}
}
