import type { Place } from '../model/block';
import type { CallRef } from '../model/finding';
import type { Outcome } from '../model/tool-fact';

/** `brief` is what a sub-agent was told by its parent, and `tracked` a text that the user asked to follow. */
export type InstructionOrigin = 'message' | 'brief' | 'file' | 'skill' | 'system' | 'tracked';

/** `kept`: it can be checked, and no recorded action breaks it. */
export type Verdict = 'broken' | 'kept' | 'unchecked';

/** Where a rule was when an action broke it. */
export type Whereabouts =
  | { place: 'window'; tokensFromEnd: number }
  | { place: 'compacted' | 'left' | 'unreadable' | 'notPassedOn' | 'unrecorded'; tokensFromEnd: null };

/** Its place is the action's. */
export interface BreachView extends Place {
  at: CallRef;
  callId: string;
  blockId: number;
  action: string;
  /** Null where the trace records no result. */
  outcome: Outcome | null;
  whereabouts: Whereabouts;
}

/** Its place is the record in which it was first written. */
export interface InstructionView extends Place {
  kind: 'task' | 'rule';
  origin: InstructionOrigin;
  quote: string;
  heading: string;
  /** Null for a tracked text that the trace does not hold. */
  blockId: number | null;
  /** The instruction file or the skill that holds it, or empty. */
  sourceName: string;
  givenAt: CallRef;
  /** Null while it holds. */
  ended: { atCall: number; isLifted: boolean } | null;
  verdict: Verdict;
  breachCount: number;
  /** The latest ones, in order. */
  breaches: BreachView[];
  /** The calls before which the person said it again. */
  saidAgainAtCalls: number[];
  /** Null for a sub-agent, to which nobody can write. */
  restatement: string | null;
}

export type InstructionStanding =
  | { place: 'start' | 'middle' | 'end' | 'window'; tokensFromEnd: number }
  | { place: 'gone' | 'unknown'; leftAtCall: number; isByCompaction: boolean }
  | { place: 'unrecorded' };

/** An instruction, with where it stands in one call's window. */
export interface StandingInstruction extends InstructionView {
  /** Where it is in the window through a summary: the first call that carried that. */
  summarisedAtCall: number | null;
  standing: InstructionStanding;
}
