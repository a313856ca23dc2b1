import type { Place } from './block';
import type { Advice } from './advice';
import type { Policy } from './policy';

export type Severity = 'error' | 'warning' | 'info';

/** Keep it outside the window, bring in less, shrink what is there, or give it a window of its own. */
export type RemedyKind = 'write' | 'select' | 'compress' | 'isolate';

export const REMEDY_NAMES: Record<RemedyKind, string> = {
  write: 'Write',
  select: 'Select',
  compress: 'Compress',
  isolate: 'Isolate',
};

/** A rule that the trace gives nothing to judge by. Its silence is no pass. */
export interface InapplicableRule {
  rule: string;
  reason: string;
}

/** Names one call: the index of its thread in the trace, and its index in that thread. */
export interface CallRef {
  thread: number;
  call: number;
}

export interface Finding extends Place, Partial<Advice> {
  rule: string;
  /** The rule's name, which unlike the title holds no text of the trace. */
  name?: string;
  severity: Severity;
  /** A few words that name the thing. */
  title: string;
  /** The measured facts, in a sentence or two that stand on their own. */
  message: string;
  remedy: string;
  remedyKind?: RemedyKind;
  /** The call that shows it best. */
  at?: CallRef;
  blockIds?: number[];
  tokens?: number;
  /** What the remedy would have saved, as an estimate. No two findings count the same saving. Null for a model without a price. */
  costUsd?: number | null;
  /** What to do, in a few words that hold no text of the trace. */
  action?: string;
  /** The policy whose replay prices the same saving. */
  replayedBy?: keyof Policy;
  /** Text to paste into the next prompt. */
  restatement?: string;
}
