import type { Block } from '../../model/block';
import { rewrite, type Chain } from '../../model/chain';
import type { Call, CallEvent, Thread } from '../../model/trace';
import { dropsEarlierThinking } from '../../providers/thinking';
import type { TraceBuilder } from '../reader/builder';
import { applyBill } from '../reader/bills';
import type { RequestParts } from '../../messages/shape';
import { BlockPool, type SentBlock } from './block-pool';
import { Conversations } from './conversations';
import { bodiesOf, type Bodies, type Exchange } from './exchange-bodies';
import { opensTurn, shownHistory, type Message, type Shown } from './history';
import { MainThread } from './main-thread';
import { applyAskedLifetime } from './asked-lifetime';
import { RequestBlocks } from './request-blocks';
import { cacheControlOf } from './settings';

/** The blocks of a request and of its reply. */
interface ExchangeBlocks {
  preamble: SentBlock[];
  messages: Message[];
  reply: Message[];
}

/** A call, with what is needed to continue it. */
interface Added extends Omit<Shown, 'blocks'> {
  call: Call;
  thread: Thread;
  /** Thinking blocks in the history and the reply. */
  thinkingBlocks: number;
  hasWholeHistory: boolean;
  /** What the server holds for the next request, beside the history. */
  held: Pick<RequestParts, 'tools' | 'system'> | undefined;
}

/** Turns recorded requests and responses into calls. Every log of whole requests is read through it. */
export class Exchanges {
  private readonly pool: BlockPool;
  private readonly main: MainThread;
  private readonly conversations = new Conversations<Thread>();
  private readonly toolCalls = new Map<string, Block>();
  private readonly byResponseId = new Map<string, Added>();
  private readonly latest = new Map<Thread, Added>();

  constructor(private readonly builder: TraceBuilder) {
    this.pool = new BlockPool(builder);
    this.main = new MainThread(builder.trace.threads);
  }

  /** Undefined, with nothing added, where the request is in no known shape. */
  add(exchange: Exchange): { call: Call; thread: Thread } | undefined {
    const own = bodiesOf(exchange);
    if (!own) return undefined;
    const previous = this.byResponseId.get(own.request.previousId ?? '');
    const bodies = { ...own, request: withHeldPreamble(own.request, previous?.held) };
    const { request, response, model, settings } = bodies;
    const sent = this.sentOf(exchange, bodies, previous !== undefined);
    const { preamble, messages, reply } = sent;

    const dropsThinking = dropsEarlierThinking(model, settings);
    const shown = shownHistory(messages, preamble, dropsThinking);
    const stored = this.storedHistory(
      shown.summary ? undefined : previous,
      dropsThinking && messages.some(opensTurn),
    );
    const hasWholeHistory = previous?.hasWholeHistory ?? request.previousId === undefined;
    const history = this.pool.extend(stored.history, shown.blocks);
    const call = this.callOf(exchange, bodies, sent, { history, hasWholeHistory });
    applyBill(this.builder, call, response);
    applyAskedLifetime(this.builder, call);
    if (exchange.isFromFramework) allowForGaps(this.builder, call, request, [...shown.blocks, ...call.reply]);

    const thread =
      exchange.thread ?? previous?.thread ?? this.threadOf(messages, reply, request.previousId !== undefined);
    const added: Added = {
      call,
      thread,
      lastDropped: shown.lastDropped ?? stored.lastDropped,
      summary: shown.summary,
      thinkingBlocks: stored.thinkingBlocks + [...shown.blocks, ...call.reply].filter(isThinking).length,
      hasWholeHistory,
      held: request.isPreambleHeld ? { tools: request.tools, system: request.system } : undefined,
    };
    this.builder.amend(call, { events: eventsOf(added, this.latest.get(thread), previous, messages) });
    this.latest.set(thread, added);
    if (response.id) this.byResponseId.set(response.id, added);
    this.builder.addCall(thread, call);
    if (exchange.parent && thread.calls.length === 1) thread.parentId = exchange.parent.id;
    this.main.noteCall(thread);
    return { call, thread };
  }

  private sentOf(
    { source, locate = () => source, locateReply }: Exchange,
    bodies: Bodies,
    isContinuation: boolean,
  ): ExchangeBlocks {
    const { shape, request, replyShape, response, model } = bodies;
    const { pool, toolCalls } = this;
    const blocks = new RequestBlocks({ pool, toolCalls, locate, model, isContinuation });
    return {
      preamble: blocks.preamble(shape, request),
      messages: blocks.messages(shape, request.messages),
      reply: blocks.messages(replyShape, response.messages, locateReply),
    };
  }

