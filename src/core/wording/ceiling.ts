import type { FillLevel } from '../views/ceiling';
import { formatShare } from './quantities';

export const CEILING_CAVEAT =
  'These are counts, not causes: the late part of a task may simply be the hard part, and a failing test counts as an error.';

export function rateWords(count: number, { toolCalls, hasEnoughData }: FillLevel): string {
  return hasEnoughData ? `${count} (${formatShare(count / toolCalls)})` : String(count);
}
