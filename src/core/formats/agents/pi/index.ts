import {
  asAmount,
  asKeyword,
  asNumber,
  asObject,
  asObjects,
  asString,
  asTimeMs,
  isObject,
  type JsonObject,
} from '../../../basics/json';
import { anthropic } from '../../../messages';
import { partsOf, textDraft } from '../../../messages/drafts';
import { summaryDraft } from '../../../messages/injected-text';
import type { SentDraft } from '../../../messages/shape';
import { usageOf } from '../../../messages/usage';
import type { Source } from '../../../model/block';
import { billedModel, soldBy } from '../../../providers/sellers';
import type { Bill } from '../../reader/bills';
import type { Content } from '../../reader/conversation-rows';
import { defineFormat, type TraceRecord } from '../../reader/format';
import type { Rows } from '../../reader/run-facts';
import { bySession } from '../../reader/sessions';
import { PiLinker, type Entry, type Row } from './linker';

// From docs/session-format.md in @earendil-works/pi-coding-agent 1.12.0.

const sessions = defineFormat({
  id: 'pi',
  name: 'pi',
  recognises(value) {
    if (!isObject(value)) return false;
    if (value.type === 'session') return 'cwd' in value && 'id' in value && 'timestamp' in value;
    return value.type === 'message' && 'stopReason' in asObject(value.message);
  },
  extract,
  createLinker: (builder) => new PiLinker(builder),
});

export const pi = bySession(sessions, () => ({
  sessionOf: ({ type, id }) => (type === 'session' ? asString(id) : ''),
  isReply: ({ message }) => asObject(message).role === 'assistant',
}));

const SIDE_CALL_TITLES = new Map([
  ['compaction', 'Compaction'],
  ['branch_summary', 'Summary of another branch'],
]);

function* extract({ value, source }: TraceRecord): Rows<Entry> {
  const record = asObject(value);
  const type = asKeyword(record.type);
  if (type === 'session_info') yield { fact: 'title', title: asString(record.name) };
  const rows = [...sideCallRows(type, record, source), ...ownRows(type, record, source)];
  if (typeof record.thinkingLevel === 'string')
    rows.unshift({ type: 'settings', details: { settings: { thinking: record.thinkingLevel } } });
  yield { id: record.id, parentId: record.parentId, rows, source };
}

function ownRows(type: string, record: JsonObject, source: Source): Row[] {
  const timeMs = asTimeMs(record.timestamp);
  const summary = asString(record.summary);
  const message = asObject(record.message);
  switch (type) {
    case 'session':
      return [{ type: 'settings', workingFolder: asString(record.cwd) }];
    case 'compaction': {
      const firstKeptId = record.firstKeptEntryId ?? asNumber(record.firstKeptEntryIndex);
      const prompt = isObject(record.systemMessage) ? [systemRow(record.systemMessage, source, true)] : [];
      // Older versions record no usage here. An extension may write its summary without a model.
      const lacksBill = !record.usage && record.fromHook !== true;
      return [...prompt, { type: 'summary', summary: summaryDraft(summary), firstKeptId, lacksBill, source }];
    }
    case 'context_edit': {
      const { replacement } = record;
      const parts = anthropicParts(asObject(replacement).content ?? replacement);
      return [{ type: 'edit', targetId: record.targetId, parts, source }];
    }
    case 'branch_summary':
      return [
        { type: 'input', content: [summaryDraft(summary, SIDE_CALL_TITLES.get(type))], timeMs, source },
      ];
    case 'custom_message':
      return [{ type: 'input', content: inputOf(record), timeMs, source }];
    case 'message':
      if (message.role === 'system') return [systemRow(message, source, message.replace === true)];
      return message.role === 'assistant'
        ? replyRows(message, source)
        : [{ type: 'input', content: inputOf(message), timeMs, source }];
    default:
      return [];
  }
}

