import type { TraceBuilder } from '../reader/builder';
import type { TraceRecord } from '../reader/format';
import { asCount, asObject, asString, decoded, isObject, type JsonObject } from '../../basics/json';
import { shapeOfRequest } from '../../messages';
import { sellerAt } from '../../providers/sellers';
import type { Exchange } from './exchange-bodies';
import { Exchanges } from './exchanges';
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
const MODEL_IN_PATH = /\/(?:models?|deployments)\/(.+?)(?::[a-z]+$|\/|$)/i;

/** The body of a request to a model. Undefined for any other value. */
export function requestBody(logged: unknown): JsonObject | undefined {
  const body = asObject(decoded(logged));
  // Google's Code Assist API wraps Gemini's bodies.
  const inner = asObject(body.request).contents ? { model: body.model, ...asObject(body.request) } : body;
  return shapeOfRequest(inner) ? inner : undefined;
}

export function pathOf(url: unknown): string {
  return asString(url)
    .replace(/^\w+:\/\/[^/]*|[?#].*/gs, '')
    .replace(/%3A/gi, ':');
}

/** Adds the requests of a log that were billed as calls to a model. */
export class LoggedRequests {
  private readonly exchanges: Exchanges;

  constructor(private readonly builder: TraceBuilder) {
    this.exchanges = new Exchanges(builder);
  }

  /** False where there is no request in a known shape. */
  add(record: TraceRecord, logged: Logged): boolean {
    const request = requestBody(logged.request);
    if (!request) return false;
    const path = pathOf(logged.url);
    if (NO_GENERATION.test(path) || /embed/i.test(asString(request.model))) return true;
    const { source } = record;
    const response = wholeResponse(logged.response);
    const status = asCount(logged.status);
    if (status >= 400 || (isObject(response.error) && !response.usage)) {
      const failure = status >= 400 ? `failed with status ${status}` : 'failed';
      this.builder.addNote(source, `This request ${failure}, and is not counted as a call.`);
      return true;
    }
    const model =
      logged.model || asString(request.model) || MODEL_IN_PATH.exec(path)?.[1]?.replace(/%2F/gi, '/');
    this.exchanges.add({
      request,
      response,
      model,
      seller: logged.seller || sellerAt(asString(logged.url)),
      statedUsd: logged.statedUsd,
      timeMs: logged.timeMs,
      source,
      locate: locatorOf(record),
    });
    return true;
  }
}
