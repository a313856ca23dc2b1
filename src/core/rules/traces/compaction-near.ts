import { followsCompaction } from '../../analysis/instructions/compaction-loss';
import type { ThreadFacts } from '../../analysis/facts';
import { aboutTokens, formatTokens, plural } from '../../wording/quantities';
import { fillAt, pointAtCall } from './evidence';
import type { Rule, RuleFinding } from './rule';

// All are guesses at what is worth telling.
/** The pace is taken over this many calls at most, and at least. */
const RECENT_CALLS = 20;
const LEAST_RECENT_CALLS = 5;
const MOST_CALLS_LEFT = 30;
const WARNING_CALLS_LEFT = 10;
/** A guess. The first calls of a run read much, and their pace says little about a limit that is far off. */
const LEAST_FILL_SHARE = 0.6;

export const compactionNear: Rule = {
  id: 'compaction-near',
  name: 'Few calls left until compaction',
  lacks({ threads }) {
    const isKnown = threads.some((thread) => limitOf(thread) !== null);
    return isKnown ? undefined : "The size of the model's window is unknown.";
  },
  check: ({ threads }) => threads.slice(0, 1).flatMap(checkThread),
};

function limitOf(thread: ThreadFacts): { tokens: number; event: string } | null {
  const last = thread.calls.at(-1);
  if (last?.compactsAtTokens) return { tokens: last.compactsAtTokens, event: 'compaction' };
  return last?.windowTokens ? { tokens: last.windowTokens, event: 'the window is full' } : null;
}

function checkThread(thread: ThreadFacts): RuleFinding[] {
  const limit = limitOf(thread);
  const recent = thread.calls.slice(-RECENT_CALLS - 1);
  const [first, ...later] = recent.slice(Math.max(0, recent.findLastIndex(followsCompaction)));
  const last = later.at(-1);
  if (!limit || !first || !last || later.length < LEAST_RECENT_CALLS || thread.thread.compactedTo) return [];
  const growthTokens = (last.inputTokens - first.inputTokens) / later.length;
  const callsLeft = Math.max(1, Math.ceil((limit.tokens - last.inputTokens) / growthTokens));
  if (growthTokens <= 0 || callsLeft > MOST_CALLS_LEFT || last.inputTokens < limit.tokens * LEAST_FILL_SHARE)
    return [];
  return [
    {
      severity: callsLeft <= WARNING_CALLS_LEFT ? 'warning' : 'info',
      title: `About ${plural(callsLeft, 'call')} left until ${limit.event}`,
      message:
        `The window holds ${fillAt(thread, last.index)}, and grew by ${aboutTokens(growthTokens)} a call over the last ${later.length} calls. ` +
        (last.inputTokens >= limit.tokens
          ? `It has reached the limit of ${formatTokens(limit.tokens)}.`
          : `At that pace it reaches ${formatTokens(limit.tokens)} in about ${plural(callsLeft, 'call')}.`),
      remedy: 'Have the open work written to a file now, and compact at the end of a step of your choosing.',
      remedyKind: 'write',
      ...pointAtCall(thread.index, last),
    },
  ];
}
