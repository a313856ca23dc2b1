import { cacheRulesOf } from '../../providers/cache-rules';
import { traitsOf } from '../../providers/models';
import { derived } from '../derived';
import type { Analysis, CallFacts } from '../facts';
import { inOrderSent, type TimedCall } from './clock';
import type { Prefix } from './prefix';
import { storedTokens } from './stored';
import { controlOf, Layouts, type Layout } from './requests';

// Breaks are found within one thread. This compares the first calls of different threads, which could share a prefix.

export interface Opening extends TimedCall<CallFacts> {
  layout: Layout;
}

/** A first call that began like an earlier one, and did not read that beginning from cache. */
export interface Unshared {
  opening: Opening;
  earlier: Opening;
  shared: Prefix;
  /** The longest part of `shared` that the earlier call had marked, or 0. */
  markedTokens: number;
}

/** A guess: a prefix counts as read from this share on, since its size is an estimate and the read is billed. */
export const LEAST_READ_SHARE = 0.8;
/** Stands in for an unknown lifetime. It is the shortest in `cache-rules.ts`. */
const SHORTEST_LIFETIME_MS = 5 * 60_000;

interface Sharing {
  openings: Opening[];
  unshared: Unshared[];
}

/** Three rules read this, and a log can hold thousands of conversations. */
export function sharingOf(analysis: Analysis): Sharing {
  return derived(analysis, findSharing);
}

function findSharing(analysis: Analysis): Sharing {
  const openings = openingsOf(analysis);
  return { openings, unshared: findUnshared(openings) };
}

/** The first call of each thread that is recorded whole and asks for caching, in the order sent. */
function openingsOf({ threads }: Analysis): Opening[] {
  if (threads.length < 2) return [];
  const isWanted = ({ call, cacheBasis }: CallFacts): boolean =>
    call.isWholeRequest && cacheBasis !== null && controlOf(call) !== undefined;
  return inOrderSent(threads.map(({ calls }) => calls.slice(0, 1).filter(isWanted)))
    .map((sent) => ({ ...sent, layout: new Layouts().of(sent.facts) }))
    .filter(({ layout, facts }) => layout.breakpoints.length > 0 || storedTokens(facts) > 0);
}

/** The earlier call's entries were still alive, or no time says otherwise. */
export function isInTime(earlier: Opening, later: Opening): boolean {
  const { lifetime } = earlier.facts;
  return (
    later.timeMs === null ||
    earlier.timeMs === null ||
    later.timeMs - earlier.timeMs <= (lifetime?.ms ?? SHORTEST_LIFETIME_MS)
  );
}

function findUnshared(openings: Opening[]): Unshared[] {
  const holders = new Map<string, Opening>();
  return openings.flatMap((opening) => {
    const { call, usage } = opening.facts;
    const rules = cacheRulesOf(call.model);
    if (rules?.matching !== 'breakpoints') return [];
    let found: Unshared | undefined;
    let prefix: Prefix | null = opening.layout.end;
    for (; prefix && prefix.tokens >= rules.leastTokens; prefix = prefix.previous) {
      const key = `${traitsOf(call.model).name} ${prefix.key}`;
      const earlier = holders.get(key);
      holders.set(key, opening);
      if (!found && earlier && isInTime(earlier, opening))
        found = { opening, earlier, shared: prefix, markedTokens: markedWithin(earlier, prefix) };
    }
    return found && usage.cacheReadTokens < found.shared.tokens * LEAST_READ_SHARE ? found : [];
  });
}

/** Goes by position, since two threads can size one block differently. */
function markedWithin({ layout }: Opening, shared: Prefix): number {
  const marked = layout.breakpoints.findLast(({ prefix }) => prefix.position <= shared.position);
  return Math.min(marked?.prefix.tokens ?? 0, shared.tokens);
}
