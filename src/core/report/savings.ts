import { agentOf } from '../agents';
import { adviceOn } from '../agents/advice';
import type { Analysis } from '../analysis/facts';
import { planReplay } from '../analysis/replay/plan';
import { LEAST_SHARE_WORTH_A_CHANGE, rankSavings, TRIGGERS_TOKENS } from '../analysis/replay/ranking';
import { changesFront } from '../analysis/replay/replayed-cache';
import type { Plan } from '../analysis/replay/sizing';
import { InputError } from '../basics/input-error';
import { remember } from '../basics/remember';
import type { Finding } from '../model/finding';
import { knownPartOf } from '../model/quantity';
import {
  DEFAULT_CLEARING,
  DEFAULT_SUMMARY_TOKENS,
  UNUSED_TOOLS,
  type Policy,
  type Saving,
} from '../views/replay';
import { adjustmentTitle } from '../wording/adjustments';
import type { Profile } from './profile';
import { buildReplayChoices } from './queries/replay-choices';
import { savedRangeOf, savedUsdUnder } from './queries/replay-view';
import { READ_AGAIN_TOKENS } from '../analysis/replay/reading-again';
import { groupBy } from '../basics/group';
import { sum } from '../basics/sums';

interface Candidate {
  policy: Policy;
  title?: string;
}

type Replayed = Saving & { policy: Policy };

/** A guess. Of the trigger: smaller batches rewrite the cache too often. */
const CLEAR_AT_LEAST_SHARE = 0.5;

/** What the run's user can change, from its findings and from replays, with the best first. Each saving stands once. */
export async function findSavings(profile: Profile): Promise<Saving[]> {
  const { derived, totals } = profile.analysis;
  const replayed = await (remember(derived, search, () => search(profile)) as Promise<Replayed[]>);
  // A replay also prices what its change costs, so it stands for the findings that it would end.
  const found = profile.findings.filter(
    ({ replayedBy }) => !replayed.some(({ policy }) => replayedBy && policy[replayedBy]),
  );
  return rankSavings<Saving>([...savingsOf(found), ...replayed], knownPartOf(totals.cost) ?? 0);
}

/** The findings that one action ends are one change. No two of them count the same tokens. */
function savingsOf(findings: Finding[]): Saving[] {
  const priced = findings.filter(({ costUsd }) => costUsd);
  const titleOf = ({ apply, action, title }: Finding): string =>
    apply ? adjustmentTitle(apply.adjustment) : (action ?? title);
  return Array.from(groupBy(priced, titleOf), ([title, own]) => {
    const { at, lever = 'none', remedy, isTradeOff = false, apply } = own[0];
    return {
      title,
      savedUsd: sum(own.map(({ costUsd }) => costUsd ?? 0)),
      at,
      lever,
      remedy,
      isTradeOff,
      apply,
    };
  });
}

async function search(profile: Profile): Promise<Replayed[]> {
  const costUsd = knownPartOf(profile.analysis.totals.cost);
  if (!costUsd) return [];
  const savings: Replayed[] = [];
  for (const candidates of candidatesFor(profile.analysis)) {
    const best = await bestOf(profile, candidates);
    if (best && best.savedUsd >= costUsd * LEAST_SHARE_WORTH_A_CHANGE) savings.push(best);
  }
  return savings;
}

/** Every candidate that somebody could act on is a whole replay. */
async function bestOf(profile: Profile, candidates: Candidate[]): Promise<Replayed | undefined> {
  const { analysis } = profile;
  const tried: (Replayed & { plan: Plan })[] = [];
  for (const { policy, title = adjustmentTitle(policy) } of candidates) {
    const advice = adviceOn(policy, agentOf(analysis.trace));
    const result = advice.lever === 'none' ? undefined : await tryReplay(profile, policy);
    if (result) tried.push({ title, policy, ...advice, ...result });
  }
  const [best] = tried.sort((a, b) => b.savedUsd - a.savedUsd);
  if (!best) return undefined;
  const { plan, ...saving } = best;
  const savedUsd = plan.policy.clear ? (savedUsdUnder(analysis, plan) ?? 0) : saving.savedUsd;
  return { ...saving, savedUsd, savedRangeUsd: savedRangeOf(analysis, plan, savedUsd) };
}

/** Undefined for a policy that is impossible in this run. */
async function tryReplay(
  profile: Profile,
  policy: Policy,
): Promise<{ plan: Plan; savedUsd: number } | undefined> {
  // Between replays, the views' other queries get their turn.
  await (profile.giveWay?.() ?? new Promise<void>((resolve) => setTimeout(resolve, 0)));
  try {
    const plan = await planReplay(profile.analysis, policy, profile.textsOf);
    // Clearing would beat compaction unfairly if it alone were priced with nothing read again.
    const savedUsd =
      savedUsdUnder(profile.analysis, { ...plan, readAgainTokens: READ_AGAIN_TOKENS.usual }) ?? 0;
    return { plan, savedUsd };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Each list holds other ways to one saving. Another model is left out: it is no longer the same agent. */
function candidatesFor(analysis: Analysis): Candidate[][] {
  const { peakTokens, hasDefinitions, models, model, ttl } = buildReplayChoices(analysis);
  const isOwnProgram = !agentOf(analysis.trace);
  const otherTtls = models.find(({ name }) => name === model)?.ttls.filter((other) => other !== ttl) ?? [];
  return [
    TRIGGERS_TOKENS.filter((tokens) => tokens < peakTokens).flatMap((triggerTokens) => [
      { policy: { compact: { triggerTokens, summaryTokens: DEFAULT_SUMMARY_TOKENS } } },
      {
        policy: {
          clear: {
            ...DEFAULT_CLEARING,
            triggerTokens,
            clearAtLeastTokens: triggerTokens * CLEAR_AT_LEAST_SHARE,
          },
        },
      },
    ]),
    // A coding agent that did not cache was kept from it by something other than its lifetime.
    ttl === null && !isOwnProgram
      ? []
      : otherTtls.map((cacheTtl) => ({
          policy: { cacheTtl },
          title: ttl === null ? `Cache the prompt, for ${cacheTtl}` : undefined,
        })),
    analysis.threads.some(changesFront) ? [{ policy: { stablePrefix: true } }] : [],
    // One run does not show which of its own tools a coding agent can do without.
    hasDefinitions && isOwnProgram
      ? [{ title: 'Drop the tools that were never called', policy: { dropTools: [UNUSED_TOOLS] } }]
      : [],
  ];
}
