import { defineFormat } from '../reader/format';
import {
  asAmount,
  asNumber,
  asObject,
  asString,
  asTimeMs,
  decoded,
  firstItem,
  isObject,
  type JsonObject,
} from '../../basics/json';
import { itemsOrSelf } from '../reader/parts';
import { problemAt } from '../reader/run-facts';
import { linkExchanges } from './exchange-linker';
import { exchangeRows, type Logged } from './logged-requests';

/** Stands in where a failure names no status of its own. */
const FAILURE_STATUS = 500;

/** A stated latency of a day or more is taken for damage. A guess. */
const DAY_SECONDS = 86_400;

/** OpenHands notes the time when the response is there, and how long that took. */
function sentAtMs({ startTime, timestamp, latency_sec }: JsonObject): number | null {
  const endMs = asTimeMs(timestamp);
  const seconds = asNumber(latency_sec) ?? 0;
  const latencyMs = seconds > 0 && seconds < DAY_SECONDS ? seconds * 1000 : 0;
  return asTimeMs(startTime) ?? (endMs && endMs - latencyMs);
}

function requestOf(entry: JsonObject): JsonObject {
  const request = { ...asObject(entry.kwargs), ...asObject(entry.model_parameters), ...entry };
  // A spend log keeps the body that the proxy received, and leaves `messages` empty.
  const received = asObject(decoded(entry.proxy_server_request));
  if (received.messages ?? received.input) return received;
  const { messages = entry.input } = entry;
  if (!asString(entry.call_type).includes('responses')) return request;
  return { ...request, messages: undefined, input: messages };
}

/** The standard payload has the counts by themselves, also where the response is withheld. */
function responseOf(entry: JsonObject): unknown {
  const response = decoded(entry.response);
  if (!isObject(response) && entry.prompt_tokens === undefined) return response;
  const { prompt_tokens, completion_tokens } = entry;
  const counts = prompt_tokens === undefined ? undefined : { prompt_tokens, completion_tokens };
  const usage = asObject(response).usage ?? asObject(entry.metadata).usage_object ?? counts;
  return { id: entry.id ?? entry.request_id, ...asObject(response), usage };
}

function loggedOf(entry: JsonObject): Logged {
  const failure = asObject(entry.error_information).error_code || FAILURE_STATUS;
  return {
    request: requestOf(entry),
    response: responseOf(entry),
    url: entry.call_type,
    status: entry.status === 'failure' || entry.error ? failure : undefined,
    timeMs: sentAtMs(entry),
    seller: asString(entry.custom_llm_provider),
    statedUsd: asAmount(entry.response_cost ?? entry.spend ?? entry.cost),
  };
}

/** LiteLLM's `StandardLoggingPayload` and `SpendLogsPayload`, and the completion logs that OpenHands writes through it. */
export const liteLlm = defineFormat({
  id: 'litellm',
  name: 'LiteLLM log',
  holdsCredentials: true,
  recognises(value) {
    const entry = firstItem(value);
    if ('call_type' in entry) return 'messages' in entry || 'proxy_server_request' in entry;
    const response = decoded(entry.response);
    const hasResponse = isObject(response) || Array.isArray(response) || 'kwargs' in entry;
    return Array.isArray(entry.messages ?? entry.input) && hasResponse;
  },
  nearMiss: (value) => ('call_type' in firstItem(value) ? 'it was saved without its "messages"' : undefined),
  timeInFolder: (value) => sentAtMs(firstItem(value)),
  extract: (record) =>
    itemsOrSelf(record).flatMap((item) => {
      const entry = asObject(item.value);
      // LiteLLM answered this from its own cache, and no provider billed it.
      if (entry.cache_hit === true || entry.cache_hit === 'True') return [];
      return (
        exchangeRows(item, loggedOf(entry)) ??
        problemAt(item.source, 'This entry holds no messages, and was skipped.')
      );
    }),
  createLinker: linkExchanges,
});
