import type { CallView } from '../views/call';
import { formatTokens } from './quantities';

/** How near a call is to its agent's compaction. Null where the point is unknown, or the call is out of date. */
export function roomWords({
  inputTokens,
  compactsAtTokens,
  compactedTo,
}: Pick<CallView, 'inputTokens' | 'compactsAtTokens' | 'compactedTo'>): {
  short: string;
  full: string;
} | null {
  if (compactsAtTokens === null || compactedTo) return null;
  const point = formatTokens(compactsAtTokens, 'estimated');
  if (inputTokens >= compactsAtTokens)
    return { short: 'compaction due', full: `Compaction is due: the agent compacts at ${point}.` };
  const left = formatTokens(compactsAtTokens - inputTokens, 'estimated');
  return {
    short: `${left} until compaction`,
    full: `The agent compacts at ${point}, in ${left} more tokens.`,
  };
}
