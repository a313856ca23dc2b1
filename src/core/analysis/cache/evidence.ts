import { aboutTokens, formatDuration, formatTokens } from '../../wording/quantities';
import { cacheRulesOf } from '../../providers/cache-rules';
import { traitsOf } from '../../providers/models';
import type { CallFacts } from '../facts';
import { blockAt } from '../window';
import { startOf } from './difference';
import {
  eventOf,
  hasBothRequests,
  inferred,
  readPast,
  stoppedShortOf,
  type Explanation,
  type BreakContext,
  type CauseTest,
} from './break-context';

// Causes that a trace leaves out, told from the bill and from what happened around the break.

/** From this version on Claude chooses whether to think, so a reply shows nothing of the setting. */
const ADAPTIVE_THINKING_VERSION = 4.6;
/** A request can leave well after the record that gives it its time. */
const NEARLY_EXPIRED_SHARE = 0.8;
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

/** OpenAI's longer retention is neither recorded by most traces nor promised. */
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

const rewound: CauseTest = (context) => {
  const event = eventOf(context, 'rewind');
  return (
    event && inferred('rewind', `The conversation went back to an earlier point at line ${event.place.line}.`)
  );
};

/** With a thinking budget, every turn opens with thinking, so two openings that differ show a changed setting. */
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

const shrank: CauseTest = ({ before, facts, difference }) => {
  const { silentLoss, left, call } = facts;
  const tokens = before.inputTokens - facts.inputTokens;
  if (difference || (!silentLoss && (tokens <= 0 || left.length > 0))) return undefined;
  const opening = silentLoss
    ? `${aboutTokens(silentLoss.tokens)} left the window with no record of it`
    : `The window shrank by ${formatTokens(tokens)} tokens although the trace only adds to it`;
  if (silentLoss?.from !== 'thinking')
    return inferred('history-edited', `${opening}, so earlier content was cleared or reworded.`);
  const cause = traitsOf(call.model).dropsEarlierThinking ? 'thinking-dropped' : 'history-edited';
  return inferred(cause, `${opening}, which is about the size of the earlier thinking.`);
};

/**
 * All before the offset was read, so it is unchanged and alive, and the change lies after it. That alone
 * would also fit a miss on the provider's side, so it counts only where the agent had a reason to rebuild.
 */
const atOffset: CauseTest = (context) => {
  const { before, facts, readTokens, idleMs } = context;
  const prompt = eventOf(context, 'prompt');
  const isExact = cacheRulesOf(facts.call.model)?.isOptIn === true;
  const isStuck = before.cacheBreak?.tokenOffset === readTokens && before.cacheBreak.cause === 'unknown';
  if (!prompt || !isExact || isStuck || idleMs === null || readTokens === 0) return undefined;
  const opening = `At the prompt on line ${prompt.place.line}, with the cache still alive, reading stopped`;
  if (stoppedShortOf(context, historyStart(context))) {
    const evidence = `${opening} ahead of the recorded messages: in the system prompt, or in what the agent injects with it.`;
    return inferred('system-changed', evidence);
  }
  const block = readPast(context, historyStart(context)) ? blockAt(facts, readTokens)?.block : undefined;
  const evidence = `${opening} among the messages, near line ${block?.source.line}. One from there on was sent in another form.`;
  return block && inferred('history-edited', evidence);
};

/** Where both requests are whole, a change would show in them, so none is inferred. */
function whereUnrecorded(test: CauseTest): CauseTest {
  return (context) => (hasBothRequests(context) ? undefined : test(context));
}

export const CIRCUMSTANTIAL: CauseTest[] = [
  forgotten,
  evicted,
  ...[toolLoaded, rewound, thinkingToggled, restarted, shrank, atOffset].map(whereUnrecorded),
];

/** Says what was ruled out, and what could not be. */
export function unexplained(context: BreakContext): Explanation {
  const { before, idleMs, difference } = context;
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
  return inferred('unknown', `${seen} ${clock} ${hintAt(context)}`.trim());
}

function hintAt(context: BreakContext): string {
  const rules = cacheRulesOf(context.facts.call.model);
  if (rules && !rules.isOptIn) return 'This provider does not promise a hit.';
  const isRebuilt = context.readTokens === 0 && !hasBothRequests(context) && eventOf(context, 'prompt');
  return isRebuilt
    ? 'A full miss at a new prompt would fit new tools or a new system prompt, as after a restart.'
    : '';
}
