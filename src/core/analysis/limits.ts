import { agentOf } from '../agents';
import type { AgentLimits, ModelUse } from '../agents/limits';
import { remember } from '../basics/remember';
import type { LimitSettings } from '../model/limit-settings';
import type { Call, Trace } from '../model/trace';
import type { Catalogue } from '../providers/catalogue';
import { traitsOf } from '../providers/models';
import type { CallFacts, FoldStep, WindowLimits } from './facts';

/** What a thread shows of one model's limits. */
interface Seen {
  peakTokens: number;
  /** The largest window after which two more calls came without a compaction. */
  passedTokens: number;
  /** The largest window after which the agent compacted by itself, or 0. */
  compactedAfterTokens: number;
}

/** A guess: the call before a compaction is this near the point, as one more tool result then crosses it. */
const NEAR_SHARE = 0.9;
/** A guess, well above the time that a summary takes. After a longer pause, Claude Code may compact at any size. */
const IDLE_MS = 15 * 60_000;

/** The limits of one thread: from the agent's table, then its settings, then what the thread shows. */
export class ThreadLimits implements FoldStep {
  private readonly agent: AgentLimits | undefined;
  private readonly settings: LimitSettings;
  private seenByModel = new Map<string, Seen>();
  /** The last two calls. The later one may turn out to have written a summary. */
  private recent: [earlier?: Call, last?: Call] = [];
  /** One call for each model, stated window and agent version. Calls that agree in those have the same limits. */
  private readonly samples = new Map<string, CallFacts>();

  constructor(
    trace: Trace,
    private readonly catalogue: Catalogue,
  ) {
    this.agent = agentOf(trace)?.limits;
    this.settings = trace.limitSettings ?? {};
  }

  add({ call }: CallFacts): void {
    const seen = this.seenOf(call.model);
    seen.peakTokens = Math.max(seen.peakTokens, call.usage?.inputTokens ?? 0);
    const [earlier, last] = this.recent;
    const isUnbroken = last?.model === call.model && call.events.every(({ kind }) => kind === 'prompt');
    this.recent = [isUnbroken ? last : undefined, call];
    const earlierTokens = earlier?.usage?.inputTokens ?? 0;
    if (isUnbroken) seen.passedTokens = Math.max(seen.passedTokens, earlierTokens);
    else if (last?.model === call.model && this.compactedForSize(last, call))
      seen.compactedAfterTokens = Math.max(
        seen.compactedAfterTokens,
        earlierTokens,
        last.usage?.inputTokens ?? 0,
      );
  }

  checkpoint(): () => void {
    const { recent } = this;
    const seenByModel = new Map([...this.seenByModel].map(([model, seen]) => [model, { ...seen }]));
    return () => void Object.assign(this, { recent, seenByModel });
  }

  /** Sets the limits of the new calls, and of all where the new ones show that earlier limits were wrong. */
  applyTo(calls: CallFacts[], firstNew: number): void {
    const isOutdated = (facts: CallFacts): boolean => {
      const { windowTokens, compactsAtTokens } = this.of(facts.call);
      return windowTokens !== facts.windowTokens || compactsAtTokens !== facts.compactsAtTokens;
    };
    const hasChanged = [...this.samples.values()].some(isOutdated);
    if (hasChanged) this.samples.clear();
    let before: CallFacts | undefined;
    for (const facts of hasChanged ? calls : calls.slice(firstNew)) {
      const { call } = facts;
      const alike = before && haveSameLimits(before.call, call) ? before : undefined;
      const own = alike ?? this.of(call);
      if (!alike) this.samples.set(`${call.model} ${call.windowTokens} ${call.clientVersion}`, facts);
      facts.windowTokens = own.windowTokens;
      facts.compactsAtTokens = own.compactsAtTokens;
      before = facts;
    }
  }

  private of({ model, windowTokens: statedTokens, clientVersion }: Call): WindowLimits {
    const { agent, catalogue, settings } = this;
    const seen = this.seenOf(model);
    const use = { model: traitsOf(model), peakTokens: seen.peakTokens, clientVersion, settings };
    // The catalogue takes 0 as unknown, and undefined as the API's size.
    const ownTokens =
      agent?.windowTokens && (agent.windowTokens(use, catalogue.windowTokens(model, undefined, 0)) ?? 0);
    const windowTokens = catalogue.windowTokens(model, statedTokens ?? ownTokens, seen.peakTokens);
    const expectedTokens = windowTokens ? this.expectedPoint(use, windowTokens, seen) : null;
    const isOff = settings.isCompactionOff === true;
    return {
      windowTokens,
      compactsAtTokens: seenPoint(seen, expectedTokens) ?? (isOff ? null : expectedTokens),
    };
  }

  /** The settings may have changed since the run. If it grew past the point that they give, the defaults are tried. */
  private expectedPoint(use: ModelUse, windowTokens: number, { passedTokens }: Seen): number | null {
    for (const settings of [use.settings, {}]) {
      const tokens = this.agent?.compactsAtTokens({ ...use, settings }, windowTokens) ?? 0;
      if (tokens > passedTokens) return Math.round(tokens);
    }
    return null;
  }

  private compactedForSize(last: Call, { events, timeMs }: Call): boolean {
    const compaction = events.find(({ kind }) => kind === 'compaction');
    const isIdle = timeMs !== null && last.timeMs !== null && timeMs - last.timeMs > IDLE_MS;
    if (!compaction || isIdle || events.some(({ kind }) => kind === 'resume')) return false;
    // A person can ask for a compaction only between turns.
    return (
      compaction.isAutomatic ?? (this.agent !== undefined && !events.some(({ kind }) => kind === 'prompt'))
    );
  }

  private seenOf(model: string): Seen {
    return remember(this.seenByModel, model, () => ({
      peakTokens: 0,
      passedTokens: 0,
      compactedAfterTokens: 0,
    }));
  }
}

/** Where the thread was seen to compact, or null. If that is near the expected point, the expected one is more exact. */
function seenPoint(
  { compactedAfterTokens, passedTokens }: Seen,
  expectedTokens: number | null,
): number | null {
  if (compactedAfterTokens <= passedTokens * NEAR_SHARE) return null;
  const isConfirmed = expectedTokens !== null && compactedAfterTokens >= expectedTokens * NEAR_SHARE;
  return isConfirmed ? expectedTokens : Math.max(compactedAfterTokens, passedTokens);
}

function haveSameLimits(a: Call, b: Call): boolean {
  return a.model === b.model && a.windowTokens === b.windowTokens && a.clientVersion === b.clientVersion;
}
