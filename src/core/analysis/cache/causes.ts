import { cachedTokens, type BreakCause, type CacheControl, type Difference } from '../../model/cache';
import { describeDifference } from '../../wording/cache-difference';
import { formatDuration, formatTokens } from '../../wording/quantities';
import { cacheRulesOf } from '../../providers/cache-rules';
import type { CallFacts } from '../facts';
import { tailOf } from '../window';
import { sharesPosition } from './content';
import { CIRCUMSTANTIAL, rewound, unexplained } from './evidence';
import {
  eventOf,
  hasBothRequests,
  inferred,
  type Explanation,
  type BreakContext,
  type CauseTest,
} from './break-context';
import { storedTokens } from './stored';

/** These name a particular kind of edit to the history. */
const EDITS: BreakCause[] = ['compaction', 'rewind', 'thinking-dropped'];

/** The first cause that holds, from the most certain on. */
export function explain(context: BreakContext): Explanation {
  return firstOf([stated, ...RECORDED, ...CIRCUMSTANTIAL], context) ?? unexplained(context);
}

function firstOf(tests: CauseTest[], context: BreakContext): Explanation | undefined {
  for (const test of tests) {
    const explanation = test(context);
    if (explanation) return explanation;
  }
  return undefined;
}

/** The provider says only which part of the request changed. Our own evidence is added where it agrees. */
const stated: CauseTest = (context) => {
  const { cause, words } = context.facts.call.statedMiss ?? {};
  if (!cause) return undefined;
  const own = firstOf([modelChanged, compacted, requestChanged, ...CIRCUMSTANTIAL], context);
  const agrees = own && (own.cause === cause || (cause === 'history-edited' && EDITS.includes(own.cause)));
  const evidence = `The provider reported ${words}.${agrees ? ` ${own.evidence}` : ''}`;
  return { ...(agrees ? own : { cause }), certainty: 'stated', evidence };
};

function compared(context: BreakContext, cause: BreakCause, evidence: string): Explanation {
  return { cause, certainty: hasBothRequests(context) ? 'proven' : 'inferred', evidence };
}

const modelChanged: CauseTest = (context) => {
  const [first] = context.differences;
  return first?.kind === 'model' ? explainDifference(context, first) : undefined;
};

const compacted: CauseTest = (context) => {
  const event = eventOf(context, 'compaction', 'microcompaction');
  const what = event?.kind === 'compaction' ? 'The history was compacted' : 'Old tool results were cleared';
  return event && compared(context, 'compaction', `${what} at line ${event.place.line}.`);
};

export const expired: CauseTest = (context) => {
  const { before, idleMs, longEndTokens, readTokens } = context;
  const rules = cacheRulesOf(before.call.model);
  // Under mixed lifetimes the short one explains only a loss that spares the long-lived part.
  const long = readTokens < longEndTokens ? rules?.lifetimes.find(({ isLong }) => isLong) : undefined;
  const lifetime = long ?? before.lifetime;
  if (!lifetime || idleMs === null || idleMs <= lifetime.ms) return undefined;
  const limit = formatDuration(lifetime.ms);
  const overMs = Math.max(1000, idleMs - lifetime.ms);
  const idle = overMs < 60_000 ? `${limit} ${formatDuration(overMs)}` : formatDuration(idleMs);
  const kept = rules?.matching === 'anyPrefix' ? `usual lifetime of about ${limit}` : `lifetime of ${limit}`;
  const evidence = `The call came ${idle} after the one before, past the cache's ${kept}.`;
  return {
    ...inferred('expired', evidence),
    longerTtl: rules?.lifetimes.find(({ ms }) => ms >= idleMs)?.ttl,
  };
};

const requestChanged: CauseTest = (context) => {
  const [first] = context.differences;
  return first && accountsForLoss(context, first) ? explainDifference(context, first) : undefined;
};

