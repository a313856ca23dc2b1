import { appended } from '../../../basics/appended';
import type { Source } from '../../../model/block';
import { extend } from '../../../model/chain';
import type { Call, CallEvent, Thread } from '../../../model/trace';
import { plainModelName, traitsOf } from '../../../providers/models';
import { dropsEarlierThinking } from '../../../providers/thinking';
import type { TraceBuilder } from '../../reader/builder';
import { asCount, asObject, type JsonObject } from '../../../basics/json';
import { remember } from '../../../basics/remember';
import { readAnthropicBill, readStatedMiss } from '../../../messages/anthropic-usage';
import {
  eventAt,
  opensTurn,
  sentAfter,
  stepAfter,
  withoutThinking,
  type RequestHistory,
  type Step,
  type Tip,
} from './conversation';
import { cacheControlOf, type LoggedRequest, type RequestRecords } from './request-records';
import { addReplyFraming, replyFraming } from './reply-framing';
import type { ReplyContent } from './rows';
import type { Session } from './session';

/** What a model id that ends in `[1m]` stands for. */
const LARGE_WINDOW_TOKENS = 1_000_000;
/**
 * The part of a reply's output count that is not sent again. Measured: the median over 458 short replies without
 * thinking in 25 public transcripts, of which half lie between 8 and 10. Nearly all of them call a tool.
 */
const OUTPUT_FRAMING_TOKENS = 9;

interface Reply extends Step {
  call: Call;
  requestId: string;
  /** The blocks that tell why an attempt was declined. They stand in other records than the final usage. */
  fallbacks: readonly JsonObject[];
}

const NO_FALLBACKS: readonly JsonObject[] = [];

const noReplies = (): Map<string, Reply> => new Map();

/** Turns `assistant` records into calls. A response has one record for each of its content blocks. */
export class Replies {
  private readonly byThread = new Map<Thread, Map<string, Reply>>();
  private readonly lastCalls = new Map<Thread, Call>();
  /** The model that the session last announced with a `[1m]` tag. */
  private largeWindowModel: string | null = null;
  private resume: CallEvent | undefined;

  constructor(
    private readonly session: Session,
    private readonly requests: RequestRecords,
  ) {}

  /** The agent left or started again, before whichever call comes next. */
  noteResume(source: Source): void {
    this.resume ??= eventAt('resume', source);
  }

  noteModel(modelId: string): void {
    this.largeWindowModel = /\[1m\]$/i.test(modelId) ? plainModelName(modelId) : null;
  }

  link(content: ReplyContent, parent: Tip, source: Source, timeMs: number | null): Tip {
    const byId = remember(this.byThread, parent.step.thread, noReplies);
    const known = byId.get(content.id);
    const isNew = !known || isAnotherResponse(known, content, parent);
    const reply = isNew ? this.begin(content, parent, source, timeMs) : known;
    const { thread, call } = reply;
    addReplyFraming(content.drafts, call.reply, content.model);
    const blocks = this.session.addBlocks(content.drafts, source);
    const { builder } = this.session;
    builder.amend(call, { reply: appended(call.reply, blocks) });
    for (const delegation of content.delegations) this.session.noteDelegation(delegation, thread);
    if (content.fallbacks.length > 0) reply.fallbacks = reply.fallbacks.concat(content.fallbacks);
    readBill(reply, content.response, builder);
    if (isNew) {
      byId.set(content.id, reply);
      this.session.addCall(thread, call);
    }
    return { step: reply, entryCount: reply.entries.length, blocks, timeMs };
  }

