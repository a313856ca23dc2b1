import { formatTokens } from '../wording/quantities';
import { InputError } from '../basics/input-error';
import { remember } from '../basics/remember';
import {
  DEFAULT_CLEARING,
  DEFAULT_SUMMARY_TOKENS,
  UNUSED_TOOLS,
  type Policy,
  type ReplayChoices,
  type Saving,
} from '../views/replay';
import type { Profile } from './profile';
import { buildReplayChoices } from './queries/replay-choices';
import { buildReplayView } from './queries/replay-view';
import { knownPartOf } from '../model/quantity';

type Candidate = Omit<Saving, 'savedUsd'>;

const LEAST_SHARE_OF_COST = 0.02;
/** An earlier cut is nearly always cheaper and always riskier, so none is tried below the default of Anthropic's API. */
const TRIGGERS_TOKENS = [1, 2, 4].map((times) => times * DEFAULT_CLEARING.triggerTokens);
/** Of the trigger. Smaller batches rewrite the cache too often. */
const CLEAR_AT_LEAST_SHARE = 0.5;

/** The best setting of each policy that saves money by itself, largest first. Every setting is a whole replay. */
export function findSavings(profile: Profile): Promise<Saving[]> {
  return remember(profile.analysis.derived, search, () => search(profile)) as Promise<Saving[]>;
}

async function search(profile: Profile): Promise<Saving[]> {
  const costUsd = knownPartOf(profile.analysis.totals.cost);
  if (!costUsd) return [];
  const leastUsd = costUsd * LEAST_SHARE_OF_COST;
  const savings: Saving[] = [];
  for (const settings of candidatesFor(buildReplayChoices(profile.analysis))) {
    const tried: Saving[] = [];
    for (const candidate of settings)
      tried.push({ ...candidate, savedUsd: await savedUsdUnder(profile, candidate.policy) });
    const [best] = tried.sort(largestFirst);
    if (best && best.savedUsd >= leastUsd) savings.push(best);
  }
  return savings.sort(largestFirst);
}

function largestFirst(a: Saving, b: Saving): number {
  return b.savedUsd - a.savedUsd;
}

async function savedUsdUnder(profile: Profile, policy: Policy): Promise<number> {
  // Between replays, the views' other queries get their turn.
  await (profile.giveWay?.() ?? new Promise<void>((resolve) => setTimeout(resolve, 0)));
  try {
    return (await buildReplayView(profile, policy)).savedUsd ?? 0;
  } catch (error) {
    if (error instanceof InputError) return 0;
    throw error;
  }
}

/** The settings of each policy. Another model is left out: it is no longer the same agent. */
function candidatesFor({ peakTokens, hasDefinitions, models, model, ttl }: ReplayChoices): Candidate[][] {
  const triggers = TRIGGERS_TOKENS.filter((tokens) => tokens < peakTokens);
  const otherTtls = models.find(({ name }) => name === model)?.ttls.filter((other) => other !== ttl) ?? [];
  return [
    triggers.map((triggerTokens) => ({
      title: `Compact above ${formatTokens(triggerTokens)} tokens`,
      policy: { compact: { triggerTokens, summaryTokens: DEFAULT_SUMMARY_TOKENS } },
    })),
    triggers.map((triggerTokens) => ({
      title: `Clear old tool results above ${formatTokens(triggerTokens)} tokens`,
      policy: {
        clear: {
          ...DEFAULT_CLEARING,
          triggerTokens,
          clearAtLeastTokens: triggerTokens * CLEAR_AT_LEAST_SHARE,
        },
      },
    })),
    otherTtls.map((cacheTtl) => ({
      title: ttl === null ? `Cache the prompt, for ${cacheTtl}` : `Use the ${cacheTtl} cache lifetime`,
      policy: { cacheTtl },
    })),
    [{ title: 'Keep the tools and the system prompt the same', policy: { stablePrefix: true } }],
    hasDefinitions
      ? [{ title: 'Drop the tools that were never called', policy: { dropTools: [UNUSED_TOOLS] } }]
      : [],
  ];
}
