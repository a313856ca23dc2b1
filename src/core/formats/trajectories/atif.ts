import type { Source } from '../../model/block';
import type { StatedTotal } from '../../model/trace';
import { fileNameOf } from '../../basics/file-name';
import { MAIN_THREAD, type TraceBuilder } from '../reader/builder';
import { Conversation } from '../reader/conversation';
import type { Format, Reader, TraceRecord } from '../reader/format';
import { sum } from '../../basics/sums';
import {
  asAmount,
  asCount,
  asObject,
  asObjects,
  asString,
  asTimeMs,
  type JsonObject,
} from '../../basics/json';
import { itemsAt, lineAt } from '../reader/parts';
import { MessageList } from '../logs/message-list';
import { frameworkShape } from '../../messages/frameworks/shape';
import { usageOf } from '../../messages/usage';

/** What a file that a trajectory names is to it. */
interface Reference {
  path: string;
  owner: MessageList;
  /** Ties a sub-agent to its launch. A continuation has none. */
  launchId?: string;
}

class AtifReader implements Reader {
  private readonly references = new Map<string, Reference>();
  /** A step leaves out a cache count of 0, which only the trajectory's totals tell from an unknown one. */
  private countsCache = false;

  constructor(private readonly builder: TraceBuilder) {}

  read(record: TraceRecord): void {
    const { steps, session_id, agent } = asObject(record.value);
    const { builder } = this;
    // A step comes alone when its text is read back.
    if (!steps) return this.readStep(new MessageList(new Conversation(builder)), record);
    const isSideFile = record.source.file !== builder.trace.file;
    const reference = isSideFile ? this.references.get(fileNameOf(record.source.file)) : undefined;
    if (reference && !reference.launchId) {
      const { conversation } = reference.owner;
      // The file repeats all that its calls were given.
      conversation.preamble = conversation.history = null;
      this.readTrajectory(record, conversation);
    } else if (reference) this.readSubAgent(record, reference.owner.conversation, reference.launchId);
    else if (builder.offerRun(record.source.byteOffset, asString(session_id ?? asObject(agent).name)))
      this.readTrajectory(record, new Conversation(builder, MAIN_THREAD));
  }

  sideFiles(): Promise<string[]> {
    return Promise.resolve([...this.references.values()].map(({ path }) => path));
  }

  private readSubAgent(record: TraceRecord, parent: Conversation, spawnedByToolCallId?: string): void {
    const { agent, trajectory_id, session_id } = asObject(record.value);
    const id = asString(trajectory_id ?? session_id) || 'sub-agent';
    const title = asString(asObject(agent).name) || id;
    this.readTrajectory(
      record,
      new Conversation(this.builder, { id, parentId: parent.thread.id, title, spawnedByToolCallId }),
    );
  }

  private readTrajectory(record: TraceRecord, conversation: Conversation): void {
    const trajectory = asObject(record.value);
    const agent = asObject(trajectory.agent);
    const list = new MessageList(conversation);
    conversation.model = asString(agent.model_name) || conversation.model;
    list.addTools(asObjects(agent.tool_definitions), lineAt(record, 'agent', 'tool_definitions'));
    this.builder.stateTotal(statedTotalOf(trajectory));
    this.countsCache = asObject(trajectory.final_metrics).total_cached_tokens === 0;
    for (const step of itemsAt(record, 'steps')) this.readStep(list, step);
    for (const inner of itemsAt(record, 'subagent_trajectories')) this.readSubAgent(inner, conversation);
    this.refer(trajectory.continued_trajectory_ref, list);
  }

  private readStep(list: MessageList, { value, source }: TraceRecord): void {
    const step = asObject(value);
    const results = asObjects(asObject(step.observation).results);
    for (const result of results) this.noteSubAgents(result, list, source);
    const outputs = results.filter(({ content }) => content !== undefined && content !== null);
    const management = asObject(asObject(step.extra).context_management);
    if (management.boundary === 'replace') return compact(list.conversation, outputs, source);
    const { timestamp } = step;
    if (step.source === 'agent') readReply(list, step, source, this.countsCache);
    else
      list.addInput(
        { role: step.source === 'user' ? 'user' : 'system', content: step.message, timestamp },
        source,
      );
    const [onlyCall, ...others] = asObjects(step.tool_calls);
    for (const { source_call_id, content } of outputs) {
      const id = source_call_id ?? (others.length === 0 ? onlyCall?.tool_call_id : undefined);
      list.addInput({ role: 'tool', tool_call_id: id, content, timestamp }, source);
    }
  }

  private noteSubAgents(result: JsonObject, owner: MessageList, source: Source): void {
    for (const { trajectory_id, session_id, trajectory_path: path } of asObjects(
      result.subagent_trajectory_ref,
    )) {
      const id = fileNameOf(asString(path)) || asString(trajectory_id ?? session_id);
      const parentId = owner.conversation.thread.id;
      this.builder.addLaunch(source, {
        threadId: asString(trajectory_id) || id,
        parentId,
        toolCallId: id,
        title: id,
      });
      this.refer(path, owner, id);
    }
  }

  private refer(given: unknown, owner: MessageList, launchId?: string): void {
    const path = asString(given);
    if (path && !this.references.has(fileNameOf(path)))
      this.references.set(fileNameOf(path), { path, owner, launchId });
  }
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

/** What the step observed is all that the model keeps of the steps before it. */
function compact(conversation: Conversation, outputs: JsonObject[], source: Source): void {
  const drafts = outputs
    .flatMap(({ content }) => frameworkShape.messageDrafts({ role: 'user', content }, conversation))
    .map((draft) => ({ ...draft, layer: 'summary' as const, kind: 'text' as const }));
  conversation.compact(conversation.blocksFrom(drafts, source), source);
}

function readReply(list: MessageList, step: JsonObject, source: Source, countsCache: boolean): void {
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
  if (step.is_copied_context === true || step.llm_call_count === 0)
    return void list.addInput(message, source);
  // Converters split one response into a step for each of its parts, and give the first the counts.
  if (!step.metrics && list.isAnswered) return list.continueReply([message], source);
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
  list.addReply([message], source, {
    ...bill,
    model: asString(step.model_name),
    timeMs: asTimeMs(step.timestamp),
  });
}

/** Harbor's Agent Trajectory Interchange Format. */
export const atif: Format = {
  id: 'atif',
  name: 'ATIF',
  recognises: (value) =>
    /^atif/i.test(asString(asObject(value).schema_version)) && Array.isArray(asObject(value).steps),
  nearMiss(value) {
    const { schema_version, steps } = asObject(value);
    if (/^atif/i.test(asString(schema_version))) return 'it has no "steps"';
    return 'step_id' in (asObjects(steps)[0] ?? {}) ? 'its "schema_version" does not name ATIF' : undefined;
  },
  createReader: (builder) => new AtifReader(builder),
};
