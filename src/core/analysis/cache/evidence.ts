import { aboutTokens, formatDuration, formatTokens } from '../../wording/quantities';
import { STOP_WORDS, type StopPlace } from '../../wording/cache';
import { cacheRulesOf } from '../../providers/cache-rules';
import { traitsOf } from '../../providers/models';
import { dropsEarlierThinking } from '../../providers/thinking';
import type { CallFacts } from '../facts';
import { startOf } from './difference';
import {
  eventOf,
  hasBothRequests,
  inferred,
  readPast,
  type Explanation,
  type BreakContext,
  type CauseTest,
} from './break-context';

// Causes for a trace that does not hold whole requests. Each is inferred from the bill and an event just before the break.

/** From this version on Claude chooses whether to think, so a reply shows nothing of the setting (Anthropic's guide to thinking). */
const ADAPTIVE_THINKING_VERSION = 4.6;
/** A guess: a request can be sent well after the record that gives it its time. */
const NEARLY_EXPIRED_SHARE = 0.8;
/** OpenAI's guide: an idle prefix stays in memory for 5 to 10 minutes. */
const IN_MEMORY_MS = 10 * 60_000;

function historyStart({ before }: BreakContext): number {
  return startOf(before, 'messages');
}

const forgotten: CauseTest = ({ before, facts, idleMs }) => {
  if (!facts.call.statedMiss?.isForgotten || !before.lifetime) return undefined;
  if (idleMs !== null && idleMs < before.lifetime.ms * NEARLY_EXPIRED_SHARE) return undefined;
  const pause = idleMs === null ? '' : ` after a pause of ${formatDuration(idleMs)}`;
  return inferred(
    'expired',
    `The provider no longer knew the call before${pause}, as happens once its entry expires.`,
  );
};

/** OpenAI may keep a prefix for longer on request, but does not promise to, and most traces do not record the request. */
const evicted: CauseTest = ({ before, idleMs }) => {
  if (cacheRulesOf(before.call.model)?.matching !== 'anyPrefix' || (idleMs ?? 0) <= IN_MEMORY_MS)
    return undefined;
  const evidence = `The call came ${formatDuration(idleMs ?? 0)} after the one before, and an idle prefix stays in OpenAI's memory for only 5 to 10 min.`;
  return inferred('expired', evidence);
};

const toolLoaded: CauseTest = (context) => {
  const event = eventOf(context, 'tool-loaded');
  if (!event || readPast(context, historyStart(context))) return undefined;
  const evidence = `A deferred tool was loaded at line ${event.place.line}, and reading stopped ahead of the messages, where the tools are defined.`;
  return inferred('tools-changed', evidence);
};

export const rewound: CauseTest = (context) => {
  const event = eventOf(context, 'rewind');
  return (
    event && inferred('rewind', `The conversation went back to an earlier point at line ${event.place.line}.`)
  );
};

/** With a thinking budget, every turn opens with thinking, so a turn that differs in this from the last shows a changed setting. */
const thinkingToggled: CauseTest = (context) => {
  const { calls, facts } = context;
  const { version } = traitsOf(facts.call.model);
  const isBudgeted = version !== null && version < ADAPTIVE_THINKING_VERSION;
  if (!isBudgeted || !eventOf(context, 'prompt') || readPast(context, historyStart(context)))
    return undefined;
  let index = facts.index - 1;
  while (index > 0 && !calls[index]?.call.events.some(({ kind }) => kind === 'prompt')) index--;
  const opening = calls[index] as CallFacts;
  const thinks = ({ call }: CallFacts): boolean => call.reply.some(({ kind }) => kind === 'thinking');
  const isOpening = opening.call.events.some(({ kind }) => kind === 'prompt');
  if (!isOpening || thinks(opening) === thinks(facts) || facts.call.reply.length === 0) return undefined;
  const [now, then] = thinks(facts) ? ['with', 'did not'] : ['without', 'had some'];
  const evidence = `This turn opens ${now} thinking and the last one ${then}, so thinking was switched ${thinks(facts) ? 'on' : 'off'}.`;
  return inferred('settings-changed', evidence);
};

/** An agent that starts again builds its system prompt again. */
const restarted: CauseTest = (context) => {
  const [was, is] = [context.before.call.clientVersion, context.facts.call.clientVersion];
  const resume = eventOf(context, 'resume');
  const isUpdated = was !== undefined && is !== undefined && was !== is;
  if ((!resume && !isUpdated) || context.idleMs === null || readPast(context, historyStart(context)))
    return undefined;
  const what = isUpdated
    ? `The agent's version changed from ${was} to ${is}`
    : `The session was resumed at line ${resume?.place.line}`;
  return inferred(
    'system-changed',
    `${what}, and reading stopped ahead of the messages, in what the agent builds at each start.`,
  );
};

const shrank: CauseTest = ({ before, facts, differences }) => {
  const { silentLoss, left, call } = facts;
  const tokens = before.inputTokens - facts.inputTokens;
  if (differences.length > 0 || (!silentLoss && (tokens <= 0 || left.length > 0))) return undefined;
  const opening = silentLoss
    ? `${aboutTokens(silentLoss.tokens)} left the window with no record of it`
    : `The window shrank by ${formatTokens(tokens)} tokens although the trace only adds to it`;
  if (silentLoss?.from !== 'thinking')
    return inferred('history-edited', `${opening}, so earlier content was cleared or reworded.`);
  const cause = dropsEarlierThinking(call.model, call.settings ?? {}) ? 'thinking-dropped' : 'history-edited';
  return inferred(cause, `${opening}, which is about the size of the earlier thinking.`);
};

/** Where both requests are whole, a change would show in them, so none is inferred. */
function whereUnrecorded(test: CauseTest): CauseTest {
  return (context) => (hasBothRequests(context) ? undefined : test(context));
}

export const CIRCUMSTANTIAL: CauseTest[] = [
  forgotten,
  evicted,
  ...[toolLoaded, rewound, thinkingToggled, restarted, shrank].map(whereUnrecorded),
];

/** Says what was ruled out, and what could not be. */
export function unexplained(context: BreakContext): Explanation {
  const { before, idleMs, readTokens } = context;
  const [difference] = context.differences;
  const seen = difference
    ? `The first recorded change is at ${formatTokens(difference.tokenOffset, 'estimated')}, too late to explain it.`
    : hasBothRequests(context)
      ? 'The request begins as the one before it did.'
      : 'The trace records no change, but does not hold the whole requests.';
  const clock =
    idleMs === null
      ? 'Its time is missing or out of order, so expiry cannot be judged.'
      : before.lifetime
        ? `It came ${formatDuration(idleMs)} later, within the cache's lifetime.`
        : `It came ${formatDuration(idleMs)} later, and this model's cache has no known lifetime.`;
  const place = `It ${STOP_WORDS[placeOfStop(before, readTokens)]}.`;
  return { ...inferred('unknown', `${seen} ${clock} ${place} ${hintAt(context)}`.trim()), difference };
}

function hintAt({ facts }: BreakContext): string {
  return cacheRulesOf(facts.call.model)?.isOptIn === false ? 'This provider does not promise a hit.' : '';
}

/** Where a break's reading stopped. That alone names no cause: a miss on the provider's side can stop it anywhere. */
export function placeOfStop(before: CallFacts, readTokens: number): StopPlace {
  if (readTokens === 0) return 'start';
  return readPast({ readTokens }, startOf(before, 'messages')) ? 'messages' : 'front';
}
