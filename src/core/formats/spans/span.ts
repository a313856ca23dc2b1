import type { JsonObject } from '../../basics/json';
import type { FrameworkRequest } from '../../messages/frameworks/bodies';
import type { ResponseParts } from '../../messages/shape';
import type { Source } from '../../model/block';
import type { Locate } from '../logs/request-lines';

/** A step of a run's tree: an OpenTelemetry span, a Langfuse observation or a LangSmith run. */
export interface Span {
  id: string;
  /** Empty at the root. */
  parentId: string;
  traceId: string;
  /** Ties the traces of one conversation together. Empty where none is named. */
  sessionId: string;
  name: string;
  startMs: number | null;
  /** An `update` adds the output to the span with the same id, and a log `record` one message. */
  kind: 'model' | 'tool' | 'other' | 'update' | 'record';
  hasFailed: boolean;
}

export interface ModelCall {
  request: FrameworkRequest;
  reply: ResponseParts;
}

export interface SpanDetails extends ModelCall {
  source: Source;
  replySource: Source;
  locate: Locate;
}

export interface ToolUse {
  name: string;
  input: string;
  output: string;
}

export interface SpanRow {
  span: Span & { source: Source };
  /** Decoding its messages is most of the work, so that is done only for a call of the run that is shown. */
  details(): SpanDetails;
  toolUse?: ToolUse;
}

/** How one tracing tool writes its spans. */
export interface Dialect {
  isSpan(value: JsonObject): boolean;
  spanOf(value: JsonObject): Span;
  callOf(value: JsonObject): ModelCall;
  /** For a tool whose model spans may hold no messages, and whose tool spans hold theirs. */
  toolUseOf?: (value: JsonObject) => ToolUse;
  /** Said once of a run whose first call has no messages. */
  noRequestNote?: string;
  /** The key under which a span holds its children, if it does. */
  childrenKey?: string;
  /** For a file of spans in which none is a call to a model. */
  noCallProblem: string;
}

export function mergeCalls(calls: ModelCall[]): ModelCall {
  const requests = [...calls.map(({ request }) => request), { messages: [], tools: [] }];
  return { request: mergeRequests(requests), reply: mergeReplies(calls.map(({ reply }) => reply)) };
}

/** Each field from the first reply that has it. */
export function mergeReplies(replies: Partial<ResponseParts>[]): ResponseParts {
  const billed = replies.find(({ usage }) => usage);
  return {
    ...billed,
    usage: billed?.usage ?? null,
    thinkingTokens: billed?.thinkingTokens ?? 0,
    serviceTier: replies.find(({ serviceTier }) => serviceTier)?.serviceTier,
    statedUsd: replies.find(({ statedUsd }) => statedUsd)?.statedUsd,
    id: replies.find(({ id }) => id)?.id ?? '',
    model: replies.find(({ model }) => model)?.model ?? '',
    messages: replies.find(({ messages }) => messages?.length)?.messages ?? [],
  };
}

/** The messages of the first request that has the most, with the first tools that any has. */
export function mergeRequests(requests: FrameworkRequest[]): FrameworkRequest {
  const fullest = requests.reduce((best, next) =>
    next.messages.length > best.messages.length ? next : best,
  );
  const tools = requests.find((request) => request.tools.length > 0)?.tools ?? [];
  const parameters = requests.reduceRight<JsonObject>((all, next) => ({ ...all, ...next }), {});
  return { ...parameters, messages: fullest.messages, tools };
}
