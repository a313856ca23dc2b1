import type { Source } from '../../../model/block';
import { MAIN_THREAD, type TraceBuilder } from '../../reader/builder';
import type { BlockDraft } from '../../../messages/block-draft';
import { Conversation, type Bill } from '../../reader/conversation';
import type { Format, Reader, TraceRecord } from '../../reader/format';
import { asFailed, splitSections, summaryDraft, type Section } from '../../../messages/injected-text';
import {
  asCount,
  asObject,
  asObjects,
  asString,
  asTimeMs,
  isObject,
  type JsonObject,
} from '../../../basics/json';
import { openAiChat } from '../../../messages';
import { readOpenAiUsage } from '../../../messages/openai-usage';

const EVENT_TYPE = /^(?:session\.(?:start|resume)|(?:user|assistant|system)\.message)$/;
const ADDED_NOTE: Section = {
  start: /<(current_datetime|reminder|system_reminder|system_notification)>/g,
  describe: ([, tag]) => ({ layer: 'system', kind: 'text', label: 'Reminder', end: `</${tag}>` }),
};
const FAILED_COMMAND = /exit code -?[1-9]\d*>\s*$/;

/** The `events.jsonl` of a Copilot CLI session. */
export const copilotCli: Format = {
  id: 'copilot-cli',
  name: 'Copilot CLI',
  recognises: (value) => isObject(value) && EVENT_TYPE.test(asString(value.type)) && isObject(value.data),
  createReader: (builder) => new EventsReader(builder),
};

class EventsReader implements Reader {
  private readonly main: Conversation;
  /** By the agent's id, and by the tool call that started it. Versions differ in which they name. */
  private readonly subAgents = new Map<unknown, Conversation>();
  private lastApiCallId: unknown;

  constructor(private readonly builder: TraceBuilder) {
    this.main = new Conversation(builder);
  }

  read({ value, source }: TraceRecord): void {
    const event = asObject(value);
    const data = asObject(event.data);
    if (event.type === 'subagent.started') return this.addSubAgent(data, event.agentId);
    const key = data.parentToolCallId ?? event.agentId;
    if (key && !this.subAgents.has(key)) this.addSubAgent({ toolCallId: key }, undefined);
    const conversation = this.subAgents.get(key) ?? this.main;
    const add = (drafts: BlockDraft[]): void =>
      void conversation.add(drafts, source, asTimeMs(event.timestamp));
    this.readSettings(asString(event.type), data, conversation);
    switch (event.type) {
      case 'system.message':
        return conversation.setPreamble(
          openAiChat.messageDrafts({ ...data, role: 'system' }, conversation),
          source,
        );
      case 'user.message':
        return add(
          splitSections(asString(data.transformedContent ?? data.content), ADDED_NOTE, {
            layer: 'user',
            kind: 'prompt',
          }),
        );
      case 'tool.execution_complete':
        return add(resultDrafts(data, conversation));
      case 'assistant.message':
        return this.reply(data, conversation, source);
      case 'session.compaction_complete':
        return compact(data, conversation, source);
      case 'session.context_cleared':
        return conversation.rewindTo(null, source);
    }
  }

  private readSettings(type: string, data: JsonObject, conversation: Conversation): void {
    if (type === 'session.title_changed') this.builder.trace.title = asString(data.title) || null;
    if (!type.startsWith('session.')) return;
    const { details } = conversation;
    conversation.model =
      asString(data.chosenModel ?? data.newModel ?? data.selectedModel) || conversation.model;
    conversation.workingFolder = asString(asObject(data.context).cwd) || conversation.workingFolder;
    details.clientVersion = asString(data.copilotVersion) || details.clientVersion;
    details.windowTokens = asCount(data.tokenLimit) || (data.newModel ? undefined : details.windowTokens);
    if (typeof data.reasoningEffort === 'string')
      details.settings = { reasoning_effort: data.reasoningEffort };
  }

  private reply(data: JsonObject, conversation: Conversation, source: Source): void {
    conversation.model = asString(data.model) || conversation.model;
    const calls = asObjects(data.toolRequests).map((call) => ({ ...call, id: call.toolCallId }));
    const message = {
      role: 'assistant',
      content: data.content,
      reasoning: data.reasoningText,
      tool_calls: calls,
    };
    const drafts = openAiChat.messageDrafts(message, conversation);
    const last = conversation.thread.calls.at(-1);
    // One response can be written as several messages.
    if (last && data.apiCallId && data.apiCallId === this.lastApiCallId)
      conversation.continueReply(last, drafts, source);
    else conversation.reply(drafts, source, { id: asString(data.messageId) });
    this.lastApiCallId = data.apiCallId;
  }

  private addSubAgent(data: JsonObject, agentId: unknown): void {
    const spawnedByToolCallId = asString(data.toolCallId);
    const parent = [...this.subAgents.values()].find((each) => each.toolCall(spawnedByToolCallId));
    const conversation = new Conversation(this.builder, {
      id: `agent-${spawnedByToolCallId}`,
      parentId: (parent?.thread ?? MAIN_THREAD).id,
      title: asString(data.agentDisplayName ?? data.agentName) || 'Sub-agent',
      spawnedByToolCallId,
    });
    conversation.model = asString(data.model) || this.main.model;
    for (const key of [data.toolCallId, agentId]) if (key) this.subAgents.set(key, conversation);
  }
}

function resultDrafts(data: JsonObject, conversation: Conversation): BlockDraft[] {
  const content = asString(asObject(data.result).content ?? asObject(data.error).message);
  const drafts = openAiChat.messageDrafts(
    { role: 'tool', tool_call_id: data.toolCallId, content },
    conversation,
  );
  const isError = data.success === false || FAILED_COMMAND.test(content.slice(-100));
  return isError ? drafts.map(asFailed) : drafts;
}

function billOf(counts: JsonObject): Bill {
  return readOpenAiUsage({
    prompt_tokens: counts.inputTokens,
    completion_tokens: counts.outputTokens,
    prompt_tokens_details: {
      cached_tokens: counts.cacheReadTokens,
      cache_write_tokens: counts.cacheWriteTokens,
    },
  });
}

function compact(data: JsonObject, conversation: Conversation, source: Source): void {
  if (data.success === false) return;
  const { usage } = billOf(asObject(data.compactionTokensUsed));
  if (usage) conversation.reply([], source, { usage });
  const summary = conversation.blocksFrom([summaryDraft(asString(data.summaryContent))], source);
  conversation.compact(summary, source, data.trigger === undefined ? undefined : data.trigger !== 'manual');
}
