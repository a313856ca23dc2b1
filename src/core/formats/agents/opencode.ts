import type { Block, Source } from '../../model/block';
import { blocksOf, rewrite, type Chain } from '../../model/chain';
import type { TraceBuilder } from '../reader/builder';
import type { BlockDraft } from '../../messages/block-draft';
import { Conversation, type ReplyDetails } from '../reader/conversation';
import type { Format, Reader, TraceRecord } from '../reader/format';
import { summaryDraft } from '../../messages/injected-text';
import {
  asAmount,
  asArray,
  asCount,
  asKeyword,
  asObject,
  asObjects,
  asString,
  asTimeMs,
  type JsonObject,
} from '../../basics/json';
import { itemsAt } from '../reader/parts';
import { usageOf } from '../../messages/usage';
import { traitsOf } from '../../providers/models';
import { soldBy } from '../../providers/sellers';
import type { Bill } from '../reader/bills';
import { bySession } from '../reader/sessions';
import { anthropic } from '../../messages';

const CLEARED = '[Cleared]';

function isMessage(value: unknown): boolean {
  const { info, parts } = asObject(value);
  return Array.isArray(parts) && 'sessionID' in asObject(info);
}

/** What `opencode export` prints, or the list of messages that its server gives. */
const sessions: Format = {
  id: 'opencode',
  name: 'OpenCode',
  recognises: (value) => isMessage(value) || isMessage(asArray(asObject(value).messages)[0]),
  createReader: (builder) => new OpenCodeReader(builder),
};

export const openCode = bySession(sessions, () => ({
  sessionOf: ({ info, messages }) => asString(asObject(info)[messages ? 'id' : 'sessionID']),
  isReply: ({ info, messages }) => messages !== undefined || asObject(info).role === 'assistant',
}));

class OpenCodeReader implements Reader {
  private readonly conversation: Conversation;
  /** The first block id of each message, for a compaction that keeps the messages from one on. */
  private readonly startIds = new Map<unknown, number>();
  private keptFromId = Infinity;
  /** Results that OpenCode cleared later, oldest first. */
  private clearings: { timeMs: number; toolCallId: string; source: Source }[] = [];

  constructor(private readonly builder: TraceBuilder) {
    this.conversation = new Conversation(builder);
  }

  read(record: TraceRecord): void {
    const { info, messages } = asObject(record.value);
    if (messages) this.builder.trace.title = asString(asObject(info).title) || null;
    for (const { value, source } of messages ? itemsAt(record, 'messages') : [record]) {
      const message = asObject(asObject(value).info);
      const parts = asObjects(asObject(value).parts).map((part) => ({ ...part, type: asKeyword(part.type) }));
      this.startIds.set(message.id, this.builder.trace.blocks.length);
      if (message.role === 'assistant') this.readReply(message, parts, source);
      else this.readPrompt(parts, source);
    }
  }

  private readPrompt(parts: JsonObject[], source: Source): void {
    const drafts = parts.flatMap((part) => {
      if (part.type === 'compaction') this.keptFromId = this.startIds.get(part.tail_start_id) ?? Infinity;
      const made = this.draftsOf('user', inputParts(part));
      // OpenCode writes such a part for a file that the prompt mentions.
      return part.synthetic
        ? made.map((draft): BlockDraft => ({ ...draft, layer: 'retrieved', kind: 'text' }))
        : made;
    });
    this.conversation.add(drafts, source);
  }

  /** A message holds one call for each of its steps. */
  private readReply(message: JsonObject, parts: JsonObject[], source: Source): void {
    const { conversation } = this;
    conversation.model = soldBy(asString(message.providerID), asString(message.modelID));
    conversation.workingFolder = asString(asObject(message.path).cwd);
    const timeMs = asTimeMs(asObject(message.time).created);
    this.clearUntil(timeMs ?? 0);
    const before = conversation.history;
    let step: JsonObject[] = [];
    for (const [index, part] of parts.entries()) {
      step.push(part);
      if (part.type !== 'step-finish' && index < parts.length - 1) continue;
      // A message repeats the bill of its last step, which a trimmed export may not have.
      const isFirst = step[0] === parts[0];
      const bill = billOf(part.tokens || !isFirst ? part : message, conversation.model);
      this.readStep(step, { ...bill, id: asString(part.id), timeMs: isFirst ? timeMs : null }, source);
      step = [];
    }
    if (message.error && asObject(message.error).name !== 'MessageAbortedError')
      conversation.history = before;
    else if (message.summary === true && message.finish) this.compact(parts, before, source);
  }

