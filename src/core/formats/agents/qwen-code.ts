import {
  asCount,
  asKeyword,
  asObject,
  asObjects,
  asString,
  asTimeMs,
  isObject,
  type JsonObject,
} from '../../basics/json';
import { gemini } from '../../messages';
import { asFailed, SUMMARY_LABEL } from '../../messages/injected-text';
import type { SentDraft } from '../../messages/shape';
import { usageOf } from '../../messages/usage';
import type { Source } from '../../model/block';
import type { Chain } from '../../model/chain';
import type { StatedTotal } from '../../model/trace';
import type { TraceBuilder } from '../reader/builder';
import type { Conversation } from '../reader/conversation';
import {
  draftsOf,
  linkRow,
  type ContentRow,
  type ConversationRow,
  type Message,
} from '../reader/conversation-rows';
import { FileThreads } from '../reader/file-threads';
import { defineFormat, type Folder, type Linker, type TraceRecord } from '../reader/format';
import type { Rows } from '../reader/run-facts';
import { bySession } from '../reader/sessions';

// From `ChatRecordingService` in @qwen-code/qwen-code 0.35.1: Claude Code's envelope around Gemini's parts.

type Row =
  | ConversationRow
  // A sub-agent's tool calls follow the record that has their reply's bill.
  | ContentRow<'rest-of-reply'>
  // Its telemetry counts every call, also those that leave no message.
  | { type: 'counted'; id: string; counts: Partial<StatedTotal> };

interface Entry {
  uuid: unknown;
  parentUuid: unknown;
  sessionId: string;
  /** Empty for the main agent. */
  agentName: string;
  rows: Row[];
  source: Source;
}

const chats = defineFormat({
  id: 'qwen-code',
  name: 'Qwen Code',
  recognises: (value) =>
    isObject(value) &&
    'parentUuid' in value &&
    (Array.isArray(asObject(value.message).parts) ||
      'systemPayload' in value ||
      'usageMetadata' in value ||
      value.provenance === 'system'),
  extract,
  createLinker: (builder) => new QwenLinker(builder),
});

export const qwenCode = bySession(chats, () => ({
  sessionOf: ({ parentUuid, sessionId }) => (parentUuid === null ? asString(sessionId) : ''),
  isReply: ({ type }) => type === 'assistant',
}));

function* extract({ value, source }: TraceRecord): Rows<Entry> {
  const record = asObject(value);
  const { uuid, parentUuid, sessionId, agentName, subtype, systemPayload } = record;
  if (subtype === 'custom_title')
    yield { fact: 'title', title: asString(asObject(systemPayload).customTitle) };
  yield {
    uuid,
    parentUuid,
    sessionId: asString(sessionId),
    agentName: asString(agentName),
    rows: rowsOf(record, source),
    source,
  };
}

function rowsOf(record: JsonObject, source: Source): Row[] {
  const { compressedHistory, uiEvent } = asObject(record.systemPayload);
  if (asKeyword(record.type) === 'assistant' || record.usageMetadata) return replyRows(record, source);
  if (Array.isArray(compressedHistory))
    return [
      {
        type: 'compaction',
        content: asObjects(compressedHistory).map((body, index) => ({
          shape: gemini,
          body,
          refile: index === 0 ? asSummary : undefined,
        })),
        source,
      },
    ];
  const event = asObject(uiEvent);
  if (asString(event['event.name']).endsWith('api_response')) {
    const inputTokens = asCount(event.input_token_count);
    return [
      { type: 'counted', id: `${asString(event.response_id)} ${inputTokens}`, counts: { inputTokens } },
    ];
  }
  if (!isObject(record.message)) return [];
  const hasFailed = asObject(record.toolCallResult).status === 'error';
  const content = [{ shape: gemini, body: record.message, refile: hasFailed ? asFailed : undefined }];
  return [{ type: 'input', content, timeMs: asTimeMs(record.timestamp), source }];
}

function asSummary(draft: SentDraft): SentDraft {
  return draft.kind === 'prompt' ? { ...draft, layer: 'summary', kind: 'text', label: SUMMARY_LABEL } : draft;
}

function replyRows(record: JsonObject, source: Source): Row[] {
  const content: Message[] = [
    { shape: gemini, body: { role: 'model', parts: asObjects(asObject(record.message).parts) } },
  ];
  if (!record.usageMetadata && !record.model) return [{ type: 'rest-of-reply', content, source }];
  const counts = asObject(record.usageMetadata);
  const named = {
    input: counts.promptTokenCount,
    output: counts.candidatesTokenCount,
    total: counts.totalTokenCount,
    cacheRead: counts.cachedContentTokenCount ?? 0,
    reasoning: counts.thoughtsTokenCount,
  };
  const details = {
    windowTokens: asCount(record.contextWindowSize) || undefined,
    clientVersion: asString(record.version),
  };
  return [
    { type: 'settings', model: asString(record.model), workingFolder: asString(record.cwd), details },
    // Only the total tells whether the output holds the thoughts: it does with most providers, and not with Google.
    {
      type: 'reply',
      content,
      details: { ...usageOf(named, { lacksWrites: true }), id: asString(record.uuid) },
      source,
    },
  ];
}

class QwenLinker implements Linker<Entry> {
  private readonly threads: FileThreads;
  /** The window after each record. */
  private readonly histories = new Map<unknown, Chain>();
  private readonly countedIds = new Set<string>();
  private main: { conversation: Conversation; sessionId: string } | undefined;

  constructor(private readonly builder: TraceBuilder) {
    this.threads = new FileThreads(builder);
  }

  link({ uuid, parentUuid, sessionId, agentName, rows, source }: Entry): void {
    const [first] = rows;
    if (first?.type === 'counted') this.count(first);
    if (!first || first.type === 'counted') {
      if (this.histories.has(parentUuid)) this.histories.set(uuid, this.histories.get(parentUuid) ?? null);
      return;
    }
    const conversation = this.threads.of(source.file, agentName || undefined);
    this.main ??= { conversation, sessionId: agentName ? '' : sessionId };
    // A sub-agent's records name no model.
    conversation.model ||= this.main.conversation.model;
    const history = this.histories.get(parentUuid);
    if (history !== undefined && history !== conversation.history) conversation.rewindTo(history, source);
    for (const row of rows) this.follow(row, conversation);
    this.histories.set(uuid, conversation.history);
  }

  async sideFiles(folder: Folder): Promise<string[]> {
    const id = this.main?.sessionId ?? '';
    if (!/^[\w-]+$/.test(id)) return [];
    const telemetry = (await folder.list('.')).filter((name) => name === `${id}.telemetry.json`);
    return [
      ...(await folder.list(`../subagents/${id}`)).filter((path) => path.endsWith('.jsonl')),
      ...telemetry,
    ];
  }

  private count({ id, counts }: Row & { type: 'counted' }): void {
    if (!this.countedIds.has(id)) this.builder.statePart(counts);
    this.countedIds.add(id);
  }

  private follow(row: Row, conversation: Conversation): void {
    if (row.type === 'counted') return;
    if (row.type !== 'rest-of-reply') return linkRow(conversation, row);
    const call = conversation.thread.calls.at(-1) ?? conversation.reply([], row.source);
    conversation.continueReply(call, draftsOf(row.content, conversation), row.source);
  }
}
