import type { Policy } from '../../views/replay';
import { remember } from '../../basics/remember';
import { cachedTokens, type BreakCause } from '../../model/cache';
import type { Usage } from '../../model/trace';
import { cacheRulesOf, lifetimeOf, type CacheRules, type Lifetime } from '../../providers/cache-rules';
import { traitsOf } from '../../providers/models';
import { trustedTimeMs } from '../cache/clock';
import { isSameModel } from '../cache/difference';
import { PrefixCache } from '../cache/prefix-cache';
import type { CallFacts, ThreadFacts } from '../facts';
import type { ReplayedPart, ReplayedWindow } from './replayed-window';

// The providers' rules cannot tell what other sessions had cached, or what a provider dropped early. So
// each call is predicted twice, with the policy and without. Where the two agree, the recorded read stands.

/** What the rules alone say is read, and the piece at which that ends. */
export interface Prediction {
  tokens: number;
  /** Before the provider's rounding. */
  endTokens: number;
  serial: number;
}

export interface ReplayedRequest {
  usage: Usage;
  prediction: Prediction;
  /** Read in the real run, and not now. */
  lostTokens: number;
}

/** The model that a replay sends a call to, beside the one that the call was sent to. */
interface Target {
  model: string;
  rules: CacheRules | null;
  realRules: CacheRules | null;
  isOtherModel: boolean;
  isOtherProvider: boolean;
}

/** A guess, well above the few tokens at a request's end that a bill leaves out of the cache. */
const FRAMING_TOKENS = 64;
const MISS: Prediction = { tokens: 0, endTokens: 0, serial: 0 };
/** Changes ahead of the messages, which a stable prefix ends. */
const FRONT_CAUSES: BreakCause[] = ['tools-changed', 'system-changed', 'settings-changed'];

/** Where it does not, a stable prefix is what the thread already has. */
export function changesFront({ calls }: ThreadFacts): boolean {
  return calls.some((call) => call.preamble !== calls[0]?.preamble || brokeAtFront(call));
}

function brokeAtFront({ cacheBreak }: CallFacts): boolean {
  return (
    cacheBreak !== null &&
    [cacheBreak.cause, ...cacheBreak.otherCauses].some((cause) => FRONT_CAUSES.includes(cause))
  );
}

/** The cache of one replayed window. */
export class ReplayedCache {
  private readonly cache = new PrefixCache();
  /** By the real call's model. */
  private readonly targets = new Map<string, Target>();

  constructor(
    private readonly window: ReplayedWindow,
    private readonly policy: Policy,
    private readonly calls: CallFacts[],
    private readonly isCachingOff: boolean,
  ) {}

  /** `real` is the prediction for the same call with no policy. */
  send(call: CallFacts, outputTokens: number, real: Prediction | undefined): ReplayedRequest {
    const { window } = this;
    const inputTokens = Math.max(0, window.tokens);
    const { model } = call.call;
    const target = remember(this.targets, model, () => targetOf(this.policy.model ?? model, model));
    // Where the real run's lifetime is not one of this provider's, its default stands in.
    const lifetime = target.rules
      ? lifetimeOf(target.rules, this.policy.cacheTtl ?? call.lifetime?.ttl ?? null)
      : undefined;
    // Where the real call's use of the cache is unknown, a replay invents none.
    const isKnown = call.cacheBasis !== null || cachedTokens(call.usage) > 0;
    const storedTokens = isKnown ? this.storedTokens(call, target, inputTokens) : 0;
    const prediction = storedTokens === 0 ? MISS : this.predict(call, target, lifetime, storedTokens);
    const recordedTokens = window.offsetOf(call.usage.cacheReadTokens);
    const readTokens = this.readTokens(call, target, prediction.tokens, real ?? prediction);
    const cacheReadTokens = Math.max(0, Math.min(readTokens, storedTokens));
    const cacheWriteTokens = billsWrites(call, target, lifetime) ? storedTokens - cacheReadTokens : 0;
    const longCacheWriteTokens = Math.round(cacheWriteTokens * this.longShare(call, target, lifetime));
    window.editedAtTokens = Infinity;
    return {
      usage: { inputTokens, cacheReadTokens, cacheWriteTokens, longCacheWriteTokens, outputTokens },
      prediction,
      lostTokens: Math.max(0, Math.min(recordedTokens, inputTokens) - cacheReadTokens),
    };
  }

