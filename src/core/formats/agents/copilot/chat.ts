import type { TraceBuilder } from '../../reader/builder';
import { Conversation } from '../../reader/conversation';
import { defineFormat, type Linker, type TraceRecord } from '../../reader/format';
import type { Rows } from '../../reader/run-facts';
import { asArray, asCount, asKeyword, asNumber, asObject, asString, isObject } from '../../../basics/json';
import { itemsAt, partAt } from '../../reader/parts';
import { bySession } from '../../reader/sessions';
import { linkTurn } from './turn';
import { turnFieldsOf, type TurnFields } from './turn-fields';

const CHANGE = { whole: 0, set: 1, append: 2 };

function isSession(value: unknown): boolean {
  if (!isObject(value) || !Array.isArray(value.requests)) return false;
  return (
    'responderUsername' in value || 'creationDate' in value || 'requestId' in asObject(value.requests[0])
  );
}

/** A session of VS Code's chat: an export, a saved session, or the log of changes that newer versions keep. */
const chats = defineFormat({
  id: 'copilot-chat',
  name: 'Copilot Chat',
  recognises: (value) =>
    isSession(value) || (asObject(value).kind === CHANGE.whole && isSession(asObject(value).v)),
  extract,
  createLinker: (builder) => new ChatLinker(builder),
});

/** An export has no id, so each is a session by its first request. */
export const copilotChat = bySession(chats, () => ({
  sessionOf(record) {
    const { sessionId, requests } = record.kind === CHANGE.whole ? asObject(record.v) : record;
    return requests ? asString(sessionId ?? asObject(asArray(requests)[0]).requestId) : '';
  },
  isReply: ({ requests, v, k }) =>
    asArray(requests ?? asObject(v).requests).length > 0 || asArray(k)[0] === 'requests',
}));

type Row =
  | { type: 'window'; modelId: unknown; tokens: number }
  | { type: 'cut'; keptCount: number }
  | { type: 'turn'; fields: TurnFields }
  // With `keptCount`, the parts of the shown reply follow that many of the earlier ones.
  | { type: 'change'; index: number; fields: TurnFields; keptCount?: number };

function extract(record: TraceRecord): Rows<Row> {
  const change = asObject(record.value);
  const [name, index, field, ...deeper] = asArray(change.k);
  const key = asKeyword(name);
  const keptCount = change.kind !== CHANGE.append ? 0 : (asNumber(change.i) ?? Infinity);
  if (change.kind === CHANGE.whole) return sessionRows(partAt(record, 'v'));
  if (change.requests) return sessionRows(record);
  // One request of a document, whose text is being read back.
  if ('requestId' in change) return [turnRow(record)];
  if (key === 'customtitle') return [{ fact: 'title', title: asString(change.v) }];
  if (key === 'inputstate')
    return [windowRow(index === 'selectedModel' ? change.v : asObject(change.v).selectedModel)];
  if (key !== 'requests' || deeper.length > 0) return [];
  const turn = asNumber(index);
  if (turn === undefined) return [{ type: 'cut', keptCount }, ...itemsAt(record, 'v').map(turnRow)];
  return [
    {
      type: 'change',
      index: turn,
      fields: turnFieldsOf({ [asString(field)]: change.v }, record.source),
      keptCount,
    },
  ];
}

function sessionRows(record: TraceRecord): Rows<Row> {
  const { customTitle, inputState } = asObject(record.value);
  return [
    { fact: 'title', title: asString(customTitle) },
    windowRow(asObject(inputState).selectedModel),
    { type: 'cut', keptCount: 0 },
    ...itemsAt(record, 'requests').map(turnRow),
  ];
}

function turnRow({ value, source }: TraceRecord): Row {
  return { type: 'turn', fields: turnFieldsOf(asObject(value), source) };
}

/** Copilot allows a model less than its provider does, and holds the room for the reply apart. */
function windowRow(selected: unknown): Row {
  const { identifier, metadata } = asObject(selected);
  return { type: 'window', modelId: identifier, tokens: asCount(asObject(metadata).maxInputTokens) };
}

/** Any turn can change until the log ends, so the calls are made only then. */
class ChatLinker implements Linker<Row> {
  private readonly turns = new Map<number, TurnFields>();
  /** By model id. */
  private readonly windows = new Map<unknown, number>();

  constructor(private readonly builder: TraceBuilder) {}

  link(row: Row): void {
    const { turns } = this;
    if (row.type === 'turn') turns.set(turns.size, row.fields);
    else if (row.type === 'change') {
      const turn = turns.get(row.index);
      const { shown } = row.fields;
      const joined = shown && { shown: (turn?.shown ?? []).slice(0, row.keptCount).concat(shown) };
      turns.set(row.index, { ...turn, ...row.fields, ...joined });
    } else if (row.type === 'cut') {
      if (row.keptCount < Infinity)
        for (const index of turns.keys()) if (index >= row.keptCount) turns.delete(index);
    } else if (row.tokens > 0) this.windows.set(row.modelId, row.tokens);
  }

  finish(): void {
    const conversation = new Conversation(this.builder);
    for (const turn of this.turns.values()) {
      conversation.details.windowTokens = this.windows.get(turn.modelId);
      linkTurn(turn, conversation);
    }
    // A chat holds a sub-agent's answer, and none of its calls.
    for (const { tool, toolCallId = '', label, source } of this.builder.trace.blocks) {
      if (tool?.effect === 'delegate')
        this.builder.addLaunch(source, {
          threadId: toolCallId,
          parentId: conversation.thread.id,
          toolCallId,
          title: label,
        });
    }
    this.turns.clear();
  }
}
