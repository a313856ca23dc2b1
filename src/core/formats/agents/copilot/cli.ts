import type { Source } from '../../../model/block';
import { MAIN_THREAD, type TraceBuilder } from '../../reader/builder';
import type { BlockDraft } from '../../../messages/block-draft';
import { addSideCall } from '../../reader/bills';
import { bySession } from '../../reader/sessions';
import { Conversation } from '../../reader/conversation';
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
import { billOf, ClosingRecords } from './cli-bills';
import { AgentReplies } from './cli-replies';

const EVENT_TYPE = /^(?:session\.(?:start|resume)|(?:user|assistant|system)\.message)$/;
const ADDED_NOTE: Section = {
  start: /<(current_datetime|reminder|system_reminder|system_notification)>/g,
  describe: ([, tag]) => ({ layer: 'system', kind: 'text', label: 'Reminder', end: `</${tag}>` }),
};
/** Calls that do not continue an agent's conversation. */
const SIDE_CALL = /sampling|background|compaction/;
const FAILED_COMMAND = /exit code -?[1-9]\d*>\s*$/;

/** The `events.jsonl` of a Copilot CLI session. */
const events: Format = {
  id: 'copilot-cli',
  name: 'Copilot CLI',
  recognises: (value) => isObject(value) && EVENT_TYPE.test(asString(value.type)) && isObject(value.data),
  createReader: (builder) => new EventsReader(builder),
};

export const copilotCli = bySession(events, () => ({
  sessionOf: ({ type, data }) => (type === 'session.start' ? asString(asObject(data).sessionId) : ''),
  isReply: ({ type }) => type === 'assistant.message',
}));

class EventsReader implements Reader {
  private readonly main: AgentReplies;
  private readonly closing: ClosingRecords;
  /** By the agent's id, and by the tool call that started it. Versions differ in which they name. */
  private readonly subAgents = new Map<unknown, AgentReplies>();
  /** The input of each compaction that was billed by one of its two records: a usage record, and its own event. */
  private readonly compactionTokens = new Set<number | undefined>();

  constructor(private readonly builder: TraceBuilder) {
    this.closing = new ClosingRecords(builder);
    this.main = new AgentReplies(new Conversation(builder), this.closing);
  }

  read({ value, source }: TraceRecord): void {
    const event = asObject(value);
    const data = asObject(event.data);
    if (event.type === 'subagent.started') return this.addSubAgent(data, event.agentId, source);
    const key = data.parentToolCallId ?? asObject(data.usage).parentToolCallId ?? event.agentId;
    if (key && !this.subAgents.has(key)) this.addSubAgent({ toolCallId: key }, undefined, source);
    const replies = this.subAgents.get(key) ?? this.main;
    const { conversation } = replies;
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
        conversation.model = asString(data.model) || conversation.model;
        return replies.readMessage(data, replyDrafts(data, conversation), source);
      case 'session.usage_record':
        return this.readUsage(asObject(data.usage), replies, event, source);
      case 'session.shutdown':
        return this.closing.read(asObject(data.modelMetrics));
      case 'session.compaction_complete':
        return this.compact(data, conversation, source);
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

  private readUsage(record: JsonObject, replies: AgentReplies, event: JsonObject, source: Source): void {
    const purpose = SIDE_CALL.exec(`${asString(record.interactionType)} ${asString(record.initiator)}`)?.[0];
    const bill = billOf(record);
    if (!purpose) return replies.readUsage(record, source);
    if (purpose === 'compaction' && this.compactionTokens.delete(bill.usage?.inputTokens)) return;
    if (purpose === 'compaction') this.compactionTokens.add(bill.usage?.inputTokens);
    const call = {
      title: `Side call: ${purpose}`,
      model: asString(record.model),
      source,
      timeMs: asTimeMs(event.timestamp),
    };
    addSideCall(this.builder, call, bill);
  }

  /** The call that wrote the summary is billed even where the compaction failed. */
  private compact(data: JsonObject, conversation: Conversation, source: Source): void {
    const { usage } = billOf(data.compactionTokensUsed);
    const tokens = usage?.inputTokens;
    const isRecorded =
      this.compactionTokens.delete(tokens) || conversation.thread.calls.at(-1)?.usage?.inputTokens === tokens;
    if (usage && !isRecorded) {
      const call = conversation.reply([], source, { usage });
      call.model = asString(asObject(data.compactionTokensUsed).model) || call.model;
      this.compactionTokens.add(tokens);
    }
    if (data.success === false) return;
    const summary = conversation.blocksFrom([summaryDraft(asString(data.summaryContent))], source);
    conversation.compact(summary, source, data.trigger === undefined ? undefined : data.trigger !== 'manual');
  }

  private addSubAgent(data: JsonObject, agentId: unknown, source: Source): void {
    const toolCallId = asString(data.toolCallId);
    const parent = [...this.subAgents.values()].find((each) => each.conversation.toolCall(toolCallId));
    const parentId = (parent?.conversation.thread ?? MAIN_THREAD).id;
    const title = asString(data.agentDisplayName ?? data.agentName) || 'Sub-agent';
    const conversation = new Conversation(this.builder, {
      id: `agent-${toolCallId}`,
      parentId,
      title,
      spawnedByToolCallId: toolCallId,
    });
    conversation.model = asString(data.model) || this.main.conversation.model;
    this.builder.addLaunch(source, { threadId: conversation.thread.id, parentId, toolCallId, title });
    const replies = new AgentReplies(conversation, this.closing);
    for (const key of [data.toolCallId, agentId]) if (key) this.subAgents.set(key, replies);
  }
}

function replyDrafts(data: JsonObject, conversation: Conversation): BlockDraft[] {
  const calls = asObjects(data.toolRequests).map((call) => ({ ...call, id: call.toolCallId }));
  const message = {
    role: 'assistant',
    content: data.content,
    reasoning: data.reasoningText,
    tool_calls: calls,
  };
  return openAiChat.messageDrafts(message, conversation);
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
