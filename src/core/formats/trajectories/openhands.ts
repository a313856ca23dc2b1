import {
  asAmount,
  asArray,
  asCount,
  asObject,
  asObjects,
  asString,
  asText,
  asTimeMs,
  type JsonObject,
} from '../../basics/json';
import { usageOf } from '../../messages/usage';
import { defineFormat, type TraceRecord } from '../reader/format';
import { itemsAt, itemsOrSelf } from '../reader/parts';
import type { Rows, RunFact } from '../reader/run-facts';
import { isEvent, meaningOf } from './openhands-events';
import { DEFAULT_MOST_CHARS, OpenHandsLinker, type Evaluation, type Row } from './openhands-linker';

/** The events of a run, or an evaluation's `output.jsonl` with a run on each line. */
export const openHands = defineFormat({
  id: 'openhands',
  name: 'OpenHands',
  recognises: (value) => [value, asArray(value)[0], asArray(asObject(value).history)[0]].some(isEvent),
  nearMiss: (value) =>
    'instance_id' in asObject(value) && 'history' in asObject(value)
      ? 'its "history" holds no events'
      : undefined,
  timeInFolder: (value) => asTimeMs(asObject(value).timestamp),
  extract,
  createLinker: (builder) => new OpenHandsLinker(builder),
});

function extract(record: TraceRecord): Rows<Row> {
  const line = asObject(record.value);
  if (!('history' in line)) return itemsOrSelf(record).flatMap(eventRows);
  // An instance that failed to start has no history, and is no run.
  if (asArray(line.history).length === 0) return [];
  return [{ fact: 'run', source: record.source, title: asText(line.instance_id), rows: runRows(record) }];
}

function* runRows(record: TraceRecord): Rows<Row> {
  const { instance_id, metadata, metrics } = asObject(record.value);
  const config = asObject(asObject(metadata).llm_config ?? asObject(metadata).llm);
  yield { fact: 'title', title: asString(instance_id) };
  yield totalOf(metrics);
  yield {
    type: 'evaluation',
    model: asString(config.model),
    mostChars: asCount(config.max_message_chars) || DEFAULT_MOST_CHARS,
    bills: asObjects(asObject(metrics).token_usages).map(billOf),
  };
  yield* itemsAt(record, 'history').flatMap(eventRows);
}

function eventRows({ value, source }: TraceRecord): (Row | RunFact<never>)[] {
  const event = asObject(value);
  const { id, timestamp } = event;
  const meaning = meaningOf(event);
  return [
    totalOf(event.llm_metrics),
    ...(meaning ? [{ type: 'event', id, meaning, timestamp, source } as const] : []),
  ];
}

/** It also covers the calls that no event shows, such as a condenser's. */
function totalOf(metrics: unknown): RunFact<never> {
  const { accumulated_cost: cost, accumulated_token_usage: counts } = asObject(metrics);
  const { prompt_tokens: input, completion_tokens: output } = asObject(counts);
  return {
    fact: 'total',
    total: { inputTokens: asCount(input), outputTokens: asCount(output), costUsd: asAmount(cost) },
  };
}

function billOf(counts: JsonObject): Evaluation['bills'][number] {
  const bill = usageOf({
    input: counts.prompt_tokens,
    output: counts.completion_tokens,
    cacheRead: counts.cache_read_tokens,
    cacheWrite: counts.cache_write_tokens,
    reasoning: counts.reasoning_tokens,
  });
  return { ...bill, id: asString(counts.response_id) };
}