/** The cause that a difference stands for. */
export function explainDifference(context: BreakContext, difference: Difference): Explanation {
  const named = (cause: BreakCause, evidence = describeDifference(difference)): Explanation => ({
    ...compared(context, cause, evidence),
    difference,
  });
  const { kind, level, before } = difference;
  if (kind === 'model') return named('model-changed');
  if (kind === 'setting') return named('settings-changed');
  if (level !== 'messages') return named(level === 'tools' ? 'tools-changed' : 'system-changed');
  const compaction = compacted(context);
  if (compaction) return named('compaction', compaction.evidence);
  if (before?.kind === 'thinking' && eventOf(context, 'thinking-dropped'))
    return named('thinking-dropped', 'Earlier thinking was left out, which moves all after it.');
  const rewind = rewound(context);
  if (rewind) return named('rewind', rewind.evidence);
  return named(before?.kind === 'toolDefinition' ? 'tools-changed' : 'history-edited');
}

/**
 * Whether a change explains where reading stopped. With markers, reading falls back to any earlier marker. Without,
 * at least half of the lost tokens must lie after the change, which is a guess.
 */
function accountsForLoss({ before, readTokens }: BreakContext, { tokenOffset }: Difference): boolean {
  const rules = cacheRulesOf(before.call.model);
  if (rules?.matching === 'breakpoints' || tokenOffset < (rules?.leastTokens ?? 0)) return true;
  return tokenOffset - readTokens <= storedTokens(before) - tokenOffset;
}

/** The provider looks for a cached prefix only at each marker, and a few blocks back from it. */
const outOfReach: CauseTest = (context) => {
  const { before, facts } = context;
  const cacheControl = markersOf(facts);
  const rules = cacheRulesOf(facts.call.model);
  if (rules?.matching !== 'breakpoints') return undefined;
  if (facts.call.cacheControl && !cacheControl && markersOf(before))
    return compared(
      context,
      'settings-changed',
      'This request has no cache marker, and the one before it had.',
    );
  const added = tailOf(facts.history, (slot) => slot.firstCall > before.index);
  // When the whole history is sized again, as for another tokenizer, every block looks new.
  if (added[0] && !added[0].previous && before.history) return undefined;
  const marked = new Set(cacheControl?.markers.map(({ block }) => block));
  const nearest = added.findIndex(({ carried }) => marked.has(carried.block));
  if (cacheControl && !cacheControl.automatic && nearest < 0) return markerMovedBack(context);
  const positions = added
    .slice(0, nearest < 0 ? undefined : nearest + 1)
    .filter((slot) => !sharesPosition(slot));
  if (positions.length < rules.lookBackPositions) return undefined;
  const evidence = `${positions.length} blocks were added between the last entry and the next marker, and a marker looks back over only ${rules.lookBackPositions}.`;
  return cacheControl
    ? compared(context, 'lookback-exceeded', evidence)
    : inferred('lookback-exceeded', evidence);
};

/** Undefined for a request without markers. A gateway may still have added some. */
function markersOf({ call: { cacheControl } }: CallFacts): CacheControl | undefined {
  return cacheControl?.automatic || cacheControl?.markers.length ? cacheControl : undefined;
}

function markerMovedBack(context: BreakContext): Explanation | undefined {
  const { before, facts } = context;
  const [was, is] = [before, facts].map(({ call }) => call.cacheControl?.markers.at(-1)?.block);
  const reach = cachedTokens(facts.usage);
  const hasMoved = was !== is || before.call.cacheControl?.automatic;
  if (!hasMoved || reach >= cachedTokens(before.usage)) return undefined;
  const at = formatTokens(reach, facts.cacheBasis ?? 'estimated');
  return compared(
    context,
    'settings-changed',
    `The last cache marker moved back to ${at}, and nothing after it is read.`,
  );
}

/** Causes that the trace records, or that follow from what it records. */
const RECORDED = [modelChanged, compacted, expired, requestChanged, outOfReach];
