import { asObject, asString, isObject } from '../../../basics/json';
import type { Source } from '../../../model/block';
import { addSideCall } from '../../reader/bills';
import { MAIN_THREAD, type TraceBuilder } from '../../reader/builder';
import { Conversation } from '../../reader/conversation';
import { linkRow } from '../../reader/conversation-rows';
import { defineFormat, type Linker } from '../../reader/format';
import { bySession } from '../../reader/sessions';
import { ClosingRecords } from './cli-bills';
import { extractEvent, type CliEvent, type Row, type SubAgentRow, type UsageRow } from './cli-events';
import { AgentReplies } from './cli-replies';

const EVENT_TYPE = /^(?:session\.(?:start|resume)|(?:user|assistant|system)\.message)$/;

/** The `events.jsonl` of a Copilot CLI session. */
const events = defineFormat({
  id: 'copilot-cli',
  name: 'Copilot CLI',
  recognises: (value) => isObject(value) && EVENT_TYPE.test(asString(value.type)) && isObject(value.data),
  extract: extractEvent,
  createLinker: (builder) => new EventsLinker(builder),
});

export const copilotCli = bySession(events, () => ({
  sessionOf: ({ type, data }) => (type === 'session.start' ? asString(asObject(data).sessionId) : ''),
  isReply: ({ type }) => type === 'assistant.message',
}));

class EventsLinker implements Linker<CliEvent> {
  private readonly main: AgentReplies;
  private readonly closing: ClosingRecords;
  /** By the agent's id, and by the tool call that started it. */
  private readonly subAgents = new Map<string, AgentReplies>();
  /** The input of each compaction that was billed by one of its two records: a usage record, and its own event. */
  private readonly compactionTokens = new Set<number | undefined>();

  constructor(private readonly builder: TraceBuilder) {
    this.closing = new ClosingRecords(builder);
    this.main = new AgentReplies(new Conversation(builder), this.closing);
  }

  link({ agentKey, rows, source }: CliEvent): void {
    if (agentKey && !this.subAgents.has(agentKey))
      this.addSubAgent({ type: 'sub-agent', toolCallId: agentKey }, source);
    const replies = this.subAgents.get(agentKey) ?? this.main;
    for (const row of rows) {
      if (row.type === 'message') replies.addMessage(row);
      else if (row.type === 'usage') this.addUsage(row, replies);
      else if (row.type === 'summary-bill') this.billSummary(row, replies.conversation, source);
      else if (row.type === 'sub-agent') this.addSubAgent(row, source);
      else if (row.type === 'totals') this.closing.close(row.models);
      else if (row.type === 'clear') replies.conversation.rewindTo(null, source);
      else linkRow(replies.conversation, row);
    }
  }

  private addUsage(row: UsageRow, replies: AgentReplies): void {
    const { purpose, bill } = row;
    if (!purpose) return replies.addUsage(row);
    if (purpose === 'compaction' && this.compactionTokens.delete(bill.usage?.inputTokens)) return;
    if (purpose === 'compaction') this.compactionTokens.add(bill.usage?.inputTokens);
    addSideCall(this.builder, { ...row, title: `Side call: ${purpose}` }, bill);
  }

  private billSummary(
    { usage, model }: Row & { type: 'summary-bill' },
    conversation: Conversation,
    source: Source,
  ): void {
    const tokens = usage?.inputTokens;
    const isRecorded =
      this.compactionTokens.delete(tokens) || conversation.thread.calls.at(-1)?.usage?.inputTokens === tokens;
    if (!usage || isRecorded) return;
    const call = conversation.reply([], source, { usage });
    if (model) this.builder.amend(call, { model });
    this.compactionTokens.add(tokens);
  }

  private addSubAgent({ toolCallId, agentId, model, ...row }: SubAgentRow, source: Source): void {
    const parent = [...this.subAgents.values()].find((each) => each.conversation.toolCall(toolCallId));
    const parentId = (parent?.conversation.thread ?? MAIN_THREAD).id;
    const title = row.title || 'Sub-agent';
    const conversation = new Conversation(this.builder, {
      id: `agent-${toolCallId}`,
      parentId,
      title,
      spawnedByToolCallId: toolCallId,
    });
    conversation.model = model || this.main.conversation.model;
    this.builder.addLaunch(source, { threadId: conversation.thread.id, parentId, toolCallId, title });
    const replies = new AgentReplies(conversation, this.closing);
    for (const key of [toolCallId, agentId]) if (key) this.subAgents.set(key, replies);
  }
}