  private begin(content: ReplyContent, parent: Tip, source: Source, timeMs: number | null): Reply {
    const { id, requestId, clientVersion } = content;
    const before = stepAfter(parent);
    // An equal string, which is then kept once and looked up by its address.
    const model = before.call?.model === content.model ? before.call.model : content.model;
    const request = this.requests.requestOf(content.requestRef);
    const events = this.eventsOf(before, source);
    let sent = this.withLoadedTools(sentAfter(before), request, source);
    if (sent.thinkingBlocks > 0 && dropsThinking(before, model, request)) {
      sent = withoutThinking(sent);
      events.push(eventAt('thinking-dropped', source));
    }
    const call: Call = {
      id,
      source,
      model,
      // A reply is stamped when it arrives. The record before it is nearer to the request.
      timeMs: request.timeMs ?? parent.timeMs ?? timeMs,
      preamble: null,
      history: sent.history,
      isWholeRequest: false,
      reply: [],
      usage: null,
      charges: undefined,
      events,
      cacheControl: cacheControlOf(request, sent.history),
      statedMiss: undefined,
      windowTokens: this.hasLargeWindow(model) ? LARGE_WINDOW_TOKENS : undefined,
      settings: request.settings,
      clientVersion,
    };
    if (request.shape) this.requests.describe(call, request.shape);
    this.lastCalls.set(before.thread, call);
    return { thread: before.thread, call, sent, entries: [], requestId, fallbacks: NO_FALLBACKS };
  }

  private hasLargeWindow(model: string): boolean {
    return this.largeWindowModel !== null && traitsOf(model).name.startsWith(this.largeWindowModel);
  }

  private eventsOf(before: Step, source: Source): CallEvent[] {
    const events: CallEvent[] = [];
    for (const { event } of before.entries) if (event) events.push(event);
    if (this.resume) events.push(this.resume);
    this.resume = undefined;
    const last = this.lastCalls.get(before.thread);
    const isRewind = last && last !== before.call && !events.some(({ kind }) => kind === 'compaction');
    return isRewind ? [...events, eventAt('rewind', events[0]?.place ?? source)] : events;
  }

  /** A deferred tool's definition joins the history once it is both loaded and recorded. */
  private withLoadedTools(sent: RequestHistory, request: LoggedRequest, source: Source): RequestHistory {
    if (sent.loadedTools.size === 0) return sent;
    let { history, loadedTools } = sent;
    for (const [name, isPlaced] of sent.loadedTools) {
      const definition = isPlaced ? undefined : this.requests.deferredTool(request.shape, name, source);
      if (!definition) continue;
      history = extend(history, [definition]);
      loadedTools = new Map(loadedTools).set(name, true);
    }
    return { ...sent, history, loadedTools };
  }
}

/** Some gateways give every response the same id. The records of one response share their request and its input count. */
function isAnotherResponse({ call, requestId }: Reply, content: ReplyContent, parent: Tip): boolean {
  const isNext = parent.step.call === call;
  if (isNext && parent.entryCount === 0) return false;
  if (requestId && content.requestId) return requestId !== content.requestId;
  if (isNext && parent.step.entries.some(({ event }) => event?.kind === 'prompt')) return true;
  const { usage } = readAnthropicBill(content.response, call.model);
  return usage !== null && call.usage !== null && usage.inputTokens !== call.usage.inputTokens;
}

/** Claude Code leaves out another model's thinking, and older models forget their own at a new turn. */
function dropsThinking(before: Step, model: string, request: LoggedRequest): boolean {
  if (before.call && before.call.model !== model) return true;
  return dropsEarlierThinking(model, request.settings ?? {}) && opensTurn(before);
}

/** Every record of a response repeats its usage, and the output count grows as it streams. */
function readBill({ call, fallbacks }: Reply, message: JsonObject, builder: TraceBuilder): void {
  const { usage, charges } = readAnthropicBill(message, call.model, fallbacks);
  if (usage && usage.outputTokens >= (call.usage?.outputTokens ?? 0)) builder.amend(call, { usage, charges });
  const statedMiss = call.statedMiss ? undefined : readStatedMiss(message);
  if (statedMiss) builder.amend(call, { statedMiss });
  if (!call.usage || !call.reply.some(({ kind }) => kind === 'thinking')) return;
  const thinkingTokens = asCount(asObject(asObject(message.usage).output_tokens_details).thinking_tokens);
  const { vocabulary } = traitsOf(call.model);
  const replyTokens =
    call.usage.outputTokens + replyFraming(call.reply, call.model)[vocabulary] - OUTPUT_FRAMING_TOKENS;
  builder.hiddenThinking.size(call.reply, vocabulary, replyTokens, thinkingTokens);
}
