import type { ResponseParts } from '../../messages/shape';
import type { Source } from '../../model/block';
import { blocksOf } from '../../model/chain';
import type { Call, Thread, Usage } from '../../model/trace';
import { traitsOf } from '../../providers/models';
import type { TraceBuilder } from '../reader/builder';
import type { Reader, Reread, TraceRecord } from '../reader/format';
import { asObject, asString, isObject } from '../../basics/json';
import { findParts, itemsAt } from '../reader/parts';
import { Exchanges } from '../logs/exchanges';
import { locatorOf } from '../logs/request-lines';
import { frameworkShape } from '../../messages/frameworks/shape';
import { RunNames } from './run-names';
import { mergeReplies, mergeRequests, type Dialect, type ModelCall } from './span';
import { SpanTree, type Noted, type SpanCall } from './span-tree';

const FAILED = 'This call failed, and is not counted.';
const PARTIAL_COUNT =
  'The input tokens of this call are too few for its request, as when a log leaves out the cached part. It is estimated.';
/** Every provider frames a request with more than this. */
const FEWEST_INPUT_TOKENS = 7;

/** Reads the spans of any tracing tool. Exporters write a span when it ends, so children come first. */
export class SpanReader implements Reader {
  private readonly tree = new SpanTree();
  private readonly updates = new Map<string, Noted>();
  private readonly exchanges: Exchanges;
  private readonly usagesById = new Map<string, Usage | null>();
  /** The latest thread within each tool call, and outside any. */
  private readonly threads = new Map<Noted | undefined, Thread>();

  constructor(
    private readonly builder: TraceBuilder,
    private readonly dialect: Dialect,
  ) {
    this.exchanges = new Exchanges(builder);
  }

  read(record: TraceRecord): void {
    const { dialect } = this;
    for (const part of findParts(record, (value) => dialect.isSpan(value))) {
      const span = { ...dialect.spanOf(asObject(part.value)), source: part.source };
      if (span.kind === 'update') this.updates.set(span.id, span);
      else this.tree.add(span);
      if (dialect.childrenKey) for (const child of itemsAt(part, dialect.childrenKey)) this.read(child);
    }
  }

  async finish(reread: Reread): Promise<void> {
    const { spans } = this.tree;
    const calls = this.tree.calls();
    // To read a reply's text back, its update comes alone.
    if (spans.length === 0)
      for (const update of this.updates.values())
        calls.push({ spans: [update], tool: undefined, outerTool: undefined });
    if (calls.length === 0 && spans[0]) this.builder.addNote(spans[0].source, this.dialect.noCallProblem);
    const runs = new RunNames(spans);
    for (const placed of calls) {
      if (this.builder.offerRun(...runs.of(placed.spans[0]))) await this.addCall(placed, reread);
    }
    putMainFirst(this.builder.trace.threads);
  }

  private async addCall({ spans, tool, outerTool }: SpanCall, reread: Reread): Promise<void> {
    const [innermost] = spans;
    const told: (ModelCall & { record: TraceRecord })[] = [];
    const withUpdates = spans.flatMap((span) => [span, this.updates.get(span.id) ?? []].flat());
    for (const { source } of withUpdates) {
      const record = await reread(source);
      if (isObject(record.value)) told.push({ ...this.dialect.callOf(record.value), record });
    }
    const [first] = told;
    if (!first) return;
    const request = mergeRequests(told.map((call) => call.request));
    const reply = mergeReplies(told.map((call) => call.reply));
    if (!reply.usage && withUpdates.some(({ hasFailed }) => hasFailed))
      return this.builder.addNote(innermost.source, FAILED);
    if (this.isRepeat(reply)) return;
    const recordWith = (test: (call: ModelCall) => boolean): TraceRecord => (told.find(test) ?? first).record;
    const record = recordWith((call) => call.request.messages === request.messages);
    const locateMessage = locatorOf(record);
    const locateTool = locatorOf(recordWith((call) => call.request.tools === request.tools));
    const tools = new Set<unknown>(request.tools);
    const added = this.exchanges.add({
      request,
      shape: frameworkShape,
      reply: { ...reply, id: reply.id || innermost.id },
      model: asString(request.model),
      timeMs: innermost.startMs,
      source: record.source,
      locate: (value, index, count) => (tools.has(value) ? locateTool : locateMessage)(value, index, count),
      locateReply: () => recordWith((call) => call.reply.messages === reply.messages).source,
      // Without messages, only its place in the tree tells which conversation a call belongs to.
      thread: request.messages.length === 0 ? this.threads.get(tool) : undefined,
      isFromFramework: true,
    });
    if (!added) return;
    if (leavesOutCache(added.call)) this.setInputAside(added.call, innermost.source);
    const parent = tool && added.thread.calls.length === 1 ? this.threads.get(outerTool) : undefined;
    if (parent) added.thread.parentId = parent.id;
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

/** A run may open with a side call, such as one that plans. The main thread is the longest at the top, or the earlier of two. */
function putMainFirst(threads: Thread[]): void {
  const [first] = threads;
  if (!first || first.calls.length > 1) return;
  const main = threads.reduce((best, next) =>
    next.parentId === null && next.calls.length > best.calls.length ? next : best,
  );
  const swapped = new Map([
    [first.id, main.id],
    [main.id, first.id],
  ]);
  for (const thread of threads) {
    thread.id = swapped.get(thread.id) ?? thread.id;
    thread.parentId &&= swapped.get(thread.parentId) ?? thread.parentId;
  }
  threads.unshift(...threads.splice(threads.indexOf(main), 1));
}

/** Anthropic's `input_tokens` is only the uncached rest, and some integrations record nothing else. */
function leavesOutCache({ usage, model, preamble, history }: Call): boolean {
  const { provider, vocabulary } = traitsOf(model);
  if (!usage?.isCacheUnknown || provider !== 'anthropic') return false;
  const blocks = [...blocksOf(preamble), ...blocksOf(history)].filter(({ isSizeUnknown }) => !isSizeUnknown);
  const visibleTokens = blocks.reduce((sum, { size }) => sum + size[vocabulary], 0);
  return usage.inputTokens < Math.max(FEWEST_INPUT_TOKENS, visibleTokens / 2);
}