  private callOf(
    { source, timeMs = null, windowTokens }: Exchange,
    { request, response, model, settings }: Bodies,
    { preamble, messages, reply }: ExchangeBlocks,
    { history, hasWholeHistory }: { history: Chain; hasWholeHistory: boolean },
  ): Call {
    const loaded = preamble.flatMap(({ block, isDeferred }) => (isDeferred ? [] : block));
    const replyBlocks = reply.flatMap((message) => message.blocks.map(({ block }) => block));
    const asked = [...preamble, ...messages.flatMap((message) => message.blocks)];
    return {
      id: response.id || `line-${source.line}`,
      source,
      model,
      timeMs,
      preamble: this.pool.extend(null, loaded),
      history,
      isWholeRequest: hasWholeHistory && !request.hasServerContent,
      repeatsRequest: request.previousId === undefined,
      reply: replyBlocks,
      usage: null,
      events: [],
      cacheControl: cacheControlOf(request, asked, model, settings),
      statedMiss: response.statedMiss,
      settings,
      windowTokens,
    };
  }

  /** What the server holds of the call that a request continues. */
  private storedHistory(
    previous: Added | undefined,
    dropsThinking: boolean,
  ): { history: Chain; thinkingBlocks: number; lastDropped?: Block } {
    if (!previous) return { history: null, thinkingBlocks: 0 };
    const { call, thinkingBlocks } = previous;
    const history = this.pool.extend(call.history, call.reply);
    if (!dropsThinking || thinkingBlocks === 0)
      return { history, thinkingBlocks, lastDropped: previous.lastDropped };
    let lastDropped: Block | undefined;
    const drop = (block: Block): Block | null => {
      if (!isThinking(block)) return block;
      lastDropped ??= block;
      return null;
    };
    return { history: rewrite(history, drop, thinkingBlocks), thinkingBlocks: 0, lastDropped };
  }

  private threadOf(messages: Message[], reply: Message[], isFragment: boolean): Thread {
    const said = messages.map(({ key, role }) => ({ key, isReply: role === 'assistant' }));
    const thread = (isFragment ? undefined : this.conversations.find(said)) ?? this.addThread(messages);
    this.conversations.note(
      thread,
      said,
      reply.map(({ key }) => key),
    );
    return thread;
  }

  private addThread(messages: Message[]): Thread {
    const number = this.builder.trace.threads.length + 1;
    const prompt = messages.flatMap(({ blocks }) => blocks).find(({ block }) => block.kind === 'prompt');
    const title = prompt?.block.label ?? `Conversation ${number}`;
    return this.builder.addThread({ id: number === 1 ? 'main' : `thread-${number}`, parentId: null, title });
  }
}

function withHeldPreamble(request: RequestParts, held: Added['held']): RequestParts {
  if (!held) return request;
  const { tools, system } = request;
  return {
    ...request,
    tools: tools.length > 0 ? tools : held.tools,
    system: system.length > 0 ? system : held.system,
  };
}

/** A framework may leave tools and cache markers out of its record, so their absence there proves nothing. */
function allowForGaps(builder: TraceBuilder, call: Call, request: RequestParts, blocks: Block[]): void {
  const usesTools = blocks.some(({ kind }) => kind === 'toolCall' || kind === 'toolResult');
  const hasOnlyNames = request.tools.some((tool) => tool.name && Object.keys(tool).length === 1);
  if (request.messages.length === 0 || hasOnlyNames || (usesTools && request.tools.length === 0))
    builder.amend(call, { isWholeRequest: false });
  if (call.cacheControl?.markers.length === 0 && !call.cacheControl.automatic)
    builder.amend(call, { cacheControl: undefined });
}

function isThinking({ kind }: Block): boolean {
  return kind === 'thinking';
}

function eventsOf(
  added: Added,
  before: Added | undefined,
  previous: Added | undefined,
  messages: Message[],
): CallEvent[] {
  const fresh = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  const happened: [CallEvent['kind'], unknown][] = [
    ['prompt', fresh.some(({ blocks }) => blocks.some(({ block }) => block.kind === 'prompt'))],
    ['tool-loaded', fresh.some(({ blocks }) => blocks.some(({ loadsTools }) => loadsTools?.length))],
    ['compaction', before && added.summary && added.summary !== before.summary],
    ['thinking-dropped', before && added.lastDropped && added.lastDropped !== before.lastDropped],
    ['rewind', previous && previous !== before],
  ];
  const { file, line } = added.call.source;
  return happened.flatMap(([kind, hasHappened]) => (hasHappened ? { kind, place: { file, line } } : []));
}
