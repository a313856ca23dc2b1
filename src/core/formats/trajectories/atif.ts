import { fileNameOf } from '../../basics/file-name';
import {
  asAmount,
  asCount,
  asNumber,
  asObject,
  asObjects,
  asString,
  asTimeMs,
  type JsonObject,
} from '../../basics/json';
import { sum } from '../../basics/sums';
import { frameworkShape } from '../../messages/frameworks/shape';
import { usageOf } from '../../messages/usage';
import type { Source } from '../../model/block';
import type { StatedTotal } from '../../model/trace';
import { inputRow, type ListRow } from '../logs/list-rows';
import type { Message } from '../reader/conversation-rows';
import { defineFormat, type TraceRecord } from '../reader/format';
import { itemsAt, lineAt } from '../reader/parts';
import { AtifLinker, type Row, type Trajectory } from './atif-linker';

/** Harbor's Agent Trajectory Interchange Format. */
export const atif = defineFormat({
  id: 'atif',
  name: 'ATIF',
  recognises: (value) =>
    /^atif/i.test(asString(asObject(value).schema_version)) && Array.isArray(asObject(value).steps),
  nearMiss(value) {
    const { schema_version, steps } = asObject(value);
    if (/^atif/i.test(asString(schema_version))) return 'it has no "steps"';
    return 'step_id' in (asObjects(steps)[0] ?? {}) ? 'its "schema_version" does not name ATIF' : undefined;
  },
  extract,
  createLinker: (builder) => new AtifLinker(builder),
});

function extract(record: TraceRecord): Trajectory[] {
  const { steps } = asObject(record.value);
  // A step comes alone when its text is read back.
  return [{ ...trajectoryOf(record), ...(!steps && { rows: stepRows(record, false) }) }];
}

function trajectoryOf(record: TraceRecord): Trajectory {
  const trajectory = asObject(record.value);
  return {
    type: 'trajectory',
    id: asString(trajectory.trajectory_id),
    sessionId: asString(trajectory.session_id),
    agentName: asString(asObject(trajectory.agent).name),
    total: statedTotalOf(trajectory),
    source: record.source,
    rows: trajectoryRows(record),
  };
}

function* trajectoryRows(record: TraceRecord): Iterable<Row> {
  const { agent, final_metrics, continued_trajectory_ref } = asObject(record.value);
  const { model_name, tool_definitions } = asObject(agent);
  yield { type: 'model', model: asString(model_name) };
  yield {
    type: 'tools',
    tools: asObjects(tool_definitions),
    source: lineAt(record, 'agent', 'tool_definitions'),
  };
  // A step leaves out a cache count of 0, which only the trajectory's totals tell from an unknown one.
  const countsCache = asNumber(asObject(final_metrics).total_cached_tokens) === 0;
  for (const step of itemsAt(record, 'steps')) yield* stepRows(step, countsCache);
  yield* itemsAt(record, 'subagent_trajectories').map(trajectoryOf);
  yield { type: 'reference', path: asString(continued_trajectory_ref) };
}

function stepRows({ value, source }: TraceRecord, countsCache: boolean): Row[] {
  const step = asObject(value);
  const { timestamp } = step;
  const results = asObjects(asObject(step.observation).results);
  const launches = results.flatMap((result) =>
    asObjects(result.subagent_trajectory_ref).flatMap((ref) => launchRows(ref, source)),
  );
  const outputs = results.filter(({ content }) => content !== undefined && content !== null);
  // What such a step observed is all that the model keeps of the steps before it.
  if (asObject(asObject(step.extra).context_management).boundary === 'replace')
    return [...launches, { type: 'compaction', content: outputs.map(summaryOf), source }];
  const said = { role: step.source === 'user' ? 'user' : 'system', content: step.message, timestamp };
  const [onlyCall, ...others] = asObjects(step.tool_calls);
  const observed = outputs.map(({ source_call_id, content }) => {
    const id = source_call_id ?? (others.length === 0 ? onlyCall?.tool_call_id : undefined);
    return inputRow({ role: 'tool', tool_call_id: id, content, timestamp }, source);
  });
  return [
    ...launches,
    step.source === 'agent' ? replyRow(step, source, countsCache) : inputRow(said, source),
    ...observed,
  ];
}

function launchRows({ trajectory_id, session_id, trajectory_path }: JsonObject, source: Source): Row[] {
  const path = asString(trajectory_path);
  const id = fileNameOf(path) || asString(trajectory_id ?? session_id);
  return [
    {
      type: 'launch',
      launch: { threadId: asString(trajectory_id) || id, toolCallId: id, title: id },
      source,
    },
    { type: 'reference', path, launchId: id },
  ];
}

function summaryOf({ content }: JsonObject): Message {
  return {
    shape: frameworkShape,
    body: { role: 'user', content },
    refile: (draft) => ({ ...draft, layer: 'summary', kind: 'text' }),
  };
}

/** The closing totals cover sub-agents, and the files that this one continues. */
function statedTotalOf({ final_metrics, steps }: JsonObject): StatedTotal {
  const totals = asObject(final_metrics);
  const stepCosts = asObjects(steps).map(({ metrics }) => asAmount(asObject(metrics).cost_usd));
  return {
    inputTokens: asCount(totals.total_prompt_tokens),
    outputTokens: asCount(totals.total_completion_tokens),
    costUsd: asAmount(totals.total_cost_usd) || sum(stepCosts),
  };
}

function replyRow(step: JsonObject, source: Source, countsCache: boolean): ListRow {
  const message = {
    role: 'assistant',
    content: step.message,
    reasoning_content: step.reasoning_content,
    tool_calls: asObjects(step.tool_calls).map((call) => ({
      id: call.tool_call_id,
      name: call.function_name,
      arguments: call.arguments,
    })),
  };
  if (step.is_copied_context === true || asNumber(step.llm_call_count) === 0)
    return inputRow(message, source);
  const metrics = asObject(step.metrics);
  const extra = asObject(metrics.extra);
  const bill = usageOf({
    input: metrics.prompt_tokens,
    output: metrics.completion_tokens,
    cacheRead: metrics.cached_tokens ?? (countsCache ? 0 : undefined),
    cacheWrite: extra.cache_creation_input_tokens,
    longCacheWrite: asObject(extra.cache_creation).ephemeral_1h_input_tokens,
    reasoning: extra.reasoning_tokens ?? extra.reasoning_output_tokens,
  });
  const details = { ...bill, model: asString(step.model_name), timeMs: asTimeMs(step.timestamp) };
  // Converters split one response into a step for each of its parts, and give the first the counts.
  return { type: 'reply', messages: [message], details, mayContinue: !step.metrics, source };
}
