import { remember } from '../../basics/remember';
import type { Usage } from '../../model/trace';
import { cacheRulesOf, lifetimeOf, type CacheRules, type Lifetime } from '../../providers/cache-rules';
import { traitsOf } from '../../providers/models';
import type { Prefix } from './prefix';

export interface Breakpoint {
  prefix: Prefix;
  /** Null for the provider's default. */
  ttl: string | null;
}

export interface CacheRequest {
  model: string;
  /** When it was sent. Without times nothing expires. */
  timeMs: number | null;
  /** In window order. Automatic caching is one breakpoint at the window's end. */
  breakpoints: Breakpoint[];
  /** Requests of different threads can be under way at once. */
  thread?: number;
}

export type CacheUse = Pick<Usage, 'cacheReadTokens' | 'cacheWriteTokens' | 'longCacheWriteTokens'>;

interface CacheAnswer {
  use: CacheUse;
  store: () => void;
}

interface CacheEntry {
  lifetimeMs: number;
  usedAtMs: number | null;
  writer: CacheRequest;
  /** Where any prefix matches, an entry covers a run of blocks up to `endKey`, and continues `parent`. */
  endKey?: number;
  parent?: CacheEntry;
}

type Entries = Map<number, CacheEntry>;

/** An entry can be read once its response has begun, which we guess takes this long at the least. */
const FIRST_TOKEN_MS = 1000;
const TOO_SHORT: CacheAnswer = { use: readOf(0), store: () => {} };

/** The providers' caches, as their rules describe them. A request costs what it appends, or what it misses. */
export class PrefixCache {
  private readonly byModel = new Map<string, Entries>();

  /** Give requests in the order sent. Null where the provider's rules predict nothing. */
  send(request: CacheRequest): CacheUse | null {
    const answer = this.lookUp(request);
    answer?.store();
    return answer?.use ?? null;
  }

  /** As `send`, but the cache stays as it is until `store` is called. */
  lookUp(request: CacheRequest): CacheAnswer | null {
    const rules = cacheRulesOf(request.model);
    if (!rules || rules.matching === 'unpromised') return null;
    const breakpoints = request.breakpoints.filter(({ prefix }) => prefix.tokens >= rules.leastTokens);
    const last = breakpoints.at(-1);
    if (!last) return TOO_SHORT;
    const entries = remember(this.byModel, traitsOf(request.model).name, (): Entries => new Map());
    return rules.matching === 'anyPrefix'
      ? lookUpAnyPrefix(entries, request, last, rules)
      : lookUpBreakpoints(entries, request, breakpoints, rules);
  }
}

function lookUpBreakpoints(
  entries: Entries,
  request: CacheRequest,
  breakpoints: Breakpoint[],
  rules: CacheRules,
): CacheAnswer {
  let hit: Prefix | null = null;
  for (const { prefix } of breakpoints.toReversed())
    hit ??= longestStored(entries, request, prefix, rules.lookBackPositions);
  const store = (): void => {
    renew(hit ? entries.get(hit.key) : undefined, request);
    for (const { prefix, ttl } of breakpoints) {
      const { ms } = lifetimeOf(rules, ttl) as Lifetime;
      const stored = entries.get(prefix.key);
      if (stored && isAlive(stored, request)) renew(stored, request);
      else entries.set(prefix.key, { lifetimeMs: ms, usedAtMs: request.timeMs, writer: request });
    }
  };
  return { use: useOfBreakpoints(hit?.tokens ?? 0, breakpoints, rules), store };
}

function useOfBreakpoints(cacheReadTokens: number, breakpoints: Breakpoint[], rules: CacheRules): CacheUse {
  let longEndTokens = cacheReadTokens;
  let endTokens = cacheReadTokens;
  for (const { prefix, ttl } of breakpoints) {
    endTokens = Math.max(endTokens, prefix.tokens);
    if (lifetimeOf(rules, ttl)?.isLong) longEndTokens = endTokens;
  }
  return {
    cacheReadTokens,
    cacheWriteTokens: endTokens - cacheReadTokens,
    longCacheWriteTokens: longEndTokens - cacheReadTokens,
  };
}

/** These providers neither charge for a write nor report one. */
function lookUpAnyPrefix(
  entries: Entries,
  request: CacheRequest,
  { prefix: end, ttl }: Breakpoint,
  rules: CacheRules,
): CacheAnswer {
  const hit = longestStored(entries, request, end, Infinity);
  const store = (): void => {
    const parent = hit ? entries.get(hit.key) : undefined;
    renew(parent, request);
    const { ms } = lifetimeOf(rules, ttl) as Lifetime;
    const entry: CacheEntry =
      parent && parent.endKey === hit?.key
        ? parent
        : { lifetimeMs: ms, usedAtMs: request.timeMs, writer: request, parent };
    entry.endKey = end.key;
    for (let prefix: Prefix | null = end; prefix && prefix !== hit; prefix = prefix.previous)
      entries.set(prefix.key, entry);
  };
  const matchedTokens = hit && hit.tokens >= rules.leastTokens ? hit.tokens : 0;
  return { use: readOf(matchedTokens - (matchedTokens % rules.stepTokens)), store };
}

function readOf(cacheReadTokens: number): CacheUse {
  return { cacheReadTokens, cacheWriteTokens: 0, longCacheWriteTokens: 0 };
}

function longestStored(
  entries: Entries,
  request: CacheRequest,
  end: Prefix,
  positions: number,
): Prefix | null {
  let prefix: Prefix | null = end;
  for (; prefix && end.position - prefix.position < positions; prefix = prefix.previous) {
    const entry = entries.get(prefix.key);
    if (entry && isAlive(entry, request) && !isBeingWritten(entry, request)) return prefix;
  }
  return null;
}

function isAlive({ usedAtMs, lifetimeMs }: CacheEntry, { timeMs }: CacheRequest): boolean {
  return timeMs === null || usedAtMs === null || timeMs - usedAtMs <= lifetimeMs;
}

function isBeingWritten({ writer }: CacheEntry, { thread, timeMs }: CacheRequest): boolean {
  if (writer.thread === thread || timeMs === null || writer.timeMs === null) return false;
  return Math.abs(timeMs - writer.timeMs) < FIRST_TOKEN_MS;
}

/** A request without a time leaves the clock unknown, and one that is out of order does not set it back. */
function renew(first: CacheEntry | undefined, { timeMs }: CacheRequest): void {
  for (let entry = first; entry; entry = entry.parent)
    entry.usedAtMs = timeMs === null ? null : Math.max(timeMs, entry.usedAtMs ?? timeMs);
}
