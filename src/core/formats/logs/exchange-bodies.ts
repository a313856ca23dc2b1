import type { Source } from '../../model/block';
import type { Thread } from '../../model/trace';
import { asObject, asString } from '../../basics/json';
import { shapeOfRequest, shapeOfResponse } from '../../messages';
import type { RequestParts, ResponseParts, Shape } from '../../messages/shape';
import { billedModel, soldBy } from '../../providers/sellers';
import type { Locate } from './request-lines';
import { settingsOf } from './settings';

export interface Exchange {
  /** A body in one of the four shapes. */
  request: unknown;
  /** A whole response in any of them, or as little as its `usage`. */
  response?: unknown;
  /** In place of `response`, with its messages in the request's shape. */
  reply?: ResponseParts;
  timeMs?: number | null;
  /** As requested, for where the body does not name it. */
  model?: string;
  /** Who sold the call, where the log names that apart from the model. */
  seller?: string;
  /** A cost that the log states beside the response. */
  statedUsd?: number;
  source: Source;
  /** Finds the lines of messages and tools. Without it, all have `source`. */
  locate?: Locate;
  /** Where the reply is in another record. */
  locateReply?: Locate;
  /** The log tells the request in its own words, and may leave out its tools and cache markers. */
  isFromFramework?: boolean;
  /** Where the log knows the request's shape. Otherwise its content tells. */
  shape?: Shape;
  /** Where the log knows the conversation. Otherwise the messages tell. */
  thread?: Thread;
  /** The thread that a new conversation is a sub-agent of. */
  parent?: Thread;
  /** The window's size, where the log states it. */
  windowTokens?: number;
}

/** An exchange's two bodies, each taken apart in its own shape. */
export interface Bodies {
  shape: Shape;
  request: RequestParts;
  replyShape: Shape;
  response: ResponseParts;
  model: string;
  settings: Record<string, string>;
}

/** Undefined where the request is in no known shape. */
export function bodiesOf(exchange: Exchange): Bodies | undefined {
  const shape = exchange.shape ?? shapeOfRequest(exchange.request, exchange.model);
  if (!shape) return undefined;
  const body = asObject(exchange.request);
  const replyShape = shapeOfResponse(asObject(exchange.response), shape);
  const reply = exchange.reply ?? replyShape.response(asObject(exchange.response));
  const response = { ...reply, statedUsd: exchange.statedUsd || reply.statedUsd };
  const model = soldBy(
    exchange.seller ?? '',
    billedModel(exchange.model || asString(body.model), response.model),
  );
  return { shape, request: shape.request(body), replyShape, response, model, settings: settingsOf(body) };
}
