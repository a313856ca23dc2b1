import {
  asArray,
  asNumber,
  asObject,
  asObjects,
  asString,
  asText,
  asTimeMs,
  decoded,
  isObject,
  type JsonObject,
} from '../../basics/json';
import { Attributes, untyped } from './attributes';
import { callInAttributes, kindOf, type SpanEvent } from './otel-call';
import type { Dialect } from './span';
import { defineSpanFormat } from './span-format';

// The containers differ in their names for a span's fields: OTLP and Tempo, Jaeger, the SDKs' console
// exporters, Phoenix, and lists that people flatten themselves.

/** Links, references and log records name a span too, without being one. */
const SPAN_FIELDS = ['name', 'operationName', 'startTimeUnixNano', 'startTime', 'start_time'];
const RECORD_FIELDS = ['body', 'eventName', 'event_name'];
const RECORD_NAME = /^gen_ai\.(?:\w+\.message|choice|client\.inference\.operation\.details)$/;
const SESSION_KEYS = ['gen_ai.conversation.id', 'session.id', 'langfuse.session.id'];

function contextOf(span: JsonObject): JsonObject {
  return asObject(span.context ?? span._spanContext ?? span.spanContext);
}

function idOf(span: JsonObject): string {
  const context = contextOf(span);
  const own = span.spanId ?? span.spanID ?? span.span_id ?? context.span_id ?? context.spanId;
  return asText(own ?? (span.traceId && span.attributes ? span.id : undefined));
}

function attributesOf(span: JsonObject): Attributes {
  return new Attributes(span.attributes ?? span.tags ?? span.span_attributes);
}

function eventsOf(span: JsonObject): SpanEvent[] {
  return asObjects(span.events ?? span.span_events ?? span.logs).map((event) => {
    const attributes = new Attributes(event.attributes ?? event.fields);
    return { name: asString(event.name ?? event.event_name ?? attributes.get('event')), attributes };
  });
}

function startMsOf(span: JsonObject): number | null {
  const start =
    span.startTimeUnixNano ??
    span.timeUnixNano ??
    span.observedTimeUnixNano ??
    span.start_time_unix_nano ??
    span.startTime ??
    span.start_time ??
    span.timestamp;
  // The JavaScript SDK keeps seconds and nanoseconds apart.
  const [seconds, nanoseconds] = asArray(start);
  return asTimeMs(Array.isArray(start) ? Number(seconds) + Number(nanoseconds) / 1e9 : start);
}

/** The name of a log record of the GenAI conventions. Empty for any other value. */
function recordNameOf(value: JsonObject): string {
  if (!RECORD_FIELDS.some((key) => key in value)) return '';
  const name = asString(value.eventName || value.event_name || attributesOf(value).get('event.name'));
  return RECORD_NAME.test(name) ? name : '';
}

/** A log record is read as a span with one event, which its body describes. */
function eventOfRecord(record: JsonObject): SpanEvent {
  const { kvlistValue, stringValue } = asObject(record.body);
  const body = (kvlistValue ?? stringValue) ? untyped(record.body) : record.body;
  return { name: recordNameOf(record), attributes: new Attributes(asObject(decoded(body))) };
}

const dialect: Dialect = {
  isSpan: (value) =>
    (idOf(value) !== '' && SPAN_FIELDS.some((key) => key in value)) || recordNameOf(value) !== '',
  spanOf(span) {
    const attributes = attributesOf(span);
    const context = contextOf(span);
    const parent = asObjects(span.references)[0]?.spanID ?? asObject(span.parentSpanContext).spanId;
    const recordName = recordNameOf(span);
    const status = asObject(span.status);
    const code = status.code ?? status.status_code ?? span.status_code ?? attributes.get('otel.status_code');
    return {
      id: idOf(span),
      parentId: asText(
        span.parentSpanId ?? span.parent_span_id ?? span.parent_id ?? span.parentId ?? parent ?? '',
      ),
      traceId: asText(span.traceId ?? span.traceID ?? span.trace_id ?? context.trace_id ?? context.traceId),
      sessionId: asString(attributes.get(...SESSION_KEYS)),
      name: recordName || asString(span.name ?? span.operationName),
      startMs: startMsOf(span),
      kind: recordName ? 'record' : kindOf(attributes, span.span_kind),
      hasFailed: asNumber(code) === 2 || asString(code).endsWith('ERROR'),
    };
  },
  callOf: (span) =>
    callInAttributes(attributesOf(span), recordNameOf(span) ? [eventOfRecord(span)] : eventsOf(span)),
  noCallProblem: 'No span has the GenAI or OpenInference attributes of a call to a model.',
};

/** OpenTelemetry spans, with GenAI or OpenInference attributes. */
export const openTelemetry = defineSpanFormat(dialect, {
  id: 'otel',
  name: 'OpenTelemetry',
  nearMiss(value) {
    if (!isObject(value)) return undefined;
    if (value.resourceLogs ?? value.resourceMetrics)
      return 'it holds no spans, and no log records of GenAI messages';
    return (value.resourceSpans ?? value.batches) ? 'it holds no span with an id' : undefined;
  },
});
