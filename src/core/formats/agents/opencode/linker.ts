import type { SentDraft } from '../../../messages/shape';
import type { Block, Source } from '../../../model/block';
import { blocksOf, rewrite, type Chain } from '../../../model/chain';
import type { TraceBuilder } from '../../reader/builder';
import { Conversation } from '../../reader/conversation';
import { linkRow, type ConversationRow } from '../../reader/conversation-rows';
import type { Linker } from '../../reader/format';

const CLEARED = '[Cleared]';

/** A result that OpenCode cleared at a later time. */
interface Clearing {
  type: 'clearing';
  timeMs: number;
  toolCallId: string;
  source: Source;
}

export type Row =
  | ConversationRow
  | Clearing
  // Opens the messages of a session.
  | { type: 'session'; id: string; parentId: string; title: string }
  // Opens the rows of one message. Only a reply has `sentMs`.
  | { type: 'message'; id: unknown; sentMs: number | null }
  // The next summary keeps the messages from this one on.
  | { type: 'kept-from'; id: unknown }
  | { type: 'summary'; summary: SentDraft; source: Source }
  // The message failed, and is not sent again.
  | { type: 'withdraw' };

export class OpenCodeLinker implements Linker<Row> {
  private conversation: Conversation;
  /** The thread of each session. */
  private readonly threadIds = new Map<string, string>();
  /** The first block id of each message. */
  private readonly startIds = new Map<unknown, number>();
  private keptFromId = Infinity;
  private beforeMessage: Chain = null;
  /** Oldest first. */
  private clearings: Clearing[] = [];

  constructor(private readonly builder: TraceBuilder) {
    this.conversation = new Conversation(builder);
  }

  link(row: Row): void {
    const { conversation } = this;
    if (row.type === 'session') this.open(row);
    else if (row.type === 'message') {
      this.startIds.set(row.id, this.builder.trace.blocks.length);
      if (row.sentMs) this.clearUntil(row.sentMs);
      this.beforeMessage = conversation.history;
    } else if (row.type === 'summary') {
      const tail = blocksOf(this.beforeMessage).filter(({ id }) => id >= this.keptFromId);
      conversation.compact([...conversation.blocksFrom([row.summary], row.source), ...tail], row.source);
    } else if (row.type === 'kept-from') this.keptFromId = this.startIds.get(row.id) ?? Infinity;
    else if (row.type === 'withdraw') conversation.history = this.beforeMessage;
    else if (row.type === 'clearing') this.clearings.push(row);
    else linkRow(conversation, row);
  }

  private open({ id, parentId, title }: Row & { type: 'session' }): void {
    const { builder } = this;
    const parent = this.threadIds.get(parentId);
    if (parent) {
      const spawnedByToolCallId = builder.trace.launches.find(({ threadId }) => threadId === id)?.toolCallId;
      this.conversation = new Conversation(builder, { id, parentId: parent, title, spawnedByToolCallId });
      this.clearings = [];
    } else builder.trace.title = title || null;
    this.threadIds.set(id, this.conversation.thread.id);
  }

  private clearUntil(timeMs: number): void {
    const due = new Map(
      this.clearings.filter((each) => each.timeMs <= timeMs).map((each) => [each.toolCallId, each.source]),
    );
    const [source] = due.values();
    if (!source) return;
    this.clearings = this.clearings.filter(({ toolCallId }) => !due.has(toolCallId));
    const standIn = (block: Block): Block | null => {
      const { toolCallId = '', toolName, kind, label } = block;
      if (!due.has(toolCallId) || block.layer === 'assistant') return block;
      const draft = {
        layer: 'toolResults',
        kind,
        toolCallId,
        toolName,
        label: `Cleared: ${label}`,
        text: CLEARED,
      } as const;
      return kind === 'toolResult' ? this.builder.addBlockWithText(draft, block.source) : null;
    };
    this.conversation.history = rewrite(this.conversation.history, standIn);
    this.conversation.note('microcompaction', source);
  }
}