  private readStep(parts: JsonObject[], details: ReplyDetails, source: Source): void {
    const { conversation } = this;
    const drafts = this.draftsOf('assistant', parts.flatMap(replyParts));
    if (!details.usage && drafts.length === 0) return;
    conversation.reply(drafts, source, details);
    const tools = parts.filter(({ type }) => type === 'tool');
    conversation.add(this.draftsOf('user', tools.map(resultPart)), source);
    for (const { tool, callID, state } of tools) {
      if (tool === 'task') this.noteLaunch(asString(callID), asObject(state), source);
      const timeMs = asTimeMs(asObject(asObject(state).time).compacted);
      if (timeMs) this.clearings.push({ timeMs, toolCallId: asString(callID), source });
    }
  }

  /** A sub-agent is a session of its own, which an export leaves out. */
  private noteLaunch(toolCallId: string, { status, input, metadata }: JsonObject, source: Source): void {
    const sessionId = asString(asObject(metadata).sessionId);
    if (!sessionId && status !== 'completed') return;
    const title = asString(asObject(input).description) || 'Sub-agent';
    const parentId = this.conversation.thread.id;
    this.builder.addLaunch(source, { threadId: sessionId || toolCallId, parentId, toolCallId, title });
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

  private compact(parts: JsonObject[], before: Chain, source: Source): void {
    const text = parts.map((part) => (part.type === 'text' ? asString(part.text) : '')).join('');
    const tail = blocksOf(before).filter(({ id }) => id >= this.keptFromId);
    this.conversation.compact(
      [...this.conversation.blocksFrom([summaryDraft(text)], source), ...tail],
      source,
    );
  }

  private draftsOf(role: string, content: JsonObject[]): BlockDraft[] {
    return anthropic.messageDrafts({ role, content }, this.conversation);
  }
}

/** Its output held the reasoning until 2026, and the total tells which. Files from before there was a total have each provider's own count. */
function billOf({ tokens, cost }: JsonObject, model: string): Bill {
  const { input, output, reasoning, total, cache } = asObject(tokens);
  const { read: cacheRead = 0, write: cacheWrite } = asObject(cache);
  const beside = { cache: true, reasoning: total !== undefined || traitsOf(model).provider !== 'openai' };
  const counts = { input, output, reasoning, total, cacheRead, cacheWrite };
  return { ...usageOf(counts, beside), statedUsd: asAmount(cost) };
}

// OpenCode's parts, as Anthropic's.

function inputParts(part: JsonObject): JsonObject[] {
  if (part.type === 'text') return part.ignored ? [] : [part];
  const mime = asString(part.mime);
  // A text file or a folder is sent as a text part beside this one.
  if (part.type !== 'file' || mime === 'text/plain' || mime === 'application/x-directory') return [];
  const data = asString(part.url).startsWith('data:') ? part.url : '';
  return [
    { type: mime.startsWith('image/') ? 'image' : 'document', source: { data, url: data ? '' : part.url } },
  ];
}

function replyParts(part: JsonObject): JsonObject[] {
  if (part.type === 'text') return [part];
  if (part.type === 'reasoning') return [{ type: 'thinking', thinking: part.text }];
  if (part.type !== 'tool') return [];
  return [{ type: 'tool_use', id: part.callID, name: part.tool, input: asObject(part.state).input }];
}

function resultPart({ callID, state }: JsonObject): JsonObject {
  const { status, output, error, attachments, metadata } = asObject(state);
  const content = [
    { type: 'text', text: asString(output ?? error) },
    ...asObjects(attachments).flatMap(inputParts),
  ];
  const isError = status === 'error' || asCount(asObject(metadata).exit) > 0;
  return { type: 'tool_result', tool_use_id: callID, is_error: isError, content };
}
