import type { Call, Usage } from '../../model/trace';
import { cacheRulesOf, lifetimeOf } from '../../providers/cache-rules';
import type { TraceBuilder } from '../reader/builder';

/** Gateways often count writes without their lifetime. Where every marker asked for the longer one, all writes have it. */
export function applyAskedLifetime(builder: TraceBuilder, call: Call): void {
  const { usage, charges, cacheControl, model } = call;
  const rules = usage?.isLifetimeUnknown && cacheRulesOf(model);
  if (!rules || !cacheControl) return;
  const asked = [...cacheControl.markers, ...(cacheControl.automatic ? [cacheControl.automatic] : [])];
  if (asked.length === 0 || !asked.every(({ ttl }) => lifetimeOf(rules, ttl)?.isLong)) return;
  builder.amend(call, { usage: withLongWrites(usage), charges: charges?.map(withLongWrites) });
}

function withLongWrites<Counts extends Usage>(counts: Counts): Counts {
  return { ...counts, longCacheWriteTokens: counts.cacheWriteTokens };
}
