import type { ResponseParts } from '../../messages/shape';
import type { Source } from '../../model/block';
import { blocksOf } from '../../model/chain';
import type { Call, Thread, Usage } from '../../model/trace';
import { traitsOf } from '../../providers/models';
import type { TraceBuilder } from '../reader/builder';
import type { Linker } from '../reader/format';
import { asString } from '../../basics/json';
import { Exchanges } from '../logs/exchanges';
import { frameworkShape } from '../../messages/frameworks/shape';
import { RunNames } from './run-names';
import { mergeReplies, mergeRequests, type SpanDetails, type SpanRow } from './span';
import { SpanTree, type Noted, type SpanCall } from './span-tree';

const FAILED = 'This call failed, and is not counted.';
const PARTIAL_COUNT =
  'The input tokens of this call are too few for its request, as when a log leaves out the cached part. It is estimated.';
/** No request to Claude is billed less: its framing alone is this large. */
const FEWEST_INPUT_TOKENS = 7;
/** A guess, far outside the error of an estimate. */
const LEAST_SHARE_OF_VISIBLE = 0.5;

type Reread = (source: Source) => Promise<SpanRow[]>;

/** Links the spans of any tracing tool. Exporters write a span when it ends, so children come first. */
export class SpanLinker implements Linker<SpanRow> {
  private readonly tree = new SpanTree();
  private readonly updates = new Map<string, Noted>();
  private readonly exchanges: Exchanges;
  private readonly usagesById = new Map<string, Usage | null>();
  /** The latest thread within each tool call, and outside any. */
  private readonly threads = new Map<Noted | undefined, Thread>();

  constructor(
    private readonly builder: TraceBuilder,
    private readonly noCallProblem: string,
  ) {
    this.exchanges = new Exchanges(builder);
  }

  link({ span }: SpanRow): void {
    if (span.kind === 'update') this.updates.set(span.id, span);
    else this.tree.add(span);
  }

  async finish(reread: Reread): Promise<void> {
    const { spans } = this.tree;
    const calls = this.tree.calls();
    // To read a reply's text back, its update comes alone.
    if (spans.length === 0)
      for (const update of this.updates.values())
        calls.push({ spans: [update], tool: undefined, outerTool: undefined });
    if (calls.length === 0 && spans[0]) this.builder.addNote(spans[0].source, this.noCallProblem);
    const runs = new RunNames(spans);
    for (const placed of calls) {
      if (this.builder.offerRun(...runs.of(placed.spans[0]))) await this.addCall(placed, reread);
    }
  }

  private async addCall({ spans, tool, outerTool }: SpanCall, reread: Reread): Promise<void> {
    const [innermost] = spans;
    const told: SpanDetails[] = [];
    const withUpdates = spans.flatMap((span) => [span, this.updates.get(span.id) ?? []].flat());
    for (const { source } of withUpdates) {
      const [row] = await reread(source);
      if (row) told.push(row.details());
    }
    const [first] = told;
    if (!first) return;
    const request = mergeRequests(told.map((call) => call.request));
    const reply = mergeReplies(told.map((call) => call.reply));
    if (!reply.usage && withUpdates.some(({ hasFailed }) => hasFailed))
      return this.builder.addNote(innermost.source, FAILED);
    if (this.isRepeat(reply)) return;
    const withMessages = told.find((call) => call.request.messages === request.messages) ?? first;
    const withTools = told.find((call) => call.request.tools === request.tools) ?? first;
    const tools = new Set<unknown>(request.tools);
    const added = this.exchanges.add({
      request,
      shape: frameworkShape,
      reply: { ...reply, id: reply.id || innermost.id },
      model: asString(request.model),
      timeMs: innermost.startMs,
      source: withMessages.source,
      locate: (value, index, count) =>
        (tools.has(value) ? withTools : withMessages).locate(value, index, count),
      locateReply: () => (told.find((call) => call.reply.messages === reply.messages) ?? first).source,
      // Without messages, only its place in the tree tells which conversation a call belongs to.
      thread: request.messages.length === 0 ? this.threads.get(tool) : undefined,
      parent: tool && this.threads.get(outerTool),
      isFromFramework: true,
    });
    if (!added) return;
    if (leavesOutCache(added.call)) this.setInputAside(added.call, innermost.source);
    this.threads.set(tool, added.thread);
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
    call.outputTokens = call.usage?.outputTokens;
    call.usage = null;
    call.charges = undefined;
    this.builder.addNote(source, PARTIAL_COUNT);
  }
}

/** Anthropic's `input_tokens` is only the uncached rest, and some integrations record nothing else. */
function leavesOutCache({ usage, model, preamble, history }: Call): boolean {
  const { provider, vocabulary } = traitsOf(model);
  if (!usage?.isCacheUnknown || provider !== 'anthropic') return false;
  const blocks = [...blocksOf(preamble), ...blocksOf(history)].filter(({ isSizeUnknown }) => !isSizeUnknown);
  const visibleTokens = blocks.reduce((sum, { size }) => sum + size[vocabulary], 0);
  return usage.inputTokens < Math.max(FEWEST_INPUT_TOKENS, visibleTokens * LEAST_SHARE_OF_VISIBLE);
}
