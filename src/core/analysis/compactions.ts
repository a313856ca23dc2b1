import type { CallFacts, ThreadFacts } from './facts';

/** Where this thread was seen to compact by itself, or else where its agent is documented to. */
export function compactsAtTokens({ thread, calls }: ThreadFacts, facts: CallFacts): number | null {
  const automatic = calls.findLast(
    ({ call, index }) =>
      index > 0 && call.model === facts.call.model && call.events.some((event) => event.isAutomatic),
  );
  const seenTokens = automatic && calls[automatic.index - 1]?.inputTokens;
  const { windowTokens } = facts;
  const documentedTokens =
    windowTokens && thread.compactionReserveTokens && windowTokens - thread.compactionReserveTokens;
  return seenTokens ?? (documentedTokens && documentedTokens > 0 ? documentedTokens : null);
}
