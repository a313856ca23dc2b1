import type { RunFact } from '../reader/run-facts';
import type { TraceRecord } from '../reader/format';
import { asCount, asObject, asString, decoded, isObject, type JsonObject } from '../../basics/json';
import { shapeOfRequest } from '../../messages';
import { sellerAt } from '../../providers/sellers';
import type { Exchange } from './exchange-bodies';
import { locatorOf } from './request-lines';
import { wholeResponse } from './streams';

/** A request as a log has it. Either body may be text, and the response a stream. */
export interface Logged extends Pick<Exchange, 'seller' | 'statedUsd'> {
  request: unknown;
  response?: unknown;
  timeMs: number | null;
  model?: string;
  /** Only looked at. It may hold a key. */
  url?: unknown;
  status?: unknown;
}

/** These take bodies like a model's, but no model reads them as a prompt. */
const NO_GENERATION = /count[_-]?tokens|input_tokens|embed|moderations|audio\/speech|rerank/i;
/** HTTP's own. */
const FIRST_ERROR_STATUS = 400;
const MODEL_IN_PATH = /\/(?:models?|deployments)\/(.+?)(?::[a-z]+$|\/|$)/i;

/** The body of a request to a model. Undefined for any other value. */
export function requestBody(logged: unknown): JsonObject | undefined {
  const body = asObject(decoded(logged));
  // Google's Code Assist API wraps Gemini's bodies.
  const inner = asObject(body.request).contents ? { model: body.model, ...asObject(body.request) } : body;
  // An event on a WebSocket may hold its request one level down.
  if (body.type === 'response.create' && isObject(body.response)) return requestBody(body.response);
  return shapeOfRequest(inner) ? inner : undefined;
}

export function pathOf(url: unknown): string {
  return asString(url)
    .replace(/^\w+:\/\/[^/]*|[?#].*/gs, '')
    .replace(/%3A/gi, ':');
}

/** Undefined where there is no request in a known shape, and empty where no model read it as a prompt. */
export function exchangeRows(record: TraceRecord, logged: Logged): (Exchange | RunFact<never>)[] | undefined {
  const request = requestBody(logged.request);
  if (!request) return undefined;
  const path = pathOf(logged.url);
  if (NO_GENERATION.test(path) || /embed/i.test(asString(request.model))) return [];
  const { source } = record;
  const response = wholeResponse(logged.response);
  const status = asCount(logged.status);
  if (status >= FIRST_ERROR_STATUS || (isObject(response.error) && !response.usage)) {
    const failure = status >= FIRST_ERROR_STATUS ? `failed with status ${status}` : 'failed';
    return [
      { fact: 'note', place: source, message: `This request ${failure}, and is not counted as a call.` },
    ];
  }
  const model =
    logged.model ||
    asString(request.model ?? request.modelId) ||
    MODEL_IN_PATH.exec(path)?.[1]?.replace(/%2F/gi, '/');
  const seller = logged.seller || sellerAt(asString(logged.url));
  const { statedUsd, timeMs } = logged;
  return [{ request, response, model, seller, statedUsd, timeMs, source, locate: locatorOf(record) }];
}
