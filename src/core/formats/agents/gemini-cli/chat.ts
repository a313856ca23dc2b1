import type { Block, Source } from '../../../model/block';
import { blocksOf, extend } from '../../../model/chain';
import { sameInAll } from '../../../model/tokens';
import type { Call } from '../../../model/trace';
import type { BlockDraft } from '../../../messages/block-draft';
import type { Conversation } from '../../reader/conversation';
import { keepingEqual } from '../../reader/equal-blocks';
import type { JsonObject } from '../../../basics/json';
import { thinkingDraft } from '../../../messages/drafts';
import { noteSummaryCall } from '../../reader/bills';
import { callIdOf, draftsOf, type WrittenMessage } from './parts';

/** A message as it now stands. */
interface ChatMessage {
  role: 'user' | 'model';
  /** With the results that were first seen in it. */
  blocks: Block[];
  call?: Call;
}

const isResult = ({ layer, toolCallId }: Block): boolean => toolCallId !== undefined && layer !== 'assistant';

/** Replays the messages of one chat. A message is written again as it grows, and can be edited or removed later. */
export class Chat {
  /** Messages from before this time were imported, and billed in another session. */
  importedBeforeMs = 0;
  private readonly known = new Map<string, ChatMessage>();
  private shown: ChatMessage[] = [];
  /** Who holds each result of the window. A result is recorded with its call, and again as a message. */
  private holders = new Map<string, ChatMessage>();
  private hasNewSummary = false;

  constructor(readonly conversation: Conversation) {}

  write(message: WrittenMessage, source: Source): void {
    const { id, role } = message;
    const entry = this.known.get(id);
    if (entry && entry !== this.shown.at(-1)) return this.edit(() => this.update(entry, message, source));
    if (entry) return this.grow(entry, message, source);
    if (!role) return;
    const added: ChatMessage = { role, blocks: [] };
    if (id) this.known.set(id, added);
    this.shown.push(added);
    this.grow(added, message, source);
  }

  patch(updates: WrittenMessage[], removedIds: string[], source: Source): void {
    const removed = new Set(removedIds.map((id) => this.known.get(id)));
    this.edit(() => {
      this.shown = this.shown.filter((entry) => !removed.has(entry));
      for (const update of updates) this.update(this.known.get(update.id), update, source);
    });
    if (removed.size > 0) this.noteRemoval(source);
  }

  replaceAll(messages: WrittenMessage[], source: Source): void {
    const before = this.shown;
    const inWindow = new Set(blocksOf(this.conversation.history));
    this.edit(() => (this.shown = []));
    for (const message of messages) {
      const entry = this.known.get(message.id);
      if (!entry) this.write(message, source);
      else if (this.shown.at(-1) !== entry) this.restore(entry, message, source, inWindow);
    }
    const kept = new Set(this.shown);
    this.edit(() => (this.shown = [...kept]));
    if (before.some((entry) => !kept.has(entry))) this.noteRemoval(source);
  }

  /** Drops the message and all after it. */
  rewindTo(id: string, source: Source): void {
    const index = this.shown.indexOf(this.known.get(id) as ChatMessage);
    this.edit(() => (this.shown.length = Math.max(0, index)));
    this.conversation.note('rewind', source);
  }

  /** Compression has no record of its own: a summary appears, and older messages go. */
  private noteRemoval(source: Source): void {
    if (!this.hasNewSummary) return;
    this.conversation.noteCompaction(source);
    noteSummaryCall(this.conversation.thread);
    this.hasNewSummary = false;
  }

  private edit(change: () => void): void {
    const inWindow = new Set(blocksOf(this.conversation.history));
    change();
    for (const entry of this.shown) dropForgotten(entry, inWindow);
    this.conversation.history = extend(
      null,
      this.shown.flatMap(({ blocks }) => blocks),
    );
    this.holders = new Map();
    for (const entry of this.shown) this.noteResults(entry);
  }

  private restore(entry: ChatMessage, message: WrittenMessage, source: Source, inWindow: Set<Block>): void {
    dropForgotten(entry, inWindow);
    this.noteResults(entry);
    this.update(entry, message, source);
    this.shown.push(entry);
    this.conversation.append(entry.blocks);
  }

  private noteResults(entry: ChatMessage): void {
    for (const block of entry.blocks) if (isResult(block)) this.holders.set(block.toolCallId ?? '', entry);
  }

