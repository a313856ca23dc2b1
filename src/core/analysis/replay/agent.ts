import { formatTokens } from '../../wording/quantities';
import { InputError } from '../../basics/input-error';
import type { CallFacts, ThreadFacts } from '../facts';
import { definitionsOf } from '../activity/tool-use';
import { Clearer } from './clearer';
import { ReplayedCache, type Prediction, type ReplayedRequest } from './replayed-cache';
import { ReplayedWindow, type ReplayedPart, type Sizing } from './replayed-window';
import { isDeferred, sizingOf, type Plan } from './sizing';
import { READ_AGAIN_CALLS, READ_AGAIN_TOKENS, READING_REPLY_TOKENS, tokensReadAgain } from './reading-again';

/** One request of a replay, made in place of a real call or beside it. */
export interface Request extends ReplayedRequest {
  call: CallFacts;
  /** The policy added it: a compaction, a second reading, a search for a tool, a brief or a report. */
  isAdded: boolean;
}

/** A guess at the call with which a model looks up a deferred tool. */
const TOOL_SEARCH_TOKENS = 50;

/** One window under a policy: a thread's own, or that of a sub-agent which takes over some of its calls. */
export class Agent {
  readonly window: ReplayedWindow;
  readonly requests: Request[] = [];
  /** Indexes of the calls at which it cleared or compacted. */
  readonly edits: number[] = [];
  private readonly sizing: Sizing;
  private readonly cache: ReplayedCache;
  private readonly clearer: Clearer | undefined;
  private readonly deferredTokens = new Map<string, number>();

  /** `realPredictions` has, by call, what the cache model reads with no policy. */
  constructor(
    thread: ThreadFacts,
    private readonly plan: Plan,
    private readonly realPredictions: Prediction[],
  ) {
    const { clear, deferTools } = plan.policy;
    this.sizing = sizingOf(thread, plan);
    this.window = new ReplayedWindow(this.sizing);
    this.cache = new ReplayedCache(this.window, plan.policy, thread.calls, plan.isCachingOff);
    this.clearer = clear && new Clearer(this.window, clear);
    for (const carried of deferTools ? definitionsOf(thread) : [])
      if (isDeferred(plan, carried)) this.deferredTokens.set(carried.block.toolName ?? '', carried.tokens);
  }

  /** Give every call in order, even one that this agent does not make. Returns the index of the first new piece. */
  follow(call: CallFacts): number {
    const start = this.window.follow(call);
    this.clearer?.note(start);
    return start;
  }

  replaceFrom(start: number, tokens: number, keeps?: (piece: ReplayedPart) => boolean): void {
    this.window.replaceFrom(start, tokens, keeps);
    this.clearer?.note(start);
  }

  /** Makes the real call, after whatever the policy does first. */
  make(call: CallFacts): void {
    const isCleared = this.clearIfDue(call);
    if (this.compactIfDue(call) || isCleared) this.edits.push(call.index);
    if (this.deferredTokens.size > 0) this.loadTools(call);
    this.send(call, Math.round(call.usage.outputTokens * this.sizing.factorAt(call)), false);
  }

  send(call: CallFacts, outputTokens: number, isAdded = true): void {
    const { usage, prediction, lostTokens } = this.cache.send(
      call,
      outputTokens,
      this.realPredictions[call.index],
    );
    this.requests.push({ call, usage, prediction, lostTokens, isAdded });
  }

  /** How much is read again after clearing has not been measured, so only the ends of a range assume any. */
  private clearIfDue(call: CallFacts): boolean {
    const fullTokens = this.window.tokens;
    if (!this.clearer?.clearIfDue()) return false;
    this.readAgain(call, fullTokens, this.plan.readAgainTokens ?? 0);
    return true;
  }

  private readAgain(call: CallFacts, fullTokens: number, wantedTokens: number): void {
    const tokens = tokensReadAgain(fullTokens - this.window.tokens, wantedTokens);
    for (let count = 0; tokens > 0 && count < READ_AGAIN_CALLS; count++) {
      this.send(call, READING_REPLY_TOKENS);
      this.window.append(tokens / READ_AGAIN_CALLS);
    }
  }

  private compactIfDue(call: CallFacts): boolean {
    const { compact } = this.plan.policy;
    if (!compact || this.window.tokens <= compact.triggerTokens) return false;
    const floorTokens = (this.window.pieces[0]?.tokens ?? 0) + compact.summaryTokens;
    if (floorTokens >= compact.triggerTokens) {
      throw new InputError(
        `Compacting at ${formatTokens(compact.triggerTokens)} tokens is impossible: the system prompt, the tools and the summary alone take ${formatTokens(floorTokens, 'estimated')}.`,
      );
    }
    this.send(call, compact.summaryTokens);
    this.replaceFrom(1, compact.summaryTokens);
    // Measured from the trigger, so that what comes back cannot set off the next compaction.
    this.readAgain(call, compact.triggerTokens, this.plan.readAgainTokens ?? READ_AGAIN_TOKENS.usual);
    return true;
  }

  /** A deferred tool costs one more round before its first use, and its definition then joins the history. */
  private loadTools(call: CallFacts): void {
    let tokens = 0;
    for (const { toolName = '' } of call.call.reply) {
      tokens += this.deferredTokens.get(toolName) ?? 0;
      this.deferredTokens.delete(toolName);
    }
    if (tokens === 0) return;
    this.send(call, TOOL_SEARCH_TOKENS);
    this.window.append(TOOL_SEARCH_TOKENS + tokens * this.sizing.factorAt(call));
  }
}
