import {
  asArray,
  asObject,
  asObjects,
  asString,
  asText,
  asTimeMs,
  isObject,
  type JsonObject,
} from '../../basics/json';
import { Attributes } from './attributes';
import { callInAttributes, kindOf } from './otel-call';
import type { Dialect } from './span';
import { defineSpanFormat } from './span-format';

// The containers differ in their names for a span's fields: OTLP and Tempo, Jaeger, the SDKs' console
// exporters, Phoenix, and lists that people flatten themselves.

/** Links, references and log records name a span too, without being one. */
const SPAN_FIELDS = ['name', 'operationName', 'startTimeUnixNano', 'startTime', 'start_time'];
const SESSION_KEYS = ['gen_ai.conversation.id', 'session.id', 'langfuse.session.id'];

function contextOf(span: JsonObject): JsonObject {
  return asObject(span.context ?? span._spanContext);
}

function idOf(span: JsonObject): string {
  const context = contextOf(span);
  const own = span.spanId ?? span.spanID ?? span.span_id ?? context.span_id ?? context.spanId;
  return asText(own ?? (span.traceId && span.attributes ? span.id : undefined));
}

function attributesOf(span: JsonObject): Attributes {
  return new Attributes(span.attributes ?? span.tags ?? span.span_attributes);
}

function eventsOf(span: JsonObject): { name: string; attributes: Attributes }[] {
  return asObjects(span.events ?? span.span_events ?? span.logs).map((event) => {
    const attributes = new Attributes(event.attributes ?? event.fields);
    return { name: asString(event.name ?? event.event_name ?? attributes.get('event')), attributes };
  });
}

function startMsOf(span: JsonObject): number | null {
  const start =
    span.startTimeUnixNano ??
    span.start_time_unix_nano ??
    span.startTime ??
    span.start_time ??
    span.timestamp;
  // The JavaScript SDK keeps seconds and nanoseconds apart.
  const [seconds, nanoseconds] = asArray(start);
  return asTimeMs(Array.isArray(start) ? Number(seconds) + Number(nanoseconds) / 1e9 : start);
}

const dialect: Dialect = {
  isSpan: (value) => idOf(value) !== '' && SPAN_FIELDS.some((key) => key in value),
  spanOf(span) {
    const attributes = attributesOf(span);
    const context = contextOf(span);
    const parent = asObjects(span.references)[0]?.spanID ?? asObject(span.parentSpanContext).spanId;
    const status = asObject(span.status);
    const code = status.code ?? status.status_code ?? span.status_code ?? attributes.get('otel.status_code');
    return {
      id: idOf(span),
      parentId: asText(
        span.parentSpanId ?? span.parent_span_id ?? span.parent_id ?? span.parentId ?? parent ?? '',
      ),
      traceId: asText(span.traceId ?? span.traceID ?? span.trace_id ?? context.trace_id ?? context.traceId),
      sessionId: asString(attributes.get(...SESSION_KEYS)),
      name: asString(span.name ?? span.operationName),
      startMs: startMsOf(span),
      kind: kindOf(attributes, span.span_kind),
      hasFailed: code === 2 || asString(code).endsWith('ERROR'),
    };
  },
  callOf: (span) => callInAttributes(attributesOf(span), eventsOf(span)),
  noCallProblem: 'No span has the GenAI or OpenInference attributes of a call to a model.',
};

/** OpenTelemetry spans, with GenAI or OpenInference attributes. */
export const openTelemetry = defineSpanFormat(dialect, {
  id: 'otel',
  name: 'OpenTelemetry',
  nearMiss(value) {
    if (!isObject(value)) return undefined;
    if (value.resourceLogs ?? value.resourceMetrics) return 'it holds logs or metrics, and no spans';
    return (value.resourceSpans ?? value.batches) ? 'it holds no span with an id' : undefined;
  },
});
