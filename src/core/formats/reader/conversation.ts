import { appended } from '../../basics/appended';
import type { Block, Source } from '../../model/block';
import { blocksOf, extend, rewrite, type Chain } from '../../model/chain';
import type { Call, CallEvent, Thread } from '../../model/trace';
import { traitsOf } from '../../providers/models';
import { dropsEarlierThinking } from '../../providers/thinking';
import { MAIN_THREAD, type TraceBuilder } from './builder';
import type { BlockDraft } from '../../messages/block-draft';
import { keepingEqual } from './equal-blocks';
import { applyBill, type Bill } from './bills';
import type { ContentContext } from '../../messages/shape';

type CallDetails = {
  -readonly [
    Name in keyof Pick<Call, 'isWholeRequest' | 'windowTokens' | 'settings' | 'clientVersion'>
  ]: Call[Name];
};

export interface ReplyDetails extends Partial<Bill> {
  /** By default, the thread's id and the call's number. */
  id?: string;
  /** When the request was sent. By default, the time of the input before it. */
  timeMs?: number | null;
}

/**
 * One thread of a trace that records a growing conversation: `add` what the model was given, and
 * `reply` what it answered. Each reply is a call whose window is all that came before it.
 * It is also the context that the shapes ask for.
 */
export class Conversation implements ContentContext {
  model = '';
  workingFolder = '';
  /** Tool definitions and the system prompt. */
  preamble: Chain = null;
  /** Copied to each call. Replace `settings` to change it, since earlier calls share the object. */
  readonly details: CallDetails = {
    isWholeRequest: false,
  };
  readonly thread: Thread;
  private chain: Chain = null;
  private events: CallEvent[] = [];
  private inputTimeMs: number | null = null;
  /** No more than this many thinking blocks are in the history. */
  private mostThinkingBlocks = 0;
  /** The id of the block that opened a turn, until the turn's first call. Earlier blocks have lower ids. */
  private turnStartId: number | null = null;
  private isInToolLoop = false;
  private readonly toolCalls = new Map<string, Block>();
  private readonly isInTrace: boolean;

  /** With `thread` null, its calls are no part of the trace. */
  constructor(
    readonly builder: TraceBuilder,
    thread: Omit<Thread, 'calls'> | null = MAIN_THREAD,
  ) {
    this.isInTrace = thread !== null;
    this.thread = thread ? builder.addThread(thread) : { ...MAIN_THREAD, calls: [] };
  }

  get history(): Chain {
    return this.chain;
  }

  set history(chain: Chain) {
    if (chain !== this.chain) this.mostThinkingBlocks = Infinity;
    this.chain = chain;
  }

  toolCall(id: string): Block | undefined {
    return this.toolCalls.get(id);
  }

  /** Makes blocks without putting them in the window. */
  blocksFrom(drafts: BlockDraft[], source: Source): Block[] {
    return drafts.map((draft) => {
      const block = this.builder.addBlock(draft, source);
      if (block.layer === 'assistant' && block.toolCallId !== undefined)
        this.toolCalls.set(block.toolCallId, block);
      return block;
    });
  }

  setPreamble(drafts: BlockDraft[], source: Source): void {
    this.preamble = extend(null, keepingEqual(blocksOf(this.preamble), this.blocksFrom(drafts, source)));
  }

  /** Prompts, tool results and replies that were no call of this thread. */
  add(drafts: BlockDraft[], source: Source, timeMs: number | null = null): Block[] {
    const blocks = this.blocksFrom(drafts, source);
    if (blocks.some(({ kind }) => kind === 'prompt')) this.note('prompt', source);
    this.inputTimeMs = timeMs;
    this.append(blocks);
    return blocks;
  }

  append(blocks: Block[]): void {
    this.chain = extend(this.chain, blocks);
    for (const { id, kind, layer, toolCallId } of blocks) {
      if (kind === 'thinking') this.mostThinkingBlocks++;
      else if (layer === 'assistant') this.isInToolLoop = toolCallId !== undefined;
      // A message that interrupts a tool loop does not end its turn.
      else if (kind === 'prompt' && !this.isInToolLoop) this.turnStartId = id;
    }
  }

  reply(drafts: BlockDraft[], source: Source, details: ReplyDetails = {}): Call {
    this.dropEarlierThinking(source);
    const { isWholeRequest, windowTokens, settings, clientVersion } = this.details;
    // With a spread, or a field that is added later, V8 would give calls several layouts.
    const call: Call = {
      id: details.id || `${this.thread.id}-${this.thread.calls.length + 1}`,
      source,
      model: this.model,
      timeMs: details.timeMs ?? this.inputTimeMs,
      preamble: this.preamble,
      history: this.chain,
      isWholeRequest,
      reply: [],
      usage: null,
      charges: undefined,
      events: this.events,
      windowTokens,
      settings,
      clientVersion,
    };
    if (this.isInTrace) this.builder.addCall(this.thread, call);
    else this.thread.calls.push(call);
    this.builder.trace.workingFolder ||= this.workingFolder;
    this.events = [];
    this.inputTimeMs = null;
    this.continueReply(call, drafts, source);
    if (details.usage) this.bill(call, { ...details, usage: details.usage });
    return call;
  }

  /** For a reply that spans several records. */
  continueReply(call: Call, drafts: BlockDraft[], source: Source): void {
    const blocks = this.blocksFrom(drafts, source);
    this.builder.amend(call, { reply: appended(call.reply, blocks) });
    this.append(blocks);
  }

  /** Call it once the reply is whole. */
  bill(call: Call, bill: Bill): void {
    applyBill(this.builder, call, bill);
  }

  /** Tells the next call what happened before it. */
  note(kind: CallEvent['kind'], { file, line }: Source, isAutomatic?: boolean): void {
    this.events.push({ kind, place: { file, line }, isAutomatic });
  }

  /** A block that equals one of the history stays that block, so that it is seen to survive. */
  replaceHistory(blocks: Block[]): void {
    this.history = extend(null, keepingEqual(blocksOf(this.chain), blocks));
  }

  compact(blocks: Block[], source: Source, isAutomatic?: boolean): void {
    this.replaceHistory(blocks);
    this.noteCompaction(source, isAutomatic);
  }

  noteCompaction(source: Source, isAutomatic?: boolean): void {
    this.note('compaction', source, isAutomatic);
    this.thread.compactedTo = { tokens: null };
  }

  rewindTo(chain: Chain, source: Source): void {
    this.history = chain;
    this.isInToolLoop = false;
    this.note('rewind', source);
  }

  /** A model cannot read another's reasoning, and some forget their own when the person writes again. */
  private dropEarlierThinking(source: Source): void {
    const { model, turnStartId, chain } = this;
    this.turnStartId = null;
    const isOtherProvider =
      traitsOf(this.thread.calls.at(-1)?.model ?? model).provider !== traitsOf(model).provider;
    const forgets = turnStartId !== null && dropsEarlierThinking(model, this.details.settings ?? {});
    if (this.mostThinkingBlocks === 0 || !(isOtherProvider || forgets)) return;
    const firstKeptId = isOtherProvider ? Infinity : (turnStartId ?? 0);
    let keptCount = 0;
    const change = (block: Block): Block | null => {
      if (block.kind !== 'thinking') return block;
      if (block.id < firstKeptId) return null;
      keptCount++;
      return block;
    };
    this.chain = rewrite(chain, change, this.mostThinkingBlocks);
    this.mostThinkingBlocks = keptCount;
    if (this.chain !== chain) this.note('thinking-dropped', source);
  }
}
