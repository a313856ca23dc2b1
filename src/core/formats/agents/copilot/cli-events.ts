import { asCount, asObject, asObjects, asString, asTimeMs, type JsonObject } from '../../../basics/json';
import { openAiChat } from '../../../messages';
import { asFailed, splitSections, summaryDraft, type Section } from '../../../messages/injected-text';
import type { Source } from '../../../model/block';
import type { Usage } from '../../../model/trace';
import type { Bill } from '../../reader/bills';
import type { ContentRow, ConversationRow, Message, SettingsRow } from '../../reader/conversation-rows';
import type { TraceRecord } from '../../reader/format';
import type { Rows } from '../../reader/run-facts';
import { billOf, modelTotalsOf, type ModelTotal } from './cli-bills';

const ADDED_NOTE: Section = {
  start: /<(current_datetime|reminder|system_reminder|system_notification)>/g,
  describe: ([, tag]) => ({ layer: 'system', kind: 'text', label: 'Reminder', end: `</${tag}>` }),
};
/** Calls that do not continue an agent's conversation. */
const SIDE_CALL = /sampling|background|compaction/;
const FAILED_COMMAND = /exit code -?[1-9]\d*>\s*$/;

/** A guess that holds the line on which the shell tool gives the exit code. */
const FOOTER_CHARS = 100;

export interface MessageRow extends ContentRow<'message'> {
  apiCallId: string;
  messageId: string;
  outputTokens: number;
}

export interface UsageRow {
  type: 'usage';
  bill: Bill;
  model: string;
  windowTokens: number;
  apiCallId: string;
  /** What a side call was for. */
  purpose: string | undefined;
  timeMs: number | null;
  source: Source;
}

export interface SubAgentRow {
  type: 'sub-agent';
  toolCallId: string;
  agentId?: string;
  title?: string;
  model?: string;
}

export type Row =
  | ConversationRow
  | MessageRow
  | UsageRow
  | SubAgentRow
  | { type: 'summary-bill'; usage: Usage | null; model: string }
  | { type: 'totals'; models: ModelTotal[] }
  | { type: 'clear' };

export interface CliEvent {
  /** Its sub-agent's id, or the tool call that started that. Versions differ in which they name. */
  agentKey: string;
  rows: Row[];
  source: Source;
}

export function extractEvent({ value, source }: TraceRecord): Rows<CliEvent> {
  const event = asObject(value);
  const data = asObject(event.data);
  if (event.type === 'session.title_changed') return [{ fact: 'title', title: asString(data.title) }];
  if (event.type === 'subagent.started') {
    const [toolCallId, agentId] = [asString(data.toolCallId), asString(event.agentId)];
    const title = asString(data.agentDisplayName ?? data.agentName);
    return [
      {
        agentKey: '',
        rows: [{ type: 'sub-agent', toolCallId, agentId, title, model: asString(data.model) }],
        source,
      },
    ];
  }
  const type = asString(event.type);
  const agentKey = asString(data.parentToolCallId ?? asObject(data.usage).parentToolCallId ?? event.agentId);
  const rows = rowsOf(type, data, asTimeMs(event.timestamp), source);
  return [{ agentKey, rows: type.startsWith('session.') ? [settingsRow(data), ...rows] : rows, source }];
}

function rowsOf(type: string, data: JsonObject, timeMs: number | null, source: Source): Row[] {
  switch (type) {
    case 'system.message':
      return [
        { type: 'preamble', content: [{ shape: openAiChat, body: { ...data, role: 'system' } }], source },
      ];
    case 'user.message': {
      const text = asString(data.transformedContent ?? data.content);
      return [
        {
          type: 'input',
          content: splitSections(text, ADDED_NOTE, { layer: 'user', kind: 'prompt' }),
          timeMs,
          source,
        },
      ];
    }
    case 'tool.execution_complete':
      return [{ type: 'input', content: [resultOf(data)], timeMs, source }];
    case 'assistant.message':
      return [{ type: 'settings', model: asString(data.model) }, messageRow(data, source)];
    case 'session.usage_record':
      return [usageRow(asObject(data.usage), timeMs, source)];
    case 'session.shutdown':
      return [{ type: 'totals', models: modelTotalsOf(data.modelMetrics) }];
    case 'session.compaction_complete':
      return compactionRows(data, source);
    default:
      return type === 'session.context_cleared' ? [{ type: 'clear' }] : [];
  }
}

function settingsRow(data: JsonObject): SettingsRow {
  const details: SettingsRow['details'] = {};
  if (asString(data.copilotVersion)) details.clientVersion = asString(data.copilotVersion);
  if (data.tokenLimit || data.newModel) details.windowTokens = asCount(data.tokenLimit) || undefined;
  if (typeof data.reasoningEffort === 'string') details.settings = { reasoning_effort: data.reasoningEffort };
  const model = asString(data.chosenModel ?? data.newModel ?? data.selectedModel);
  return { type: 'settings', model, workingFolder: asString(asObject(data.context).cwd), details };
}

function messageRow(data: JsonObject, source: Source): MessageRow {
  const calls = asObjects(data.toolRequests).map((call) => ({ ...call, id: call.toolCallId }));
  const body = { role: 'assistant', content: data.content, reasoning: data.reasoningText, tool_calls: calls };
  return {
    type: 'message',
    content: [{ shape: openAiChat, body }],
    apiCallId: asString(data.apiCallId),
    messageId: asString(data.messageId),
    outputTokens: asCount(data.outputTokens),
    source,
  };
}

function resultOf(data: JsonObject): Message {
  const content = asString(asObject(data.result).content ?? asObject(data.error).message);
  const isError = data.success === false || FAILED_COMMAND.test(content.slice(-FOOTER_CHARS));
  return {
    shape: openAiChat,
    body: { role: 'tool', tool_call_id: data.toolCallId, content },
    refile: isError ? asFailed : undefined,
  };
}

function usageRow(record: JsonObject, timeMs: number | null, source: Source): UsageRow {
  return {
    type: 'usage',
    bill: billOf(record),
    model: asString(record.model),
    windowTokens: asCount(record.maxPromptTokens),
    apiCallId: asString(record.apiCallId),
    purpose: SIDE_CALL.exec(`${asString(record.interactionType)} ${asString(record.initiator)}`)?.[0],
    timeMs,
    source,
  };
}

/** The call that wrote the summary is billed even where the compaction failed. */
function compactionRows(
  { compactionTokensUsed: counts, success, summaryContent, trigger }: JsonObject,
  source: Source,
): Row[] {
  const bill: Row = {
    type: 'summary-bill',
    usage: billOf(counts).usage,
    model: asString(asObject(counts).model),
  };
  const isAutomatic = trigger === undefined ? undefined : trigger !== 'manual';
  return success === false
    ? [bill]
    : [bill, { type: 'compaction', content: [summaryDraft(asString(summaryContent))], isAutomatic, source }];
}
