import {
  asArray,
  asObject,
  asObjects,
  asString,
  asTimeMs,
  decoded,
  firstItem,
  type JsonObject,
} from '../../basics/json';
import { defineFormat, type TraceRecord } from '../reader/format';
import { itemsOrSelf } from '../reader/parts';
import type { Rows } from '../reader/run-facts';
import type { Exchange } from './exchange-bodies';
import { linkExchanges } from './exchange-linker';
import { exchangeRows, requestBody, type Logged } from './logged-requests';

// One HTTP exchange a line, with each body inside its `request` or `response`.

const ENDS_RESPONSE = /^(?:response\.(?:completed|done|incomplete|failed)|error)$/;

const eventsIn = (list: unknown): JsonObject[] =>
  asObjects(asArray(list).map((item) => decoded(asObject(item).data ?? item)));
const sentMs = ({ request, timestamp, logged_at }: JsonObject): number | null =>
  asTimeMs(asObject(request).timestamp ?? timestamp ?? logged_at);

/** One WebSocket carries many requests of the Responses API, which are answered in turn. */
function socketBodies(request: JsonObject, response: JsonObject): Pick<Logged, 'request' | 'response'>[] {
  const answers: JsonObject[][] = [];
  let isOpen = false;
  for (const event of eventsIn(response.ws_events)) {
    const type = asString(event.type);
    if (!isOpen && !type.startsWith('response.') && type !== 'error') continue;
    if (!isOpen) answers.push([]);
    answers.at(-1)?.push(event);
    isOpen = !ENDS_RESPONSE.test(type);
  }
  // A proxy may keep the last response as the body, and leave its event out.
  if (isOpen && response.body) answers.at(-1)?.push({ type: 'response.completed', response: response.body });
  const creates = eventsIn(request.ws_events).filter(({ type }) => type === 'response.create');
  const sent = creates.length > 0 ? creates : [asObject(decoded(request.body))];
  // A response whose request was not kept was billed all the same.
  const unrecorded = { model: sent[0]?.model, input: [], previous_response_id: 'unrecorded' };
  return Array.from({ length: Math.max(creates.length, answers.length) }, (_, index) => ({
    request: sent[index] ?? unrecorded,
    response: answers[index] ?? (index === creates.length - 1 && response.body),
  }));
}

function* extract(record: TraceRecord): Rows<Exchange> {
  for (const item of itemsOrSelf(record)) {
    const pair = asObject(item.value);
    const [request, response] = [asObject(pair.request), asObject(pair.response)];
    const details = {
      url: request.url ?? request.path ?? pair.url,
      status: response.status_code ?? response.status,
    };
    const answer =
      response.body || (response.body_raw ?? response.events ?? response.sse_events ?? pair.response);
    const socket = socketBodies(request, response);
    const all = socket.length > 0 ? socket : [{ request: request.body, response: answer }];
    // Only the first request of a socket is dated.
    for (const [index, bodies] of all.entries())
      yield* exchangeRows(item, { ...bodies, ...details, timeMs: index === 0 ? sentMs(pair) : null }) ?? [];
  }
}

const shared = {
  holdsCredentials: true,
  timeInFolder: (value: unknown): number | null => sentMs(firstItem(value)),
  extract,
  createLinker: linkExchanges,
};

export const claudeTrace = defineFormat({
  ...shared,
  id: 'claude-trace',
  name: 'claude-trace',
  recognises(value) {
    const { request, logged_at } = firstItem(value);
    const { url, body } = asObject(request);
    return typeof url === 'string' && (body ?? logged_at) !== undefined;
  },
});

export const proxyLog = defineFormat({
  ...shared,
  id: 'proxy-log',
  name: 'Proxy log',
  recognises(value) {
    const { body, ws_events } = asObject(firstItem(value).request);
    return requestBody(body) !== undefined || Array.isArray(ws_events);
  },
});
