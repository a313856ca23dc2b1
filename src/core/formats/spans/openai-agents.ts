import { asObject, asObjects, asString, asText, asTimeMs, type JsonObject } from '../../basics/json';
import { replyIn, requestIn } from '../../messages/frameworks/bodies';
import { usageOf } from '../../messages/usage';
import { mergeReplies, type Dialect, type Span } from './span';
import { defineSpanFormat } from './span-format';

// From tracing/spans.d.ts in @openai/agents-core 0.20.0.

/** A turn lies around one call and its tools, and has the call's usage. */
const KINDS = new Map<unknown, Span['kind']>([
  ['response', 'model'],
  ['generation', 'model'],
  ['turn', 'model'],
  ['function', 'tool'],
]);

/** A turn or a task is exported as a custom span, with its own fields one level down. */
function dataOf(span: JsonObject): JsonObject {
  const data = asObject(span.span_data);
  const inner = asObject(data.data);
  return inner.sdk_span_type ? { ...inner, type: inner.sdk_span_type } : data;
}

const dialect: Dialect = {
  isSpan: ({ object, id, workflow_name }) =>
    typeof id === 'string' &&
    (object === 'trace.span' || (object === 'trace' && workflow_name !== undefined)),
  spanOf: (span) => ({
    id: asString(span.id),
    parentId: asString(span.parent_id ?? span.trace_id),
    traceId: asString(span.trace_id ?? span.id),
    sessionId: asString(span.group_id),
    name: asString(span.workflow_name ?? dataOf(span).name),
    startMs: asTimeMs(span.started_at),
    kind: KINDS.get(dataOf(span).type) ?? 'other',
    hasFailed: Boolean(span.error),
  }),
  callOf(span) {
    const { input, output, model, usage, response_id } = dataOf(span);
    const counts = asObject(usage);
    const details = { ...asObject(counts.details), ...counts };
    const { cached_tokens, cache_write_tokens } = asObject(details.input_tokens_details);
    const bill = usageOf({
      input: counts.input_tokens,
      output: counts.output_tokens,
      cacheRead: counts.cached_input_tokens ?? cached_tokens,
      cacheWrite: counts.cache_write_input_tokens ?? cache_write_tokens,
      reasoning: asObject(details.output_tokens_details).reasoning_tokens,
    });
    // The JavaScript SDK lists the whole response as the output, and the Python SDK its messages.
    const [first] = asObjects(output);
    return {
      request: { ...requestIn(input), model },
      reply: mergeReplies([replyIn(first?.choices ? first : output), { ...bill, id: asString(response_id) }]),
    };
  },
  toolUseOf(span) {
    const { name, input, output } = dataOf(span);
    return { name: asString(name), input: asText(input ?? ''), output: asText(output ?? '') };
  },
  noCallProblem: 'No span is a response or a generation.',
  noRequestNote:
    "The Agents SDK's spans hold no request and name no model, so instructions, tools and prompts are unrecorded, and the cost is unknown. Log the requests to see them.",
};

/** What a trace processor of OpenAI's Agents SDK gets from `toJSON()` or `export()`. */
export const openAiAgents = defineSpanFormat(dialect, { id: 'openai-agents', name: 'OpenAI Agents SDK' });
