import { asAmount, asObject, asString, asTimeMs, firstItem, type JsonObject } from '../../basics/json';
import { langChainUsage, replyIn, requestIn } from '../../messages/frameworks/bodies';
import { mergeReplies, mergeRequests, type Dialect, type Span } from './span';
import { defineSpanFormat } from './span-format';

const idOf = (run: JsonObject): string => asString(run.id ?? run.run_id);

/** The SDK sends a run in two parts: a `post` with the input, and a `patch` with the output. */
function kindOf({ run_type: type, operation }: JsonObject): Span['kind'] {
  if (operation === 'patch' || type === undefined) return 'update';
  return type === 'llm' ? 'model' : type === 'tool' ? 'tool' : 'other';
}

const dialect: Dialect = {
  isSpan: (value) => idOf(value) !== '' && typeof (value.run_type ?? value.dotted_order) === 'string',
  spanOf(run) {
    const metadata = asObject(asObject(run.extra).metadata);
    return {
      id: idOf(run),
      parentId: asString(run.parent_run_id),
      traceId: asString(run.trace_id),
      sessionId: asString(metadata.thread_id ?? metadata.session_id ?? metadata.conversation_id),
      name: asString(run.name),
      startMs: asTimeMs(run.start_time),
      kind: kindOf(run),
      hasFailed: Boolean(run.error),
    };
  },
  callOf(run) {
    const extra = asObject(run.extra);
    const metadata = asObject(extra.metadata);
    const settings = { ...requestIn(asObject(extra.invocation_params)), messages: [] };
    const stored = langChainUsage({
      input_tokens: run.prompt_tokens,
      output_tokens: run.completion_tokens,
      total_tokens: run.total_tokens,
      input_token_details: run.prompt_token_details,
      output_token_details: run.completion_token_details,
    });
    const stated = { statedUsd: asAmount(run.total_cost) };
    return {
      request: mergeRequests([
        requestIn(run.inputs),
        settings,
        { model: metadata.ls_model_name, messages: [], tools: [] },
      ]),
      reply: mergeReplies([replyIn(run.outputs), langChainUsage(metadata.usage_metadata), stored, stated]),
    };
  },
  childrenKey: 'child_runs',
  noCallProblem: 'No run has the type "llm". Export the trace with its child runs.',
};

/** LangSmith's runs, as its SDK sends or lists them. */
export const langSmith = defineSpanFormat(dialect, {
  id: 'langsmith',
  name: 'LangSmith',
  nearMiss: (value) =>
    'inputs' in firstItem(value) && 'outputs' in firstItem(value)
      ? 'it has no "id" and "run_type"'
      : undefined,
});
