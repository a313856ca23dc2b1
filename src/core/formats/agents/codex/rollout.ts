import type { Source } from '../../../model/block';
import { blocksOf, extend, type Chain } from '../../../model/chain';
import type { TraceBuilder } from '../../reader/builder';
import type { BlockDraft } from '../../../messages/block-draft';
import type { Conversation } from '../../reader/conversation';
import { summaryDraft } from '../../../messages/injected-text';
import { asObject, asString, asStrings, type JsonObject } from '../../../basics/json';
import { openAiResponses } from '../../../messages';
import { noteSummaryCall } from '../../reader/bills';
import type { Content, Count, Header, Row } from './extract';
import { itemDrafts } from './items';
import { Replies } from './replies';

const TIME_ORDERED_ID = /^[\da-f]{8}-[\da-f]{4}-7/;
const SPAWNED_ID = /^\{"agent_id":"([\w-]+)"/;
/** A fork's copy of its parent is written in one go. A guess at the longest pause within that. */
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
  header: Header | undefined;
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

  link({ content, source, timeMs, ordinal, windowTokens }: Row): void {
    if (this.copiedAtMs !== null) this.followCopy(content, timeMs ?? this.copiedAtMs, this.copiedAtMs);
    if (windowTokens > 0) this.conversation.details.windowTokens = windowTokens;
    this.addContent(content, source, timeMs);
    const { preamble, history } = this.conversation;
    if (ordinal !== undefined) this.snapshots.push({ ordinal, preamble, history });
  }

  private addContent(content: Content, source: Source, timeMs: number | null): void {
    switch (content.type) {
      case 'item':
        return this.addItem(content.item, source, timeMs);
      case 'count':
        return this.addCount(content, source);
      case 'usage':
        return this.isCopy ? undefined : this.replies.addUsage(content, source);
      case 'header':
        return this.addHeader(content, source, timeMs);
      case 'turn':
        return this.changeSetUp(content);
      case 'turnEnd':
        return this.replies.noteInput(false);
      case 'compaction':
        return this.compact(content.items, content.summary, source);
      case 'rollBack':
        return this.rollBack(content.turnCount, source);
      case 'launch':
        return this.noteLaunch(content.agentId, content.toolCallId, source);
      case 'title':
        if (this.conversation.thread === this.builder.trace.threads[0])
          this.builder.trace.title = content.title || null;
        return;
      default:
    }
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
  private followCopy(content: Content, timeMs: number, lastMs: number): void {
    const turnId = content.type === 'turnStart' ? content.turnId : '';
    const isOwnTurn = TIME_ORDERED_ID.test(turnId) && turnId > (this.header?.id ?? '');
    this.copiedAtMs = isOwnTurn || timeMs - lastMs > MOST_COPY_GAP_MS ? null : Math.max(timeMs, lastMs);
  }

  private addHeader(header: Header, source: Source, timeMs: number | null): void {
    if (this.header) return;
    this.header = header;
    if (header.isFork && !header.base) this.copiedAtMs = timeMs;
    const { conversation } = this;
    const { instructions: content, agentName } = header;
    conversation.workingFolder = header.workingFolder;
    conversation.details.clientVersion = header.clientVersion;
    if (content) conversation.setPreamble(this.preambleDrafts({ role: 'system', content }), source);
    if (agentName) conversation.thread.title = agentName;
  }

  private changeSetUp({ model, workingFolder, settings }: Extract<Content, { type: 'turn' }>): void {
    const { conversation } = this;
    conversation.model = model || conversation.model;
    conversation.workingFolder = workingFolder || conversation.workingFolder;
    const all = Object.entries({ ...conversation.details.settings, ...settings });
    conversation.details.settings = Object.fromEntries(
      all.flatMap(([name, value]) =>
        typeof value === 'string' && value !== 'default' ? [[name, value]] : [],
      ),
    );
  }

  private addItem(item: JsonObject, source: Source, timeMs: number | null): void {
    const { conversation } = this;
    if (conversation.history === null && isPreamble(item)) return this.extendPreamble(item, source);
    const drafts = itemDrafts(item, conversation);
    const role = openAiResponses.roleOf(item);
    if (role === 'assistant' && !this.isCopy) return this.replies.addItem(drafts, source);
    if (drafts.length === 0) return;
    this.replies.noteInput(role === 'tool');
    conversation.add(drafts, source, timeMs);
    const agentId = SPAWNED_ID.exec(asString(item.output))?.[1];
    if (agentId) this.noteLaunch(agentId, asString(item.call_id), source);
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

  /** Each step of the running total is stated, so that a call whose own count is missing shows. A fork's total starts at its parent's. */
  private addCount(count: Count, source: Source): void {
    this.replies.addCount(count, source, this.isCopy);
    const total = count.totalInputTokens;
    if (total === 0) return;
    const isForkStart = this.totalInputTokens === 0 && this.header?.isFork;
    const inputTokens = isForkStart
      ? (count.bill.usage?.inputTokens ?? 0)
      : Math.max(0, total - this.totalInputTokens);
    if (!this.isCopy && !this.isHistoryOnly) this.builder.statePart({ inputTokens });
    this.totalInputTokens = total;
  }

  private noteLaunch(agentId: string, toolCallId: string, source: Source): void {
    if (this.isCopy || this.isHistoryOnly || this.spawned.has(agentId)) return;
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

  private compact(items: JsonObject[], summary: string, source: Source): void {
    const { conversation } = this;
    const drafts = items.flatMap((item) => (isPreamble(item) ? [] : itemDrafts(item, conversation)));
    // Early versions record only the summary, and keep the person's messages ahead of it.
    const prompts =
      items.length > 0 ? [] : blocksOf(conversation.history).filter(({ kind }) => kind === 'prompt');
    if (items.length === 0) drafts.push(summaryDraft(summary));
    // A summary that Codex asks for itself has its text and its count on record. One from the server has no text.
    const isFromServer = !summary && drafts.some(({ layer }) => layer === 'summary');
    const hasOwnCall = conversation.thread.calls.at(-1)?.reply.length === 0;
    if (isFromServer && !hasOwnCall) noteSummaryCall(conversation.thread);
    this.replies.noteInput(false);
    conversation.compact([...prompts, ...conversation.blocksFrom(drafts, source)], source);
  }
}

function isPreamble(item: JsonObject): boolean {
  const kinds = asObject(item.internal_chat_message_metadata_passthrough).content_item_kinds;
  return item.type === 'additional_tools' || asStrings(kinds)[0] === 'model.base_instructions';
}
