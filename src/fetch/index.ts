import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type * as Api from './api';
import { loggedRequest, loggedResponse, loggedUrl } from './log-line';

/** A log holds whole prompts, so only its owner may read it. */
const PRIVATE_MODE = 0o600;

export const loggingFetch: typeof Api.loggingFetch = (file = 'requests.jsonl', options = {}) => {
  // Both are taken now, so that the result can replace the global `fetch`, and the program can change its folder.
  const { fetch: send = globalThis.fetch, onError = warningOnce() } = options;
  const path = resolve(file);
  const guarded = <Result>(work: () => Result): Result | undefined => {
    try {
      return work();
    } catch (error) {
      // Nor may a failure of the handler reach the caller.
      void Promise.resolve(error)
        .then(onError)
        .catch(() => {});
      return undefined;
    }
  };

  return async (input, init) => {
    const timestamp = new Date();
    const copy = input instanceof Request && !init?.body ? guarded(() => input.clone()) : undefined;
    const body = copy?.text().catch(() => '') ?? init?.body;
    const response = await send(input, init);
    const request = await Promise.resolve(body).then((sent) => guarded(() => loggedRequest(sent)));
    if (!request) return response;
    const log = (chunks: Uint8Array[]): void =>
      guarded(() => {
        const line = {
          timestamp,
          url: loggedUrl(input),
          status: response.status,
          request,
          response: loggedResponse(response, chunks),
        };
        mkdirSync(dirname(path), { recursive: true });
        // At once, so that a program which exits after its last call loses nothing.
        appendFileSync(path, `${JSON.stringify(line)}\n`, { mode: PRIVATE_MODE });
      });
    if (response.ok && response.body) return guarded(() => observed(response, log)) ?? response;
    log([]);
    return response;
  };
};

function warningOnce(): (error: unknown) => void {
  let hasWarned = false;
  return (error) => {
    if (!hasWarned) process.emitWarning(`A call was not logged: ${String(error)}`);
    hasWarned = true;
  };
}

/** The same response, with a copy of what the caller reads. A clone would keep a cancelled reply running, and billed. */
function observed(response: Response, onEnd: (chunks: Uint8Array[]) => void): Response {
  const reader = (response.body as ReadableStream<Uint8Array>).getReader();
  const chunks: Uint8Array[] = [];
  let hasEnded = false;
  const end = (): void => {
    if (!hasEnded) onEnd(chunks);
    hasEnded = true;
  };
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await reader.read().catch((error: unknown) => {
        end();
        throw error;
      });
      if (!done) {
        chunks.push(Buffer.from(value));
        return controller.enqueue(value);
      }
      if (hasEnded) return;
      end();
      controller.close();
    },
    cancel(reason) {
      end();
      return reader.cancel(reason);
    },
  });
  const { url, redirected, type } = response;
  return Object.defineProperties(new Response(body, response), {
    url: { value: url },
    redirected: { value: redirected },
    type: { value: type },
  });
}
