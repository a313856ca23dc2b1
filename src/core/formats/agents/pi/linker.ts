import { noteSummaryCall } from '../../reader/bills';
import { asString, type JsonObject } from '../../../basics/json';
import { anthropic } from '../../../messages';
import type { SentDraft } from '../../../messages/shape';
import type { Block, Source } from '../../../model/block';
import { blocksOf, extend, type Chain } from '../../../model/chain';
import type { TraceBuilder } from '../../reader/builder';
import { Conversation } from '../../reader/conversation';
import { linkRow, type ConversationRow } from '../../reader/conversation-rows';
import { keepingEqual } from '../../reader/equal-blocks';
import type { Linker } from '../../reader/format';

/** A line of the file: a node of the session's tree. Version 1 has no ids, and no branches. */
export interface Entry {
  id: unknown;
  parentId: unknown;
  rows: Row[];
  source: Source;
}

interface SystemRow {
  type: 'system';
  isWhole: boolean;
  /** By name. Null removes one. */
  sections: (readonly [string, SentDraft | null])[];
  toolsAdded: JsonObject[];
  toolsRemoved: string[];
  source: Source;
}

export type Row =
  | ConversationRow
  | SystemRow
  | { type: 'summary'; summary: SentDraft; firstKeptId: unknown; lacksBill: boolean; source: Source }
  // New content for an earlier entry. Without any, that leaves the window.
  | { type: 'edit'; targetId: unknown; parts: JsonObject[]; source: Source }
  // Takes the last reply out of the history.
  | { type: 'withdraw' };

/** All that a branch from an entry starts with. */
interface State {
  history: Chain;
  preamble: Chain;
  settings: Record<string, string> | undefined;
  /** Both by name. */
  tools: ReadonlyMap<string, Block>;
  sections: ReadonlyMap<string, Block>;
}

interface SessionNode extends State {
  parent: SessionNode | undefined;
  /** What it put in the window. */
  blocks: Block[];
  /** The entry whose content `blocks` replace. */
  edits?: SessionNode;
}

const START: State = {
  history: null,
  preamble: null,
  settings: undefined,
  tools: new Map(),
  sections: new Map(),
};

export class PiLinker implements Linker<Entry> {
  private readonly conversation: Conversation;
  /** By id, or else by position. */
  private readonly nodes = new Map<unknown, SessionNode>();
  private last: SessionNode | undefined;

  constructor(private readonly builder: TraceBuilder) {
    this.conversation = new Conversation(builder);
  }

  link({ id, parentId, rows, source }: Entry): void {
    const { conversation } = this;
    const parent = parentId === null ? undefined : (this.nodes.get(parentId) ?? this.last);
    const node: SessionNode = { ...(parent ?? START), parent, blocks: [], edits: undefined };
    conversation.preamble = node.preamble;
    if (node.history !== conversation.history) {
      conversation.rewindTo(node.history, source);
      conversation.details.settings = node.settings;
    }
    for (const row of rows) this.follow(row, node);
    node.history = conversation.history;
    node.preamble = conversation.preamble;
    node.settings = conversation.details.settings;
    this.nodes.set(id ?? this.nodes.size, (this.last = node));
  }

  private follow(row: Row, node: SessionNode): void {
    const { conversation } = this;
    const { blocks } = this.builder.trace;
    const blockCount = blocks.length;
    if (row.type === 'system') this.changePreamble(row, node);
    else if (row.type === 'summary') this.compact(row, node);
    else if (row.type === 'edit') this.edit(row, node);
    else if (row.type === 'withdraw') {
      conversation.history = conversation.thread.calls.at(-1)?.history ?? null;
      node.blocks = [];
    } else {
      linkRow(conversation, row);
      node.blocks = blocks.slice(blockCount);
    }
  }

  private changePreamble(row: SystemRow, node: SessionNode): void {
    const { conversation, builder } = this;
    const before = row.isWhole ? START : node;
    const [tools, sections] = [new Map(before.tools), new Map(before.sections)];
    for (const name of row.toolsRemoved) tools.delete(name);
    for (const draft of row.toolsAdded.flatMap((tool) => anthropic.toolDrafts(tool, conversation)))
      tools.set(asString(draft.toolName), builder.addBlock(draft, row.source));
    for (const [name, draft] of row.sections) {
      if (draft) sections.set(name, builder.addBlock(draft, row.source));
      else sections.delete(name);
    }
    Object.assign(node, { tools, sections });
    const blocks = [...tools.values(), ...sections.values()];
    conversation.preamble = extend(null, keepingEqual(blocksOf(conversation.preamble), blocks));
  }

  private edit({ targetId, parts, source }: Row & { type: 'edit' }, node: SessionNode): void {
    const { conversation } = this;
    const target = this.nodes.get(targetId);
    const path = pathFrom(target, node);
    const message = replacementOf(target?.blocks[0], parts);
    const drafts = parts.length > 0 ? anthropic.messageDrafts(message, conversation) : [];
    // The edit's own record does not say whose words these are, so their text could not be read back.
    node.blocks = drafts.map((draft) => this.builder.addBlockWithText(draft, source));
    node.edits = target ?? node;
    const old = new Set((path.findLast(({ edits }) => edits === target) ?? target)?.blocks);
    const later = new Set(editedBlocks(path.slice(1)));
    const blocks = blocksOf(conversation.history);
    // After an edit that removed it, its place is ahead of the entries that followed it.
    const at = blocks.findIndex((block) => old.has(block) || (old.size === 0 && later.has(block)));
    if (at >= 0)
      conversation.replaceHistory(blocks.toSpliced(at, 0, ...node.blocks).filter((block) => !old.has(block)));
  }

  /** The window becomes the summary, and the entries from the first kept one on, each as last edited. */
  private compact(row: Row & { type: 'summary' }, node: SessionNode): void {
    const { summary, firstKeptId, source } = row;
    const { conversation } = this;
    const inWindow = new Set(blocksOf(conversation.history));
    const path = pathFrom(this.nodes.get(firstKeptId), node);
    const kept = editedBlocks(path).filter((block) => block.kind !== 'thinking' || inWindow.has(block));
    conversation.compact([...conversation.blocksFrom([summary], source), ...kept], source);
    if (row.lacksBill) noteSummaryCall(conversation.thread);
  }
}

/** Oldest first, without `end`. Empty where `start` is not on its branch. */
function pathFrom(start: SessionNode | undefined, end: SessionNode): SessionNode[] {
  const path: SessionNode[] = [];
  for (let node = end.parent; node && path.at(-1) !== start; node = node.parent) path.push(node);
  return path.at(-1) === start ? path.reverse() : [];
}

/** What the entries of a path put in the window, each as its last edit on that path left it. */
function editedBlocks(path: SessionNode[]): Block[] {
  const edited = new Map(path.map(({ edits, blocks }) => [edits, blocks]));
  return path.flatMap((node) => (node.edits ? [] : (edited.get(node) ?? node.blocks)));
}

/** An edit keeps the role of what it replaces. */
function replacementOf(old: Block | undefined, content: JsonObject[]): JsonObject {
  if (old?.kind === 'toolResult')
    return {
      role: 'user',
      content: [{ type: 'tool_result', tool_use_id: old.toolCallId, is_error: old.isError, content }],
    };
  return { role: old?.layer === 'thinking' ? 'assistant' : old?.layer, content };
}
