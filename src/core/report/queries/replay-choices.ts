import { activitiesOf } from '../../analysis/activity/actions';
import { derived } from '../../analysis/derived';
import type { Analysis } from '../../analysis/facts';
import { groupBy } from '../../basics/group';
import { peakCallOf } from '../../analysis/peak';
import { mainThreadOf } from '../../analysis/replay/replay';
import { findSearches } from '../../analysis/activity/searches';
import { serverOf } from '../../agents/tools';
import { definitionsOf } from '../../analysis/activity/tool-use';
import type { ReplayChoices } from '../../views/replay';
import { tokensIn } from '../../basics/sums';
import { cacheRulesOf } from '../../providers/cache-rules';
import { NEWEST_MODELS } from '../../providers/newest-models';

const MOST_TOOLS = 12;
const MOST_SEARCHES = 8;
/** Small models that a run is often tried on. */
const SMALL_MODELS = ['claude-haiku-5-5', 'claude-haiku-4-5', 'gpt-6-luna'];

export function buildReplayChoices(analysis: Analysis): ReplayChoices {
  const main = mainThreadOf(analysis);
  const results = analysis.threads.flatMap(({ carried }) =>
    carried.filter(({ block }) => block.kind === 'toolResult' && block.toolName),
  );
  const definitions = analysis.threads.flatMap(definitionsOf);
  const activity = derived(analysis, activitiesOf)[main.index];
  const ownModels = analysis.threads.flatMap(({ calls }) => calls.at(-1)?.call.model ?? []);
  const models = new Set([
    ...ownModels,
    ...Object.keys(analysis.settings.models),
    ...NEWEST_MODELS.keys(),
    ...SMALL_MODELS,
  ]);
  return {
    callCount: main.calls.length,
    peakTokens: peakCallOf(analysis)?.inputTokens ?? 0,
    resultTools: Array.from(
      groupBy(results, ({ block }) => block.toolName ?? ''),
      ([name, items]) => ({ name, tokens: tokensIn(items) }),
    )
      .sort((a, b) => b.tokens - a.tokens)
      .slice(0, MOST_TOOLS),
    hasDefinitions: definitions.length > 0,
    servers: [...new Set(definitions.flatMap(({ block }) => serverOf(block.toolName ?? '') ?? []))],
    searches: (activity ? findSearches(activity) : [])
      .filter(({ lastCall }) => lastCall < main.calls.length)
      .slice(0, MOST_SEARCHES)
      .map(({ firstCall, lastCall }) => ({ firstCall, lastCall: lastCall - 1 })),
    model: main.calls.at(-1)?.call.model ?? '',
    ttl:
      main.totals.cacheReadTokens + main.totals.cacheWriteTokens > 0
        ? (main.calls.at(-1)?.lifetime?.ttl ?? null)
        : null,
    models: [...models]
      .filter((name) => analysis.catalogue.rates(name, null, 0) || ownModels.includes(name))
      .sort()
      .map((name) => ({ name, ttls: cacheRulesOf(name)?.lifetimes.map(({ ttl }) => ttl) ?? [] })),
  };
}
