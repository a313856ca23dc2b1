import type { BreakCause, CacheBreak, Difference } from '../../model/cache';
import type { CallEvent } from '../../model/trace';
import type { CallFacts } from '../facts';

/** All that is known of one break before it is explained. */
export interface BreakContext {
  /** The whole thread. */
  calls: CallFacts[];
  before: CallFacts;
  facts: CallFacts;
  readTokens: number;
  /** How much of what was stored has the provider's longer lifetime. */
  longEndTokens: number;
  /** Null where a time is missing or out of order. */
  idleMs: number | null;
  /** How the two requests differ within the part that was lost, in window order. */
  differences: Difference[];
}

export type Explanation = Pick<CacheBreak, 'cause' | 'certainty' | 'evidence' | 'longerTtl'> & {
  /** The one that `evidence` describes. */
  difference?: Difference;
};

/** Tests one cause. */
export type CauseTest = (context: BreakContext) => Explanation | undefined;

export function inferred(cause: BreakCause, evidence: string): Explanation {
  return { cause, certainty: 'inferred', evidence };
}

/** The first such event since the call that the break is measured against. */
export function eventOf(
  { calls, before, facts }: Pick<BreakContext, 'calls' | 'before' | 'facts'>,
  ...kinds: CallEvent['kind'][]
): CallEvent | undefined {
  const events = calls.slice(before.index + 1, facts.index + 1).flatMap(({ call }) => call.events);
  return events.find(({ kind }) => kinds.includes(kind));
}

/** A guess at how far an estimated offset can be from the provider's own. */
const OFFSET_ERROR_SHARE = 0.05;
const OFFSET_ERROR_TOKENS = 200;

/** Reading went on beyond a place, by more than the error of an estimated offset. A change there cannot be the cause. */
export function readPast({ readTokens }: Pick<BreakContext, 'readTokens'>, tokenOffset: number): boolean {
  return readTokens > tokenOffset * (1 + OFFSET_ERROR_SHARE) + OFFSET_ERROR_TOKENS;
}

export function hasBothRequests({ before, facts }: BreakContext): boolean {
  return before.call.isWholeRequest && facts.call.isWholeRequest;
}
