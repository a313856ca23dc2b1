import { asString } from '../../basics/json';
import { frameworkShape } from '../../messages/frameworks/shape';
import type { ResponseParts } from '../../messages/shape';
import type { Source } from '../../model/block';
import { blocksOf } from '../../model/chain';
import { sizeIn } from '../../model/tokens';
import type { Call, Thread, Usage } from '../../model/trace';
import { traitsOf } from '../../providers/models';
import type { Exchange } from '../logs/exchange-bodies';
import { Exchanges } from '../logs/exchanges';
import type { TraceBuilder } from '../reader/builder';
import { mergeCalls, type Dialect, type ModelCall, type SpanDetails } from './span';
import type { Noted, SpanCall } from './span-tree';
import type { ToolStep } from './tool-steps';

const FAILED = 'This call failed, and is not counted.';
const PARTIAL_COUNT =
  'The input tokens of this call are too few for its request, as when a log leaves out the cached part. It is estimated.';
/** No request to Claude is billed less: its framing alone is this large. */
const FEWEST_INPUT_TOKENS = 7;
/** A guess, far outside the error of an estimate. */
const LEAST_SHARE_OF_VISIBLE = 0.5;

/** Adds the calls of one run of spans, in the order of their start. */
export class SpanCalls {
  private readonly exchanges: Exchanges;
  private readonly usagesById = new Map<string, Usage | null>();
  /** The latest call within each tool call, and outside any, with the tools that it called. */
  private readonly latest = new Map<Noted | undefined, { thread: Thread; id: string; steps: ToolStep[] }>();

  constructor(
    private readonly builder: TraceBuilder,
    private readonly dialect: Dialect,
  ) {
    this.exchanges = new Exchanges(builder);
  }

  add(
    { spans: [innermost], tool, outerTool }: SpanCall,
    told: SpanDetails[],
    hasFailed: boolean,
    steps: ToolStep[],
  ): void {
    const [first] = told;
    if (!first) return;
    const { request, reply } = mergeCalls(told);
    if (!reply.usage && hasFailed) return this.builder.addNote(innermost.source, FAILED);
    if (this.isRepeat(reply)) return;
    const id = reply.id || innermost.id;
    const exchange = exchangeOf({ request, reply: { ...reply, id } }, told, first);
    const added = this.exchanges.add({
      ...exchange,
      ...(request.messages.length === 0 && this.withoutRequest(exchange, tool, steps)),
      timeMs: innermost.startMs,
      parent: tool && this.latest.get(outerTool)?.thread,
    });
    if (!added) return;
    if (leavesOutCache(added.call)) this.setInputAside(added.call, innermost.source);
    this.latest.set(tool, { thread: added.thread, id, steps });
  }

  /** Makes the blocks of tool spans that come with no call. */
  addLoneSteps(steps: ToolStep[]): void {
    for (const { call, result, source } of steps) {
      const drafts = [call, result].flatMap((message) =>
        frameworkShape.messageDrafts(message, { toolCall: () => undefined }),
      );
      for (const draft of drafts) this.builder.addBlock(draft, source);
    }
  }

  /** Only its place in the tree then tells which conversation a call belongs to, and only the tools' spans what that holds. */
  private withoutRequest(
    { request, reply, source }: Exchange & ModelCall,
    tool: Noted | undefined,
    steps: ToolStep[],
  ): Partial<Exchange> {
    const before = this.latest.get(tool);
    const { noRequestNote, toolUseOf } = this.dialect;
    if (noRequestNote && this.latest.size === 0) this.builder.addNote(source, noRequestNote);
    if (!toolUseOf) return { thread: before?.thread };
    const all = [...(before?.steps ?? []), ...steps];
    const locate = (message: unknown): Source =>
      all.find(({ call, result }) => message === call || message === result)?.source ?? source;
    return {
      request: {
        ...request,
        messages: before?.steps.map(({ result }) => result) ?? [],
        previous_response_id: before?.id,
      },
      reply: { ...reply, messages: steps.map(({ call }) => call) },
      thread: before?.thread,
      locate,
      locateReply: locate,
    };
  }

  /** Two instrumentations can record one call side by side. A gateway can give one id to calls of different sizes. */
  private isRepeat({ id, usage }: ResponseParts): boolean {
    const known = this.usagesById.get(id);
    if (id) this.usagesById.set(id, usage ?? known ?? null);
    if (known === undefined) return false;
    const isOther = known && usage && known.inputTokens !== usage.inputTokens;
    // One of two instrumentations may leave the cache out of the input.
    return !isOther || known.isCacheUnknown !== usage.isCacheUnknown;
  }

  private setInputAside(call: Call, source: Source): void {
    this.builder.amend(call, { outputTokens: call.usage?.outputTokens, usage: null, charges: undefined });
    this.builder.addNote(source, PARTIAL_COUNT);
  }
}

/** The messages, the tools and the reply may each come from another of the call's records. */
function exchangeOf(
  { request, reply }: ModelCall,
  told: SpanDetails[],
  first: SpanDetails,
): Exchange & ModelCall {
  const withMessages = told.find((call) => call.request.messages === request.messages) ?? first;
  const withTools = told.find((call) => call.request.tools === request.tools) ?? first;
  const withReply = told.find((call) => call.reply.messages === reply.messages) ?? first;
  const tools = new Set<unknown>(request.tools);
  return {
    request,
    reply,
    shape: frameworkShape,
    model: asString(request.model),
    source: withMessages.source,
    locate: (value, index, count) =>
      (tools.has(value) ? withTools : withMessages).locate(value, index, count),
    locateReply: () => withReply.replySource,
    isFromFramework: true,
  };
}

/** Anthropic's `input_tokens` is only the uncached rest, and some integrations record nothing else. */
function leavesOutCache({ usage, model, preamble, history }: Call): boolean {
  const { provider, vocabulary } = traitsOf(model);
  if (!usage?.isCacheUnknown || provider !== 'anthropic') return false;
  const blocks = [...blocksOf(preamble), ...blocksOf(history)].filter(({ isSizeUnknown }) => !isSizeUnknown);
  const visibleTokens = sizeIn(vocabulary, blocks);
  return usage.inputTokens < Math.max(FEWEST_INPUT_TOKENS, visibleTokens * LEAST_SHARE_OF_VISIBLE);
}
