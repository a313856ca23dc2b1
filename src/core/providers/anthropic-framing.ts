import type { TokenCounts } from '../model/tokens';
import { traitsOf } from './models';

// What Anthropic adds around the text of a request. Fitted to billed requests; see docs/accuracy.md.

function byGeneration(claudeOld: number, claudeNew: number): TokenCounts {
  return { claudeOld, claudeNew, o200k: claudeOld };
}

export const CLAUDE_FRAMING = {
  turn: byGeneration(3, 2),
  toolCall: byGeneration(26, 14),
  toolArgument: byGeneration(11, 15),
  toolResult: byGeneration(14, 10),
  errorResult: byGeneration(8, 8),
  toolDefinition: byGeneration(1, 1),
};

/** The prompt that explains tool use, added once. From Anthropic's pricing page, as of 2027-01-02. */
export function toolPreambleTokens(model: string): number {
  const { family, version } = traitsOf(model);
  if (version === null || version > 5 || (version === 5 && family !== 'sonnet')) return 286;
  if (version === 5) return 354;
  if (version >= 4.7) return version === 4.7 ? 675 : 290;
  if (version >= 4.5) return version === 4.6 ? 497 : 496;
  return 313;
}
