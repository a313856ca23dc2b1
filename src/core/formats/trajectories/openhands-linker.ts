import type { SentDraft } from '../../messages/shape';
import type { ReadUsage } from '../../messages/usage';
import type { Block, Source } from '../../model/block';
import { blocksOf } from '../../model/chain';
import { asToolOutput, inputRow } from '../logs/list-rows';
import { linkMessageList, type MessageList } from '../logs/message-list';
import type { TraceBuilder } from '../reader/builder';
import type { Linker } from '../reader/format';
import type { Meaning } from './openhands-events';

/** OpenHands cuts the middle out of a longer observation, unless `max_message_chars` says otherwise. */
export const DEFAULT_MOST_CHARS = 30_000;

/** An evaluation's line also has the model, and the usage of every call in order. */
export interface Evaluation {
  type: 'evaluation';
  model: string;
  mostChars: number;
  bills: (ReadUsage & { id: string })[];
}

export type Row =
  Evaluation | { type: 'event'; id: unknown; meaning: Meaning; timestamp: unknown; source: Source };

export class OpenHandsLinker implements Linker<Row> {
  private readonly list: MessageList;
  private readonly eventIds = new Map<Block, unknown>();
  private evaluation: Pick<Evaluation, 'mostChars' | 'bills'> = { mostChars: DEFAULT_MOST_CHARS, bills: [] };
  private billIndexes = new Map<string, number>();
  private nextBill = 0;
  private lastResponse = '';

  constructor(builder: TraceBuilder) {
    this.list = linkMessageList(builder);
  }

  link(row: Row): void {
    const { list } = this;
    if (row.type === 'evaluation') {
      this.evaluation = row;
      this.billIndexes = new Map(row.bills.map(({ id }, index) => [id, index]));
      return list.link({ type: 'model', model: row.model });
    }
    const { meaning, source, timestamp } = row;
    const before = list.conversation.history;
    if (meaning.kind === 'condensation') return this.condense(meaning, source);
    if (meaning.kind === 'reply') this.addReply(meaning, source);
    else if (meaning.kind === 'input')
      list.link(
        inputRow({ ...meaning.message, timestamp }, source, (draft) => this.adjusted(draft, meaning)),
      );
    else {
      list.link({ type: 'tools', tools: meaning.tools, source });
      list.link(inputRow({ role: 'system', content: meaning.content }, source));
    }
    for (let link = list.conversation.history; link && link !== before; link = link.previous) {
      if (this.eventIds.has(link.block)) break;
      this.eventIds.set(link.block, row.id);
    }
  }

  private addReply({ response, isWholeResponse }: Meaning & { kind: 'reply' }, source: Source): void {
    const reply = { type: 'reply', messages: response.messages, details: response, source } as const;
    // A response with several tool calls gives an event for each. A gateway can repeat an id, but hardly with the size.
    const key = `${response.id} ${response.usage?.inputTokens}`;
    if (response.id && key === this.lastResponse)
      return isWholeResponse ? undefined : this.list.link({ ...reply, mayContinue: true });
    this.lastResponse = key;
    const index = response.id ? this.billIndexes.get(response.id) : this.nextBill;
    this.nextBill = (index ?? this.nextBill) + 1;
    const listed = this.evaluation.bills[index ?? -1];
    this.list.link(
      response.usage ? reply : { ...reply, details: { ...listed, id: response.id || listed?.id } },
    );
  }

  private adjusted(draft: SentDraft, { isError, isMemory }: Meaning & { kind: 'input' }): SentDraft {
    if (isMemory) return { ...draft, layer: 'memory', kind: 'text' };
    if (draft.kind !== 'toolResult') return draft;
    const { text } = draft;
    const half = this.evaluation.mostChars / 2;
    const isCut = text.length > this.evaluation.mostChars;
    return {
      ...asToolOutput(isError)(draft),
      rendered: isCut ? text.slice(0, half) + text.slice(-half) : undefined,
    };
  }

  /** The summary takes the place of the first event that is forgotten, and of the summary before it. */
  private condense({ forgets, summary }: Meaning & { kind: 'condensation' }, source: Source): void {
    const { conversation } = this.list;
    const all = blocksOf(conversation.history);
    const isGone = (block: Block): boolean => block.layer === 'summary' || forgets(this.eventIds.get(block));
    const added = conversation.blocksFrom(
      summary ? [{ layer: 'summary', kind: 'text', text: summary }] : [],
      source,
    );
    const at = Math.max(0, all.findIndex(isGone));
    conversation.compact(
      [...all.slice(0, at), ...added, ...all.slice(at).filter((block) => !isGone(block))],
      source,
      true,
    );
  }
}