  private readTokens(call: CallFacts, { rules }: Target, predictedTokens: number, real: Prediction): number {
    const { window, policy } = this;
    const { usage } = call;
    const expectedTokens = window.tokensThrough(real.serial);
    const roundingTokens = real.endTokens - real.tokens;
    const shortTokens = real.tokens - usage.cacheReadTokens;
    const recordedTokens =
      real.tokens > 0 && Math.abs(shortTokens) < FRAMING_TOKENS
        ? expectedTokens - roundingTokens - shortTokens
        : window.offsetOf(usage.cacheReadTokens);
    const isFrontChanged = brokeAtFront(call);
    const isCured = isFrontChanged && policy.stablePrefix === true;
    // Where no rule predicts a hit, as for Gemini, the real run's hits are the best guess.
    const isPredictable = (rules?.matching ?? 'unpromised') !== 'unpromised';
    const gainTokens = isPredictable && call.cacheBasis ? predictedTokens - expectedTokens : 0;
    // A difference within the provider's rounding of a read is no gain or loss.
    const stepTokens = rules?.stepTokens ?? 1;
    if (gainTokens <= -stepTokens)
      return isCured ? predictedTokens : Math.min(predictedTokens, recordedTokens);
    const keptTokens = Math.min(recordedTokens, Math.max(window.editedAtTokens, predictedTokens));
    // A longer lifetime cannot bring back what such a change lost, and the prediction may not see the change.
    const isBlocked = isFrontChanged && policy.cacheTtl !== undefined;
    return (gainTokens >= stepTokens && !isBlocked) || isCured
      ? Math.max(predictedTokens, keptTokens)
      : keptTokens;
  }

  /** How far the request asks to be cached: as far as the real one did. */
  private storedTokens(call: CallFacts, target: Target, inputTokens: number): number {
    const { rules, realRules, isOtherModel, isOtherProvider } = target;
    const realTokens = cachedTokens(call.usage);
    const isUnchanged = inputTokens === call.inputTokens && !isOtherModel;
    if (rules && inputTokens < rules.leastTokens && !(isUnchanged && realTokens > 0)) return 0;
    const isOptIn = rules?.isOptIn === true && realRules?.isOptIn === true;
    if (realTokens === 0 && this.turnsCachingOn(call)) return inputTokens;
    if (!isOptIn && (call.usage.cacheWriteTokens === 0 || isOtherProvider)) return inputTokens;
    const tailTokens = call.inputTokens - realTokens;
    if (realTokens === 0) return 0;
    return tailTokens < FRAMING_TOKENS
      ? Math.max(0, inputTokens - tailTokens)
      : Math.min(inputTokens, this.window.offsetOf(realTokens));
  }

  /** With one breakpoint after the front, as agents set, and one where caching ends. */
  private predict(
    call: CallFacts,
    { model, rules }: Target,
    lifetime: Lifetime | undefined,
    storedTokens: number,
  ): Prediction {
    const { pieces } = this.window;
    const isToEnd = this.window.tokens - storedTokens < FRAMING_TOKENS;
    const end = isToEnd
      ? pieces.at(-1)
      : pieces[this.window.indexAt(cachedTokens(call.usage) + FRAMING_TOKENS)];
    if (!end || !pieces[0]) return MISS;
    const ttl = lifetime?.ttl ?? null;
    const breakpoints = [pieces[0], end].map(({ prefix }) => ({ prefix, ttl }));
    const tokens =
      this.cache.send({ model, timeMs: trustedTimeMs(this.calls, call.index), breakpoints })
        ?.cacheReadTokens ?? 0;
    const stepTokens = rules?.stepTokens ?? 1;
    if (tokens === 0) return MISS;
    const endsRead = ({ prefix }: ReplayedPart): boolean =>
      prefix.tokens >= tokens && prefix.tokens < tokens + stepTokens;
    // A read ends at the front or near the end, so this is no search through the whole window.
    const hit = endsRead(pieces[0]) ? pieces[0] : pieces.findLast(endsRead);
    return hit ? { tokens, endTokens: hit.prefix.tokens, serial: hit.serial } : MISS;
  }

  /** Choosing a lifetime does, for a request without markers and for a run that never used the cache. */
  private turnsCachingOn({ call: { cacheControl } }: CallFacts): boolean {
    const isUnmarked = cacheControl?.markers.length === 0 && !cacheControl.automatic;
    return this.policy.cacheTtl !== undefined && (isUnmarked || this.isCachingOff);
  }

  private longShare(
    { usage }: CallFacts,
    { isOtherProvider }: Target,
    lifetime: Lifetime | undefined,
  ): number {
    if (this.policy.cacheTtl === undefined && usage.cacheWriteTokens > 0 && !isOtherProvider)
      return usage.longCacheWriteTokens / usage.cacheWriteTokens;
    return lifetime?.isLong ? 1 : 0;
  }
}

function targetOf(model: string, realModel: string): Target {
  return {
    model,
    rules: cacheRulesOf(model),
    realRules: cacheRulesOf(realModel),
    isOtherModel: !isSameModel(model, realModel),
    isOtherProvider: traitsOf(model).provider !== traitsOf(realModel).provider,
  };
}

function billsWrites(
  call: CallFacts,
  { rules, realRules, isOtherProvider }: Target,
  lifetime: Lifetime | undefined,
): boolean {
  if (isOtherProvider || rules?.matching !== realRules?.matching || lifetime?.ttl !== call.lifetime?.ttl)
    return rules?.matching === 'breakpoints';
  // Some agents log no writes. Adding them on one side alone would show a loss that no policy made.
  return call.usage.cacheWriteTokens > 0 || rules?.isOptIn === true;
}
