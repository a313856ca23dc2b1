import { asBilledCount } from '../../messages/billed-counts';
import {
  asAmount,
  asObject,
  asString,
  asTimeMs,
  decoded,
  firstItem,
  isObject,
  type JsonObject,
} from '../../basics/json';
import { replyIn, requestIn } from '../../messages/frameworks/bodies';
import type { ResponseBill } from '../../messages/shape';
import { usageOf } from '../../messages/usage';
import { Attributes } from './attributes';
import { callInAttributes } from './otel-call';
import { mergeReplies, mergeRequests, type Dialect } from './span';
import { defineSpanFormat } from './span-format';

// The interface and the API write names in camel case, and scheduled exports in snake case.

/** Langfuse's buckets do not overlap. It adds up those with `input` in their name, and those with `output`. */
function usageIn(observation: JsonObject): ResponseBill {
  const details = asObject(decoded(observation.usageDetails ?? observation.usage_details));
  const buckets = Object.entries(Object.keys(details).length > 0 ? details : asObject(observation.usage));
  const sum = (name: RegExp): number | undefined => {
    const counts = buckets
      .filter(([key, count]) => name.test(key) && !/cost|price/i.test(key) && !isObject(count))
      .map(([, count]) => asBilledCount(count));
    return counts.length > 0 ? counts.reduce((total, count) => total + count) : undefined;
  };
  const [input, output] = [/input|^prompt_?tokens$/i, /output|^completion_?tokens$/i].map(sum);
  const costs = asObject(decoded(observation.costDetails ?? observation.cost_details));
  const bill = usageOf({
    input: orElse(input, observation.promptTokens),
    output: orElse(output, observation.completionTokens),
    cacheRead: sum(/cache_read|cached/),
    total: sum(/^total(_?tokens)?$/i),
    cacheWrite: orElse(sum(/cache_(creation|write)/), sum(/ephemeral/)),
    longCacheWrite: sum(/1h/),
    reasoning: sum(/reasoning/),
  });
  const serviceTier = ['priority', 'flex'].find((tier) => sum(new RegExp(tier)) !== undefined);
  return {
    ...bill,
    serviceTier,
    statedUsd: asAmount(costs.total ?? observation.totalCost ?? observation.calculatedTotalCost),
  };
}

/** A damaged sum is NaN, and stays so. */
function orElse(sum: number | undefined, older: unknown): unknown {
  return sum === undefined || sum === 0 ? older : sum;
}

const dialect: Dialect = {
  isSpan: (value) =>
    /^[A-Z]+$/.test(asString(value.type)) &&
    typeof value.id === 'string' &&
    (value.startTime ?? value.start_time) !== undefined &&
    (value.traceId ?? value.trace_id) !== undefined,
  spanOf: (observation) => ({
    id: asString(observation.id),
    parentId: asString(observation.parentObservationId ?? observation.parent_observation_id),
    traceId: asString(observation.traceId ?? observation.trace_id),
    sessionId: asString(observation.sessionId ?? observation.session_id),
    name: asString(observation.name),
    startMs: asTimeMs(observation.startTime ?? observation.start_time),
    kind: observation.type === 'GENERATION' ? 'model' : observation.type === 'TOOL' ? 'tool' : 'other',
    hasFailed: observation.level === 'ERROR',
  }),
  callOf(observation) {
    const metadata = asObject(decoded(observation.metadata));
    // What came in by OpenTelemetry keeps its attributes, which may hold more than the input does.
    const traced = callInAttributes(new Attributes(metadata.attributes), []);
    const settings = requestIn({ ...asObject(decoded(observation.modelParameters)), tools: metadata.tools });
    const model = asString(observation.model ?? observation.provided_model_name);
    const own = { model, ...usageIn(observation) };
    const received = replyIn(observation.output);
    return {
      request: mergeRequests([requestIn(observation.input), traced.request, settings]),
      reply: mergeReplies(received.usage ? [received, own, traced.reply] : [own, received, traced.reply]),
    };
  },
  noCallProblem: 'No observation has the type GENERATION.',
};

/** A trace downloaded from Langfuse, or observations from its API and exports. */
export const langfuse = defineSpanFormat(dialect, {
  id: 'langfuse',
  name: 'Langfuse',
  nearMiss(value) {
    const trace = firstItem(asObject(value).trace ?? asObject(value).data ?? value);
    return 'observations' in trace || 'bookmarked' in trace
      ? 'it holds no whole observations. Download the trace from its own page'
      : undefined;
  },
});
