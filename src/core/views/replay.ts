import type { Totals } from './report';
import type { Advice } from '../model/advice';
import type { CallRef } from '../model/finding';
import type { Clearing, Policy } from '../model/policy';

export type { Clearing, Policy };

export interface ReplayTotals extends Totals {
  /** The largest window of any thread. */
  peakTokens: number;
}

/** One thread, call by call. */
interface ReplaySeries {
  inputTokens: number[];
  /** Spent up to and including each call. Null where a call has no price. */
  spentUsd: number[] | null;
}

export type RangeUsd = [least: number, most: number];

export interface Simulation {
  before: ReplayTotals;
  after: ReplayTotals;
  /** Negative where the policy loses money. */
  savedUsd: number | null;
  /** For a trade-off: the saving if the agent makes up for much of what it lost, and if it makes up for little. */
  savedRangeUsd: RangeUsd | null;
  /** What the policy's own edits cost in tokens that had to be cached again. */
  rewriteUsd: number | null;
  verdict: string;
}

export interface ReplayView extends Simulation {
  real: ReplaySeries;
  replayed: ReplaySeries;
  /** Null with no policy. */
  advice: Advice | null;
  /** The fields that say the policy in a request. Null for a coding agent's run, and where there are none. */
  request: object | null;
  /** Indexes of the calls at which the policy cleared or compacted. */
  edits: number[];
}

/** What a run offers to change. */
export interface ReplayChoices {
  callCount: number;
  peakTokens: number;
  /** The largest first. */
  resultTools: { name: string; tokens: number }[];
  hasDefinitions: boolean;
  servers: string[];
  searches: { firstCall: number; lastCall: number }[];
  /** The main thread's, at its last call. */
  model: string;
  /** Null where the run does not cache, or the lifetime is unknown. */
  ttl: string | null;
  /** With the cache lifetimes of each. */
  models: { name: string; ttls: string[] }[];
}

export interface Suggestion {
  /** Null where no setting that was tried saves money. */
  clear: Clearing | null;
  /** The settings that were given are the cheapest. */
  isOwn?: boolean;
  savedUsd: number | null;
  triedCount: number;
}

/** What one change saves by itself. */
export interface Saving extends Advice {
  title: string;
  savedUsd: number;
  savedRangeUsd?: RangeUsd | null;
  /** Where a replay shows it. */
  policy?: Policy;
  /** Where a finding names it. */
  at?: CallRef;
}

export const UNUSED_TOOLS = 'unused';
export const DEFAULT_CLEARING: Clearing = {
  triggerTokens: 100_000,
  keep: 3,
  clearAtLeastTokens: 0,
  excludeTools: [],
};
/** The size of the summary in the example of Anthropic's compaction guide. */
export const DEFAULT_SUMMARY_TOKENS = 3500;
export const REPLAY_CAVEAT =
  'A replay assumes the same actions. An agent with another window acts differently, so it predicts nothing about success.';

/** The lowest trigger that Anthropic's compaction guide allows. */
export const LEAST_SERVER_COMPACTION_TOKENS = 50_000;

export function isEmptyPolicy(policy: Policy): boolean {
  return Object.values(policy).every((value) => value === undefined);
}

/** The parts of a policy that Anthropic's API can apply, as a request's `context_management`. */
export function contextManagementOf({ clear, compact }: Policy): { edits: object[] } | null {
  const inputTokens = (value: number): object => ({ type: 'input_tokens', value });
  const edits: object[] = [];
  if (clear) {
    edits.push({
      type: 'clear_tool_uses_20250919',
      trigger: inputTokens(clear.triggerTokens),
      keep: { type: 'tool_uses', value: clear.keep },
      ...(clear.clearAtLeastTokens > 0 && { clear_at_least: inputTokens(clear.clearAtLeastTokens) }),
      ...(clear.excludeTools.length > 0 && { exclude_tools: clear.excludeTools }),
    });
  }
  if (compact && compact.triggerTokens >= LEAST_SERVER_COMPACTION_TOKENS)
    edits.push({ type: 'compact_20260112', trigger: inputTokens(compact.triggerTokens) });
  return edits.length > 0 ? { edits } : null;
}
