import type { Place } from './block';

export type Severity = 'error' | 'warning' | 'info';

/** Names one call: the index of its thread in the trace, and its index in that thread. */
export interface CallRef {
  thread: number;
  call: number;
}

export interface Finding extends Place {
  rule: string;
  severity: Severity;
  /** A few words that name the thing. */
  title: string;
  /** The measured facts, in a sentence or two that stand on their own. */
  message: string;
  remedy: string;
  /** The call that shows it best. */
  at?: CallRef;
  blockIds?: number[];
  tokens?: number;
  /** What it cost, as an estimate. Null for a model without a price. */
  costUsd?: number | null;
  /** Text to paste into the next prompt. */
  restatement?: string;
}
