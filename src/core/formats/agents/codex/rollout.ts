import type { Source } from '../../../model/block';
import { blocksOf, extend, type Chain } from '../../../model/chain';
import type { TraceBuilder } from '../../reader/builder';
import type { BlockDraft } from '../../../messages/block-draft';
import type { Conversation } from '../../reader/conversation';
import type { TraceRecord } from '../../reader/format';
import { summaryDraft } from '../../../messages/injected-text';
import {
  asCount,
  asKeyword,
  asObject,
  asObjects,
  asString,
  asStrings,
  asTimeMs,
  type JsonObject,
} from '../../../basics/json';
import { openAiResponses } from '../../../messages';
import { itemDrafts } from './items';
import { Replies } from './replies';

const ITEM_TYPE = /^(?:message|reasoning|\w+_call|\w+_output)$/;
const TIME_ORDERED_ID = /^[\da-f]{8}-[\da-f]{4}-7/;
const SPAWNED_ID = /^\{"agent_id":"([\w-]+)"/;
/** A fork's copy of its parent is written in one go. */
const MOST_COPY_GAP_MS = 1000;

/** The window after a record, for a fork that starts there. */
interface Snapshot {
  ordinal: number;
  preamble: Chain;
  history: Chain;
}

/** One rollout file: one thread. */
export class Rollout {
  /** The first `session_meta`. Later ones are copied from a parent. */
  meta: JsonObject | undefined;
  /** The tool call that started each sub-agent, by the sub-agent's id. */
  readonly spawned = new Map<string, string>();
  private readonly replies: Replies;
  private readonly snapshots: Snapshot[] = [];
  /** The time of the last record, while the file still repeats the history of its parent. */
  private copiedAtMs: number | null = null;
  private totalInputTokens = 0;

  /** With `isHistoryOnly`, the file is read for a fork that continues it, and its sub-agents are left out. */
  constructor(
    private readonly builder: TraceBuilder,
    readonly conversation: Conversation,
    private readonly isHistoryOnly = false,
  ) {
    this.replies = new Replies(builder, conversation);
  }

  private get isCopy(): boolean {
    return this.copiedAtMs !== null;
  }

  read({ value, source }: TraceRecord): void {
    const record = asObject(value);
    const payload = asObject(record.payload);
    const timeMs = asTimeMs(record.timestamp);
    const type = asKeyword(record.type);
    if (this.copiedAtMs !== null) this.followCopy(payload, timeMs ?? this.copiedAtMs, this.copiedAtMs);
    if (type === 'response_item') this.readItem(payload, source, timeMs);
    else if (type === 'event_msg') this.readEvent(payload, source);
    else if (type === 'session_meta') this.readMeta(payload, source, timeMs);
    else if (type === 'turn_context') this.readTurn(payload);
    else if (type === 'compacted') this.compact(payload, source);
    else if (type === 'token_usage_record' && !this.isCopy) this.replies.readRecord(payload, source);
    // The layout of 2025 has no envelope.
    else if (ITEM_TYPE.test(type)) this.readItem(record, source, timeMs);
    const { preamble, history } = this.conversation;
    if (typeof record.ordinal === 'number')
      this.snapshots.push({ ordinal: record.ordinal, preamble, history });
  }

  /** Starts from the window that `parent` had before one of its records. */
  continueFrom(parent: Rollout, endOrdinal: number): void {
    const snapshot = parent.snapshots.findLast(({ ordinal }) => ordinal < endOrdinal);
    this.conversation.preamble = snapshot?.preamble ?? this.conversation.preamble;
    this.conversation.history = snapshot?.history ?? null;
    this.conversation.details.isWholeRequest = parent.conversation.details.isWholeRequest;
    for (const total of parent.replies.totals) this.replies.totals.add(total);
  }

  /** The copy ends at a turn that is newer than the fork, or else at the first pause. */
  private followCopy(payload: JsonObject, timeMs: number, lastMs: number): void {
    const turnId = payload.type === 'task_started' ? asString(payload.turn_id) : '';
    const isOwnTurn = TIME_ORDERED_ID.test(turnId) && turnId > asString(this.meta?.id);
    this.copiedAtMs = isOwnTurn || timeMs - lastMs > MOST_COPY_GAP_MS ? null : Math.max(timeMs, lastMs);
  }

  private readMeta(meta: JsonObject, source: Source, timeMs: number | null): void {
    if (this.meta) return;
    this.meta = meta;
    if (meta.forked_from_id && !meta.history_base) this.copiedAtMs = timeMs;
    const { conversation } = this;
    conversation.workingFolder = asString(meta.cwd);
    conversation.details.clientVersion = asString(meta.cli_version) || undefined;
    const content = asString(asObject(meta.base_instructions).text);
    if (content) conversation.setPreamble(this.preambleDrafts({ role: 'system', content }), source);
    const name = [meta.agent_role, meta.agent_path ?? meta.agent_nickname].map(asString).filter(Boolean);
    if (name.length > 0) conversation.thread.title = name.join(': ');
  }

  private readTurn(turn: JsonObject): void {
    const { conversation } = this;
    conversation.model = asString(turn.model) || conversation.model;
    conversation.workingFolder = asString(turn.cwd) || conversation.workingFolder;
    this.changeSetting('reasoning.effort', turn.effort);
    if ('service_tier' in turn) this.changeSetting('service_tier', turn.service_tier);
  }

  private changeSetting(name: string, value: unknown): void {
    const { details } = this.conversation;
    const { [name]: _before, ...others } = details.settings ?? {};
    details.settings =
      typeof value === 'string' && value !== 'default' ? { ...others, [name]: value } : others;
  }

  private readItem(item: JsonObject, source: Source, timeMs: number | null): void {
    const { conversation } = this;
    if (conversation.history === null && isPreamble(item)) return this.extendPreamble(item, source);
    const drafts = itemDrafts(item, conversation);
    const role = openAiResponses.roleOf(item);
    if (role === 'assistant' && !this.isCopy) return this.replies.addItem(drafts, source);
    if (drafts.length === 0) return;
    this.replies.noteInput(role === 'tool');
    conversation.add(drafts, source, timeMs);
    this.noteSpawn(SPAWNED_ID.exec(asString(item.output))?.[1], item.call_id, source);
  }

  /** Newer models get their tools and instructions as items, in place of the instructions of the header. */
  private extendPreamble(item: JsonObject, source: Source): void {
    const { conversation } = this;
    const tools = item.type === 'additional_tools' ? [] : blocksOf(conversation.preamble);
    const added = conversation.blocksFrom(this.preambleDrafts(item), source);
    conversation.preamble = extend(null, [...tools.filter(({ layer }) => layer === 'tools'), ...added]);
    conversation.details.isWholeRequest ||= item.type === 'additional_tools';
  }

  private preambleDrafts(item: JsonObject): BlockDraft[] {
    return itemDrafts(item, this.conversation)
      .filter(({ isDeferred }) => !isDeferred)
      .map((draft) => (draft.layer === 'system' ? { ...draft, label: 'Base instructions' } : draft));
  }

  private readEvent(event: JsonObject, source: Source): void {
    const info = asObject(event.info);
    const { details } = this.conversation;
    details.windowTokens =
      asCount(info.model_context_window ?? event.model_context_window) || details.windowTokens;
    if (event.type === 'token_count') this.readCount(info, source);
    else if (event.type === 'thread_settings_applied')
      this.changeSetting('service_tier', asObject(event.thread_settings).service_tier);
    else if (event.type === 'thread_rolled_back') this.rollBack(asCount(event.num_turns), source);
    else if (event.type === 'task_complete' || event.type === 'turn_aborted') this.replies.noteInput(false);
    else if (
      event.type === 'thread_name_updated' &&
      this.conversation.thread === this.builder.trace.threads[0]
    )
      this.builder.trace.title = asString(event.thread_name) || null;
    const activity = asObject(event.item ?? event);
    if (activity.kind === 'started')
      this.noteSpawn(activity.agent_thread_id, activity.event_id ?? activity.id, source);
  }

  /** Each step of the running total is stated, so that a call whose own count is missing shows. A fork's total starts at its parent's. */
  private readCount(info: JsonObject, source: Source): void {
    this.replies.readCount(info, source, this.isCopy);
    const total = asCount(asObject(info.total_token_usage).input_tokens);
    if (total === 0) return;
    const isForkStart = this.totalInputTokens === 0 && (this.meta?.forked_from_id ?? this.meta?.history_base);
    const inputTokens = isForkStart
      ? asCount(asObject(info.last_token_usage).input_tokens)
      : Math.max(0, total - this.totalInputTokens);
    if (!this.isCopy && !this.isHistoryOnly) this.builder.statePart({ inputTokens });
    this.totalInputTokens = total;
  }

  private noteSpawn(agentId: unknown, callId: unknown, source: Source): void {
    if (typeof agentId !== 'string' || this.isCopy || this.isHistoryOnly || this.spawned.has(agentId)) return;
    const toolCallId = asString(callId);
    this.spawned.set(agentId, toolCallId);
    const parentId = this.conversation.thread.id;
    this.builder.addLaunch(source, {
      threadId: `agent-${agentId}`,
      parentId,
      toolCallId,
      title: `Sub-agent ${agentId}`,
    });
  }

  private rollBack(turnCount: number, source: Source): void {
    let kept = this.conversation.history;
    let turnStart: Source | undefined;
    // One message can be several blocks, and they share their source.
    for (let link = kept, left = turnCount; link; link = link.previous) {
      const { kind, source: from } = link.block;
      if (kind === 'prompt' && from !== turnStart && left-- > 0) turnStart = from;
      else if (left <= 0 && from !== turnStart) break;
      if (from === turnStart) kept = link.previous;
    }
    this.replies.noteInput(false);
    this.conversation.rewindTo(kept, source);
  }

  private compact(payload: JsonObject, source: Source): void {
    const { conversation } = this;
    const items = asObjects(payload.replacement_history);
    const drafts = items.flatMap((item) => (isPreamble(item) ? [] : itemDrafts(item, conversation)));
    // Early versions record only the summary, and keep the person's messages ahead of it.
    const prompts =
      items.length > 0 ? [] : blocksOf(conversation.history).filter(({ kind }) => kind === 'prompt');
    if (items.length === 0) drafts.push(summaryDraft(asString(payload.message)));
    this.replies.noteInput(false);
    conversation.compact([...prompts, ...conversation.blocksFrom(drafts, source)], source);
  }
}

function isPreamble(item: JsonObject): boolean {
  const kinds = asObject(item.internal_chat_message_metadata_passthrough).content_item_kinds;
  return item.type === 'additional_tools' || asStrings(kinds)[0] === 'model.base_instructions';
}
