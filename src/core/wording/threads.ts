import { sum } from '../basics/sums';
import type { ThreadView } from '../views/call';
import { withCommas } from './quantities';

/** Follows a run's number of calls, which is larger than that of the thread on the map. */
export function callsWords([, ...others]: ThreadView[]): string {
  if (others.length === 0) return 'calls';
  const where = others.every(({ parentId }) => parentId !== null) ? 'by sub-agents' : 'in other threads';
  return `calls, ${withCommas(sum(others.map(({ callCount }) => callCount)))} ${where}`;
}
