import type { Block, Source } from '../../model/block';
import { blocksOf, type Chain } from '../../model/chain';
import type { TraceBuilder } from '../reader/builder';
import type { BlockDraft } from '../../messages/block-draft';
import { Conversation } from '../reader/conversation';
import type { Format, Reader, TraceRecord } from '../reader/format';
import { summaryDraft } from '../../messages/injected-text';
import {
  asAmount,
  asKeyword,
  asObject,
  asString,
  asTimeMs,
  isObject,
  type JsonObject,
} from '../../basics/json';
import { usageOf } from '../../messages/usage';
import { billedModel, soldBy } from '../../providers/sellers';
import { addSideCall, type Bill } from '../reader/bills';
import { bySession } from '../reader/sessions';
import { anthropic } from '../../messages';
import { partsOf } from '../../messages/drafts';

const sessions: Format = {
  id: 'pi',
  name: 'pi',
  recognises(value) {
    if (!isObject(value)) return false;
    if (value.type === 'session') return 'cwd' in value && 'id' in value && 'timestamp' in value;
    return value.type === 'message' && 'stopReason' in asObject(value.message);
  },
  createReader: (builder) => new PiReader(builder),
};

export const pi = bySession(sessions, () => ({
  sessionOf: ({ type, id }) => (type === 'session' ? asString(id) : ''),
  isReply: ({ message }) => asObject(message).role === 'assistant',
}));

const SIDE_CALL_TITLES = new Map([
  ['compaction', 'Compaction'],
  ['branch_summary', 'Summary of another branch'],
]);

/** A line of the file: a node of the session's tree. */
interface SessionNode {
  parent: SessionNode | undefined;
  blocks: Block[];
  /** The window after it. */
  history: Chain;
  settings: Record<string, string> | undefined;
}

class PiReader implements Reader {
  private readonly conversation: Conversation;
  /** By id, and in version 1, which has none, by position. */
  private readonly entries = new Map<unknown, SessionNode>();
  private last: SessionNode | undefined;

  constructor(private readonly builder: TraceBuilder) {
    this.conversation = new Conversation(builder);
  }

  read({ value, source }: TraceRecord): void {
    const { conversation } = this;
    const record = asObject(value);
    const parent = record.parentId === null ? undefined : (this.entries.get(record.parentId) ?? this.last);
    if ((parent?.history ?? null) !== conversation.history) {
      conversation.rewindTo(parent?.history ?? null, source);
      conversation.details.settings = parent?.settings;
    }
    const blocks = this.follow(record, parent, source);
    this.last = { parent, blocks, history: conversation.history, settings: conversation.details.settings };
    this.entries.set(record.id ?? this.entries.size, this.last);
  }

  private follow(record: JsonObject, parent: SessionNode | undefined, source: Source): Block[] {
    const { conversation } = this;
    const type = asKeyword(record.type);
    const timeMs = asTimeMs(record.timestamp);
    if (typeof record.thinkingLevel === 'string')
      conversation.details.settings = { thinking: record.thinkingLevel };
    if (type === 'session') conversation.workingFolder = asString(record.cwd);
    if (type === 'session_info') this.builder.trace.title = asString(record.name) || null;
    this.readSideCall(type, record, source);
    if (type === 'compaction') this.compact(record, parent, source);
    if (type === 'branch_summary')
      return conversation.add(
        [summaryDraft(asString(record.summary), 'Summary of another branch')],
        source,
        timeMs,
      );
    if (type === 'custom_message') return conversation.add(this.inputDrafts(record), source, timeMs);
    if (type !== 'message') return [];
    const message = asObject(record.message);
    return message.role === 'assistant'
      ? this.reply(message, source)
      : conversation.add(this.inputDrafts(message), source, timeMs);
  }

  /** Summaries, the warming of the cache and tools that ask a model each record a bill of their own. */
  private readSideCall(type: string, record: JsonObject, source: Source): void {
    const message = asObject(record.message);
    const usage = message.role === 'toolResult' ? message.usage : record.usage;
    if (!usage) return;
    const title = SIDE_CALL_TITLES.get(type) ?? `Side call: ${asString(record.kind ?? message.toolName)}`;
    // Only a `usage` entry names its model. pi writes summaries with the session's, and a tool may use any.
    const model = modelOf(record) || (SIDE_CALL_TITLES.has(type) ? this.conversation.model : '');
    addSideCall(this.builder, { title, model, source, timeMs: asTimeMs(record.timestamp) }, billOf(usage));
  }

  private reply(message: JsonObject, source: Source): Block[] {
    const { conversation } = this;
    const bill = billOf(message.usage);
    conversation.model = modelOf(message);
    // What OpenAI shows of its reasoning is only a summary.
    const isSummarised = asString(message.api).includes('responses');
    const drafts = this.draftsOf('assistant', anthropicParts(message.content)).map((draft) =>
      draft.kind === 'thinking' && isSummarised ? { ...draft, isSizeUnknown: true } : draft,
    );
    const hasFailed = message.stopReason === 'error' || message.stopReason === 'aborted';
    if (hasFailed && !bill.usage) return [];
    const call = conversation.reply(drafts, source, {
      id: asString(message.responseId),
      timeMs: asTimeMs(message.timestamp),
      ...bill,
    });
    // pi leaves an unfinished reply out of the next request.
    if (!hasFailed) return call.reply;
    conversation.history = call.history;
    return [];
  }

  private inputDrafts(message: JsonObject): BlockDraft[] {
    const content = anthropicParts(message.content);
    if (message.role === 'user') return this.draftsOf('user', content);
    if (message.role === 'toolResult') {
      const result = {
        type: 'tool_result',
        tool_use_id: message.toolCallId,
        is_error: message.isError,
        content,
      };
      return this.draftsOf('user', [result]);
    }
    if (message.role !== 'bashExecution') return this.draftsOf('system', content);
    const command = asString(message.command);
    const text = `${command}\n${asString(message.output)}`;
    return message.excludeFromContext
      ? []
      : [{ layer: 'toolResults', kind: 'text', label: `! ${command}`, text }];
  }

  private draftsOf(role: string, content: JsonObject[]): BlockDraft[] {
    return anthropic.messageDrafts({ role, content }, this.conversation);
  }

  /** The window becomes the summary, and the entries from the first kept one on. */
  private compact(record: JsonObject, parent: SessionNode | undefined, source: Source): void {
    const { conversation } = this;
    const first = this.entries.get(record.firstKeptEntryId ?? record.firstKeptEntryIndex);
    const inWindow = new Set(blocksOf(conversation.history));
    const path: SessionNode[] = [];
    for (let entry = parent; entry && path.at(-1) !== first; entry = entry.parent) path.push(entry);
    const kept = (path.at(-1) === first ? path.reverse() : [])
      .flatMap(({ blocks }) => blocks)
      .filter((block) => block.kind !== 'thinking' || inWindow.has(block));
    const summary = conversation.blocksFrom([summaryDraft(asString(record.summary))], source);
    conversation.compact([...summary, ...kept], source);
  }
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
