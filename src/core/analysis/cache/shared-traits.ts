import { groupBy } from '../../basics/group';
import type { CallRef } from '../../model/finding';
import { STOP_WORDS } from '../../wording/cache';
import { formatTokens } from '../../wording/quantities';
import type { CallFacts, ThreadFacts } from '../facts';
import { eventOf } from './break-context';
import { comparedCall } from './breaks';
import { placeOfStop } from './evidence';

/** A guess at what is worth telling: a trait of fewer breaks than this gives no lead. */
const LEAST_SHARE = 0.75;

/** What most of some breaks have in common. It is a lead for the reader, and no cause. */
export function describeShared(threads: ThreadFacts[], breaks: CallRef[]): string | undefined {
  if (breaks.length < 2) return undefined;
  const traits = breaks.flatMap((at) => traitsOfBreak(threads[at.thread]?.calls ?? [], at.call));
  const sentences = [...groupBy(traits, (trait) => trait)]
    .filter(([, { length }]) => length >= breaks.length * LEAST_SHARE)
    .map(
      ([trait, { length }]) =>
        `${length === breaks.length ? 'All' : `${length} of the`} ${breaks.length} ${trait}.`,
    );
  return sentences.join(' ') || undefined;
}

function traitsOfBreak(calls: CallFacts[], index: number): string[] {
  const facts = calls[index] as CallFacts;
  const before = comparedCall(calls, facts) as CallFacts;
  const readTokens = facts.usage.cacheReadTokens;
  return [
    eventOf({ calls, before, facts }, 'prompt') ? 'follow a prompt' : 'came within a turn',
    STOP_WORDS[placeOfStop(before, readTokens)],
    ...(readTokens > 0 ? [`read ${formatTokens(readTokens)} tokens`] : []),
  ];
}