  /** Adds what a message holds beyond its last writing. */
  private grow(entry: ChatMessage, message: WrittenMessage, source: Source): void {
    const { conversation } = this;
    const { content } = message;
    const made = new Set(entry.blocks.map(({ toolCallId }) => toolCallId));
    const own = entry.blocks.length > 0 ? [] : content;
    if (entry.role === 'model') {
      const parts = uniqueCalls([...own, ...message.calls]).filter((part) => !made.has(callIdOf(part)));
      this.answer(entry, message, parts, source);
    }
    const given = uniqueCalls(entry.role === 'user' ? own : message.results);
    const parts = given.filter((part) => !this.holders.has(callIdOf(part)));
    if (parts.length === 0) return;
    const blocks = conversation.add(
      draftsOf('user', parts, conversation),
      source,
      message.finishedMs ?? message.timeMs,
    );
    entry.blocks = [...entry.blocks, ...blocks];
    this.hasNewSummary ||= blocks.some(({ layer }) => layer === 'summary');
    this.noteResults(entry);
  }

  private answer(entry: ChatMessage, message: WrittenMessage, parts: JsonObject[], source: Source): void {
    const { conversation } = this;
    const { bill } = message;
    conversation.model = message.model || conversation.model;
    const drafts = draftsOf('model', parts, conversation);
    const isImported = (message.timeMs ?? Infinity) < this.importedBeforeMs;
    if (bill && !isImported) entry.call ??= conversation.reply([], source, { id: message.id });
    const hasThinking = entry.blocks.some(({ kind }) => kind === 'thinking');
    if (!hasThinking && parts.some((part) => part.functionCall))
      drafts.unshift(...signatureDrafts(bill?.thinkingTokens ?? 0));
    const blocks = conversation.blocksFrom(drafts, source);
    conversation.append(blocks);
    entry.blocks = [...entry.blocks, ...blocks];
    if (!entry.call) return;
    const { builder } = conversation;
    if (blocks.length > 0) builder.amend(entry.call, { reply: [...entry.call.reply, ...blocks] });
    if (bill?.usage) builder.amend(entry.call, { usage: bill.usage, charges: bill.charges });
  }

  /** Takes a later wording of a message, such as new session context or a result that was cut short. */
  private update(entry: ChatMessage | undefined, message: WrittenMessage, source: Source): void {
    const { conversation } = this;
    const { content } = message;
    const blocksOfParts = (role: ChatMessage['role'], parts: JsonObject[]): Block[] =>
      conversation.blocksFrom(draftsOf(role, parts, conversation), source);
    for (const part of uniqueCalls([
      ...content.filter((each) => each.functionResponse),
      ...message.results,
    ])) {
      const id = callIdOf(part);
      const blocks = blocksOfParts('user', [part]);
      replaceIn(this.holders.get(id), (block) => isResult(block) && block.toolCallId === id, blocks);
    }
    const rest = content.filter((part) => !part.functionResponse && !part.functionCall);
    const isText = ({ toolCallId, kind }: Block): boolean => toolCallId === undefined && kind !== 'thinking';
    const texts = rest.length > 0 ? blocksOfParts(entry?.role ?? 'user', rest) : [];
    if (texts.length > 0) replaceIn(entry, isText, texts);
  }
}

/** Reasoning is sent again only through the signature of a tool call. */
function signatureDrafts(tokens: number): BlockDraft[] {
  return tokens > 0 ? [{ ...thinkingDraft('', ''), size: sameInAll(tokens), isSizeUnknown: false }] : [];
}

function dropForgotten(entry: ChatMessage, inWindow: Set<Block>): void {
  entry.blocks = entry.blocks.filter((block) => block.kind !== 'thinking' || inWindow.has(block));
}

function replaceIn(entry: ChatMessage | undefined, isOld: (block: Block) => boolean, blocks: Block[]): void {
  const index = entry?.blocks.findIndex(isOld) ?? -1;
  if (!entry || index < 0) return;
  const others = entry.blocks.filter((block) => !isOld(block));
  entry.blocks = others.toSpliced(index, 0, ...keepingEqual(entry.blocks.filter(isOld), blocks));
}

function uniqueCalls(parts: JsonObject[]): JsonObject[] {
  const seen = new Set<string>();
  return parts.filter((part) => !callIdOf(part) || seen.size < seen.add(callIdOf(part)).size);
}