/** Summaries, the warming of the cache and tools that ask a model each record a bill of their own. */
function sideCallRows(type: string, record: JsonObject, source: Source): Row[] {
  const message = asObject(record.message);
  const usage = message.role === 'toolResult' ? message.usage : record.usage;
  if (!usage) return [];
  const title = SIDE_CALL_TITLES.get(type) ?? `Side call: ${asString(record.kind ?? message.toolName)}`;
  // Only a `usage` entry names its model. pi writes summaries with the session's, and a tool may use any.
  const model = modelOf(record) || (SIDE_CALL_TITLES.has(type) ? undefined : '');
  return [
    { type: 'side-call', title, model, bill: billOf(usage), timeMs: asTimeMs(record.timestamp), source },
  ];
}

/** The first holds the whole prompt and all tools, and each later one what has changed. */
function systemRow(message: JsonObject, source: Source, isWhole: boolean): Row {
  const section = (text: unknown, label?: string): SentDraft | null =>
    asString(text) ? { ...textDraft(asString(text), 'system'), label } : null;
  const added = partsOf(message.content).flatMap(({ text }) => section(text) ?? []);
  return {
    type: 'system',
    isWhole,
    sections: [
      ...added.map((draft) => [draft.text, draft] as const),
      ...Object.entries(asObject(message.sections)).map(
        ([name, text]) => [name, section(text, name)] as const,
      ),
    ],
    toolsAdded: asObjects(message.toolsAdded).map(({ name, description, parameters }) => ({
      name,
      description,
      input_schema: parameters,
    })),
    toolsRemoved: asObjects(message.toolsRemoved).map(({ name }) => asString(name)),
    source,
  };
}

function replyRows(message: JsonObject, source: Source): Row[] {
  const bill = billOf(message.usage);
  const settings = { type: 'settings', model: modelOf(message) } as const;
  const hasFailed = message.stopReason === 'error' || message.stopReason === 'aborted';
  if (hasFailed && !bill.usage) return [settings];
  // What OpenAI shows of its reasoning is only a summary.
  const isSummarised = asString(message.api).includes('responses');
  const refile = (draft: SentDraft): SentDraft =>
    draft.kind === 'thinking' && isSummarised ? { ...draft, isSizeUnknown: true } : draft;
  const content = [
    { shape: anthropic, body: { role: 'assistant', content: anthropicParts(message.content) }, refile },
  ];
  const details = { id: asString(message.responseId), timeMs: asTimeMs(message.timestamp), ...bill };
  const reply = { type: 'reply', content, details, source } as const;
  // pi leaves an unfinished reply out of the next request.
  return hasFailed ? [settings, reply, { type: 'withdraw' }] : [settings, reply];
}

function inputOf(message: JsonObject): Content {
  const content = anthropicParts(message.content);
  if (message.role === 'toolResult') {
    const result = {
      type: 'tool_result',
      tool_use_id: message.toolCallId,
      is_error: message.isError,
      content,
    };
    return [{ shape: anthropic, body: { role: 'user', content: [result] } }];
  }
  if (message.role !== 'bashExecution')
    return [{ shape: anthropic, body: { role: message.role === 'user' ? 'user' : 'system', content } }];
  const command = asString(message.command);
  const text = `${command}\n${asString(message.output)}`;
  return message.excludeFromContext
    ? []
    : [{ layer: 'toolResults', kind: 'text', label: `! ${command}`, text }];
}

function modelOf({ provider, model, responseModel }: JsonObject): string {
  return soldBy(asString(provider), billedModel(asString(model), asString(responseModel)));
}

/** `cttl` is how oh-my-pi, a fork, splits the writes by lifetime. */
function billOf(value: unknown): Bill {
  const { input, output, cacheRead = 0, cacheWrite, cacheWrite1h, cttl, reasoning, cost } = asObject(value);
  const longCacheWrite = cacheWrite1h ?? asObject(cttl).ephemeral1h;
  const counts = { input, output, cacheRead, cacheWrite, longCacheWrite, reasoning };
  return { ...usageOf(counts, { cache: true }), statedUsd: asAmount(asObject(cost).total) };
}

/** pi's own parts differ from Anthropic's in little but their names. */
function anthropicParts(content: unknown): JsonObject[] {
  return partsOf(content).map((part) => {
    if (part.type === 'toolCall') return { ...part, type: 'tool_use', input: part.arguments };
    return part.type === 'image' ? { type: 'image', source: { data: part.data } } : part;
  });
}
