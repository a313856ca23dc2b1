import { ErrorCodes, ResponseError, type CancellationToken, type MessageConnection } from 'vscode-jsonrpc';
import { InputError } from '../core/basics/input-error';

// An API is an interface of methods that each take one object. The method fixes its result's type,
// and errors and cancellation cross the wire.

export type ParamsOf<Method> = Method extends (params: infer Params) => unknown ? Params : never;
export type ResultOf<Method> = Method extends (params: never) => infer Result ? Result : never;

export type Handlers<Api> = {
  [Name in keyof Api]: (
    params: ParamsOf<Api[Name]>,
    token: CancellationToken,
  ) => ResultOf<Api[Name]> | Promise<ResultOf<Api[Name]>>;
};

/** One end of a connection: it calls `Remote`'s methods, and sends and hears `Events`. */
export class Peer<Remote, Events> {
  constructor(readonly connection: MessageConnection) {}

  request<Name extends keyof Remote & string>(
    name: Name,
    params: ParamsOf<Remote[Name]>,
    token?: CancellationToken,
  ): Promise<ResultOf<Remote[Name]>> {
    return token
      ? this.connection.sendRequest(name, params ?? {}, token)
      : this.connection.sendRequest(name, params ?? {});
  }

  /** Only the methods named here can be called. */
  serve<Api>(handlers: Handlers<Api>): void {
    for (const [name, handle] of Object.entries<(params: never, token: CancellationToken) => unknown>(
      handlers,
    )) {
      this.connection.onRequest(name, async (params: unknown, token: CancellationToken) => {
        try {
          return await handle(params as never, token);
        } catch (error) {
          throw new ResponseError(ErrorCodes.InternalError, messageOf(error));
        }
      });
    }
  }

  emit<Name extends keyof Events & string>(name: Name, event: Events[Name]): void {
    // The other end may be gone. It asks again when it is back.
    this.connection.sendNotification(name, event).catch(() => {});
  }

  on<Name extends keyof Events & string>(name: Name, listener: (event: Events[Name]) => void): void {
    this.connection.onNotification(name, listener);
  }
}

/** Words for the user, with no stack. */
export function messageOf(error: unknown): string {
  const isWorded = error instanceof InputError || error instanceof ResponseError;
  return isWorded
    ? error.message
    : `Unexpected failure: ${error instanceof Error ? error.message : String(error)}`;
}
