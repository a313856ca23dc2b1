import type { Block, Source } from '../../model/block';
import { blocksOf } from '../../model/chain';
import type { TraceBuilder } from '../reader/builder';
import { Conversation } from '../reader/conversation';
import type { Format, TraceRecord } from '../reader/format';
import {
  asAmount,
  asArray,
  asCount,
  asObject,
  asObjects,
  asString,
  asText,
  asTimeMs,
  type JsonObject,
} from '../../basics/json';
import { itemsAt, itemsOrSelf } from '../reader/parts';
import { asToolOutput, MessageList } from '../logs/message-list';
import { usageOf } from '../../messages/usage';
import type { SentDraft } from '../../messages/shape';
import { isEvent, meaningOf, type Meaning } from './openhands-events';

/** OpenHands cuts the middle out of a longer observation, unless `max_message_chars` says otherwise. */
const DEFAULT_MOST_CHARS = 30_000;

class Run {
  private readonly list: MessageList;
  private readonly eventIds = new Map<Block, unknown>();
  private readonly usages: JsonObject[];
  private readonly usageIndexes: Map<unknown, number>;
  private readonly mostChars: number;
  private nextUsage = 0;
  private lastResponse = '';

  /** An evaluation's line also has the model, and the usage of every call in order. */
  constructor(
    private readonly builder: TraceBuilder,
    { metadata, metrics }: JsonObject,
  ) {
    const config = asObject(asObject(metadata).llm_config ?? asObject(metadata).llm);
    this.list = new MessageList(new Conversation(builder));
    this.list.conversation.model = asString(config.model);
    this.mostChars = asCount(config.max_message_chars) || DEFAULT_MOST_CHARS;
    this.usages = asObjects(asObject(metrics).token_usages);
    this.usageIndexes = new Map(this.usages.map(({ response_id }, index) => [response_id, index]));
    this.noteTotals(metrics);
  }

  read({ value, source }: TraceRecord): void {
    const event = asObject(value);
    const meaning = meaningOf(event);
    const { conversation } = this.list;
    const before = conversation.history;
    this.noteTotals(event.llm_metrics);
    if (meaning?.kind === 'condensation') return this.condense(meaning, source);
    if (meaning?.kind === 'reply') this.readReply(meaning, source);
    if (meaning?.kind === 'input') {
      const message = { ...meaning.message, timestamp: event.timestamp };
      this.list.addInput(message, source, (draft) => this.adjusted(draft, meaning));
    }
    if (meaning?.kind === 'system') {
      this.list.addTools(meaning.tools, source);
      this.list.addInput({ role: 'system', content: meaning.content }, source);
    }
    for (let link = conversation.history; link && link !== before; link = link.previous) {
      if (this.eventIds.has(link.block)) break;
      this.eventIds.set(link.block, event.id);
    }
  }

  /** They also cover the calls that no event shows, such as a condenser's. */
  private noteTotals(metrics: unknown): void {
    const { accumulated_cost: cost, accumulated_token_usage: counts } = asObject(metrics);
    const { prompt_tokens: input, completion_tokens: output } = asObject(counts);
    this.builder.stateTotal({
      inputTokens: asCount(input),
      outputTokens: asCount(output),
      costUsd: asAmount(cost),
    });
  }

  private readReply({ response, isWholeResponse }: Meaning & { kind: 'reply' }, source: Source): void {
    // A response with several tool calls gives an event for each. A gateway can repeat an id, but hardly with the size.
    const key = `${response.id} ${response.usage?.inputTokens}`;
    if (response.id && key === this.lastResponse)
      return isWholeResponse ? undefined : this.list.continueReply(response.messages, source);
    this.lastResponse = key;
    const index = response.id ? this.usageIndexes.get(response.id) : this.nextUsage;
    this.nextUsage = (index ?? this.nextUsage) + 1;
    const counts = this.usages[index ?? -1] ?? {};
    const listed = usageOf({
      input: counts.prompt_tokens,
      output: counts.completion_tokens,
      cacheRead: counts.cache_read_tokens,
      cacheWrite: counts.cache_write_tokens,
      reasoning: counts.reasoning_tokens,
    });
    const details = response.usage
      ? response
      : { ...listed, id: response.id || asString(counts.response_id) };
    this.list.addReply(response.messages, source, details);
  }

  private adjusted(draft: SentDraft, { isError, isMemory }: Meaning & { kind: 'input' }): SentDraft {
    if (isMemory) return { ...draft, layer: 'memory', kind: 'text' };
    if (draft.kind !== 'toolResult') return draft;
    const { text } = draft;
    const half = this.mostChars / 2;
    const isCut = text.length > this.mostChars;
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

/** The events of a run, or an evaluation's `output.jsonl` with a run on each line. */
export const openHands: Format = {
  id: 'openhands',
  name: 'OpenHands',
  recognises: (value) => [value, asArray(value)[0], asArray(asObject(value).history)[0]].some(isEvent),
  nearMiss: (value) =>
    'instance_id' in asObject(value) && 'history' in asObject(value)
      ? 'its "history" holds no events'
      : undefined,
  timeInFolder: (value) => asTimeMs(asObject(value).timestamp),
  createReader(builder) {
    let loose: Run | undefined;
    return {
      read(record) {
        const line = asObject(record.value);
        if (!('history' in line)) {
          for (const event of itemsOrSelf(record)) (loose ??= new Run(builder, {})).read(event);
          return;
        }
        // An instance that failed to start has no history, and is no run.
        if (asArray(line.history).length === 0) return;
        if (!builder.offerRun(record.source.byteOffset, asText(line.instance_id))) return;
        builder.trace.title = asString(line.instance_id) || null;
        const run = new Run(builder, line);
        for (const event of itemsAt(record, 'history')) run.read(event);
      },
    };
  },
};
