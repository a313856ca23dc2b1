import type { TraceBuilder } from '../builder';
import { Conversation } from '../conversation';
import type { Format, Reader, TraceRecord } from '../format';
import { asArray, asObject, asString, isObject } from '../json';
import { itemsAt } from '../parts';
import { readTurn, type Turn } from './turn';

const CHANGE = { whole: 0, set: 1, append: 2 };

function isSession(value: unknown): boolean {
  if (!isObject(value) || !Array.isArray(value.requests)) return false;
  return (
    'responderUsername' in value || 'creationDate' in value || 'requestId' in asObject(value.requests[0])
  );
}

/** A session of VS Code's chat: an export, a saved session, or the log of changes that newer versions keep. */
export const copilotChat: Format = {
  id: 'copilot-chat',
  name: 'Copilot Chat',
  recognises: (value) =>
    isSession(value) || (asObject(value).kind === CHANGE.whole && isSession(asObject(value).v)),
  createReader: (builder) => new ChatReader(builder),
};

/** Any turn can change until the log ends, so the calls are made only then. */
class ChatReader implements Reader {
  private readonly turns = new Map<number, Turn>();

  constructor(private readonly builder: TraceBuilder) {}

  read(record: TraceRecord): void {
    const { source } = record;
    const { kind, k: path, v: value, i: keptCount, requests } = asObject(record.value);
    const [key, index, field, ...deeper] = asArray(path);
    if (kind === CHANGE.whole) this.readSession(record, 'v');
    else if (requests) this.readSession(record);
    // One request of a document, whose text is being read back.
    else if (kind === undefined && 'requestId' in asObject(record.value)) this.append([record]);
    else if (key === 'customTitle') this.builder.trace.title = asString(value) || null;
    else if (key === 'requests' && index === undefined) {
      this.cutTo(kind === CHANGE.append ? keptCount : 0);
      this.append(itemsAt(record, 'v'));
    } else if (
      key === 'requests' &&
      typeof index === 'number' &&
      typeof field === 'string' &&
      deeper.length === 0
    ) {
      const turn = this.turns.get(index) ?? { request: {}, source, resultSource: source };
      const kept = asArray(turn.request[field]).slice(
        0,
        typeof keptCount === 'number' ? keptCount : undefined,
      );
      turn.request = {
        ...turn.request,
        [field]: kind === CHANGE.append ? kept.concat(asArray(value)) : value,
      };
      if (field === 'result') turn.resultSource = source;
      this.turns.set(index, turn);
    }
  }

  finish(): Promise<void> {
    const conversation = new Conversation(this.builder);
    for (const turn of this.turns.values()) readTurn(turn, conversation);
    this.turns.clear();
    return Promise.resolve();
  }

  private readSession(record: TraceRecord, ...path: string[]): void {
    const session = asObject(path.length > 0 ? asObject(record.value).v : record.value);
    this.builder.trace.title = asString(session.customTitle) || null;
    this.cutTo(0);
    this.append(itemsAt(record, ...path, 'requests'));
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
