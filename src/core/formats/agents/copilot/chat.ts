import type { Source } from '../../../model/block';
import type { TraceBuilder } from '../../reader/builder';
import { Conversation } from '../../reader/conversation';
import type { Format, Reader, TraceRecord } from '../../reader/format';
import {
  asArray,
  asCount,
  asKeyword,
  asObject,
  asString,
  isObject,
  type JsonObject,
} from '../../../basics/json';
import { itemsAt, partAt } from '../../reader/parts';
import { bySession } from '../../reader/sessions';
import { readTurn, type Turn } from './turn';

const CHANGE = { whole: 0, set: 1, append: 2 };

function isSession(value: unknown): boolean {
  if (!isObject(value) || !Array.isArray(value.requests)) return false;
  return (
    'responderUsername' in value || 'creationDate' in value || 'requestId' in asObject(value.requests[0])
  );
}

/** A session of VS Code's chat: an export, a saved session, or the log of changes that newer versions keep. */
const chats: Format = {
  id: 'copilot-chat',
  name: 'Copilot Chat',
  recognises: (value) =>
    isSession(value) || (asObject(value).kind === CHANGE.whole && isSession(asObject(value).v)),
  createReader: (builder) => new ChatReader(builder),
};

/** An export has no id, so each is a session by its first request. */
export const copilotChat = bySession(chats, () => ({
  sessionOf(record) {
    const { sessionId, requests } = record.kind === CHANGE.whole ? asObject(record.v) : record;
    return requests ? asString(sessionId ?? asObject(asArray(requests)[0]).requestId) : '';
  },
  isReply: ({ requests, v, k }) =>
    asArray(requests ?? asObject(v).requests).length > 0 || asArray(k)[0] === 'requests',
}));

/** Any turn can change until the log ends, so the calls are made only then. */
class ChatReader implements Reader {
  private readonly turns = new Map<number, Turn>();
  /** By model id. */
  private readonly windows = new Map<unknown, number>();

  constructor(private readonly builder: TraceBuilder) {}

  read(record: TraceRecord): void {
    const change = asObject(record.value);
    const [name, index, field, ...deeper] = asArray(change.k);
    const key = asKeyword(name);
    if (change.kind === CHANGE.whole) this.readSession(partAt(record, 'v'));
    else if (change.requests) this.readSession(record);
    // One request of a document, whose text is being read back.
    else if ('requestId' in change) this.append([record]);
    else if (key === 'customtitle') this.builder.trace.title = asString(change.v) || null;
    else if (key === 'inputstate')
      this.noteModel(index === 'selectedModel' ? change.v : asObject(change.v).selectedModel);
    else if (key === 'requests' && index === undefined) {
      this.cutTo(change.kind === CHANGE.append ? change.i : 0);
      this.append(itemsAt(record, 'v'));
    } else if (key === 'requests' && typeof index === 'number' && deeper.length === 0)
      this.changeField(index, asString(field), change, record.source);
  }

  finish(): Promise<void> {
    const conversation = new Conversation(this.builder);
    for (const turn of this.turns.values()) {
      conversation.details.windowTokens = this.windows.get(turn.request.modelId);
      readTurn(turn, conversation);
    }
    // A chat holds a sub-agent's answer, and none of its calls.
    for (const { toolName, toolCallId = '', kind, label, source } of this.builder.trace.blocks) {
      if (kind !== 'toolCall' || toolName !== 'runSubagent') continue;
      this.builder.addLaunch(source, {
        threadId: toolCallId,
        parentId: conversation.thread.id,
        toolCallId,
        title: label,
      });
    }
    this.turns.clear();
    return Promise.resolve();
  }

  private readSession(record: TraceRecord): void {
    const { customTitle, inputState } = asObject(record.value);
    this.builder.trace.title = asString(customTitle) || null;
    this.noteModel(asObject(inputState).selectedModel);
    this.cutTo(0);
    this.append(itemsAt(record, 'requests'));
  }

  /** Copilot allows a model less than its provider does, and holds the room for the reply apart. */
  private noteModel(selected: unknown): void {
    const { identifier, metadata } = asObject(selected);
    const tokens = asCount(asObject(metadata).maxInputTokens);
    if (tokens > 0) this.windows.set(identifier, tokens);
  }

  private changeField(
    index: number,
    field: string,
    { kind, v: value, i: keptCount }: JsonObject,
    source: Source,
  ): void {
    const turn = this.turns.get(index) ?? { request: {}, source, resultSource: source };
    const kept = asArray(turn.request[field]).slice(0, typeof keptCount === 'number' ? keptCount : undefined);
    turn.request = { ...turn.request, [field]: kind === CHANGE.append ? kept.concat(asArray(value)) : value };
    if (field === 'result') turn.resultSource = source;
    this.turns.set(index, turn);
  }

  private cutTo(count: unknown): void {
    if (typeof count !== 'number') return;
    for (const index of this.turns.keys()) if (index >= count) this.turns.delete(index);
  }

  private append(requests: TraceRecord[]): void {
    for (const { value, source } of requests)
      this.turns.set(this.turns.size, { request: asObject(value), source, resultSource: source });
  }
}
