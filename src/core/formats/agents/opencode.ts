import type { Block, Source } from '../../model/block';
import { blocksOf, rewrite, type Chain } from '../../model/chain';
import { asBilledCount } from '../../messages/billed-counts';
import type { TraceBuilder } from '../reader/builder';
import type { BlockDraft } from '../../messages/block-draft';
import { Conversation } from '../reader/conversation';
import type { Format, Reader, TraceRecord } from '../reader/format';
import { summaryDraft } from '../../messages/injected-text';
import {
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
import { usageOfParts } from '../../messages/frameworks/usage';
import { anthropic } from '../../messages';

const CLEARED = '[Cleared]';

function isMessage(value: unknown): boolean {
  const { info, parts } = asObject(value);
  return Array.isArray(parts) && 'sessionID' in asObject(info);
}

/** What `opencode export` prints, or the list of messages that its server gives. */
export const openCode: Format = {
  id: 'opencode',
  name: 'OpenCode',
  recognises: (value) => isMessage(value) || isMessage(asArray(asObject(value).messages)[0]),
  createReader: (builder) => new OpenCodeReader(builder),
};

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
    conversation.model = asString(message.modelID);
    conversation.workingFolder = asString(asObject(message.path).cwd);
    const timeMs = asTimeMs(asObject(message.time).created);
    this.clearUntil(timeMs ?? 0);
    const before = conversation.history;
    let step: JsonObject[] = [];
    for (const [index, part] of parts.entries()) {
      step.push(part);
      if (part.type !== 'step-finish' && index < parts.length - 1) continue;
      this.readStep(
        step,
        { id: part.id, tokens: part.tokens, timeMs: step[0] === parts[0] ? timeMs : null },
        source,
      );
      step = [];
    }
    if (message.error && asObject(message.error).name !== 'MessageAbortedError')
      conversation.history = before;
    else if (message.summary === true && message.finish) this.compact(parts, before, source);
  }

  private readStep(
    parts: JsonObject[],
    end: { id: unknown; tokens: unknown; timeMs: number | null },
    source: Source,
  ): void {
    const { conversation } = this;
    const { input, output, reasoning, cache } = asObject(end.tokens);
    const { read, write } = asObject(cache);
    const thinkingTokens = asCount(reasoning);
    const usage = usageOfParts({
      input,
      read,
      write,
      output: asBilledCount(output) + asBilledCount(reasoning),
    });
    const drafts = this.draftsOf('assistant', parts.flatMap(replyParts));
    if (!usage && drafts.length === 0) return;
    conversation.reply(drafts, source, { id: asString(end.id), timeMs: end.timeMs, usage, thinkingTokens });
    const tools = parts.filter(({ type }) => type === 'tool');
    conversation.add(this.draftsOf('user', tools.map(resultPart)), source);
    for (const { callID, state } of tools) {
      const timeMs = asTimeMs(asObject(asObject(state).time).compacted);
      if (timeMs) this.clearings.push({ timeMs, toolCallId: asString(callID), source });
    }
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
