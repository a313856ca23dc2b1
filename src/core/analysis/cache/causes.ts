import type { BreakCause, CacheControl } from '../../model/cache';
import { formatDuration, formatTokens } from '../../wording/quantities';
import { cacheRulesOf, type CacheLevel } from '../../providers/cache-rules';
import type { CallFacts } from '../facts';
import { tailOf } from '../window';
import { sharesPosition } from './content';
import type { Difference } from './difference';
import { describeDifference } from './difference-words';
import { CIRCUMSTANTIAL, unexplained } from './evidence';
import {
  eventOf,
  hasBothRequests,
  inferred,
  type Explanation,
  type BreakContext,
  type CauseTest,
} from './break-context';
import { reportedTokens, storedTokens } from './stored';

const CAUSE_OF_LEVEL: Record<CacheLevel, BreakCause> = {
  tools: 'tools-changed',
  system: 'system-changed',
  messages: 'history-edited',
};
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

/** The provider names only a level, so the trace's own account is added where it agrees. */
const stated: CauseTest = (context) => {
  const { cause, words } = context.facts.call.statedMiss ?? {};
  if (!cause) return undefined;
  const own = firstOf([modelChanged, compacted, requestChanged, ...CIRCUMSTANTIAL], context);
  const agrees = own && (own.cause === cause || (cause === 'history-edited' && EDITS.includes(own.cause)));
  const evidence = `The provider reported ${words}.${agrees ? ` ${own.evidence}` : ''}`;
  return { cause: agrees ? own.cause : cause, certainty: 'stated', evidence };
};

function compared(context: BreakContext, cause: BreakCause, evidence: string): Explanation {
  return { cause, certainty: hasBothRequests(context) ? 'proven' : 'inferred', evidence };
}

const modelChanged: CauseTest = (context) =>
  context.difference?.kind === 'model'
    ? compared(context, 'model-changed', describeDifference(context.difference))
    : undefined;

const compacted: CauseTest = (context) => {
  const event = eventOf(context, 'compaction', 'microcompaction');
  const what = event?.kind === 'compaction' ? 'The history was compacted' : 'Old tool results were cleared';
  return event && compared(context, 'compaction', `${what} at line ${event.place.line}.`);
};

const expired: CauseTest = (context) => {
  const { before, idleMs, longEndTokens, readTokens, difference } = context;
  const rules = cacheRulesOf(before.call.model);
  // Under mixed lifetimes the short one explains only a loss that spares the long-lived part.
  const long = readTokens < longEndTokens ? rules?.lifetimes.find(({ isLong }) => isLong) : undefined;
  const lifetime = long ?? before.lifetime;
  if (!lifetime || idleMs === null || idleMs <= lifetime.ms) return undefined;
  const limit = formatDuration(lifetime.ms);
  const overMs = Math.max(1000, idleMs - lifetime.ms);
  const idle = overMs < 60_000 ? `${limit} ${formatDuration(overMs)}` : formatDuration(idleMs);
  const kept = rules?.matching === 'anyPrefix' ? `usual lifetime of about ${limit}` : `lifetime of ${limit}`;
  const also = difference
    ? ` That alone loses it, but the request changed too. ${describeDifference(difference)}`
    : '';
  const evidence = `The call came ${idle} after the one before, past the cache's ${kept}.${also}`;
  return {
    ...inferred('expired', evidence),
    longerTtl: rules?.lifetimes.find(({ ms }) => ms >= idleMs)?.ttl,
  };
};

const requestChanged: CauseTest = (context) => {
  const { difference } = context;
  if (!difference || !accountsForLoss(context, difference)) return undefined;
  const { kind, level, before } = difference;
  if (kind === 'setting') return compared(context, 'settings-changed', describeDifference(difference));
  if (level === 'messages' && before?.kind === 'thinking' && eventOf(context, 'thinking-dropped')) {
    const evidence =
      'This model leaves out earlier thinking once a new prompt arrives, which moves all after it.';
    return compared(context, 'thinking-dropped', evidence);
  }
  const rewind = level === 'messages' && eventOf(context, 'rewind');
  if (rewind)
    return compared(
      context,
      'rewind',
      `The conversation went back to an earlier point at line ${rewind.place.line}.`,
    );
  const cause = before?.kind === 'toolDefinition' ? 'tools-changed' : CAUSE_OF_LEVEL[level];
  return compared(context, cause, describeDifference(difference));
};

/** Reading falls back to a marker, however far. Without markers it stops near the change, or something else is at work. */
function accountsForLoss({ before, readTokens }: BreakContext, { tokenOffset }: Difference): boolean {
  const rules = cacheRulesOf(before.call.model);
  if (rules?.matching === 'breakpoints' || tokenOffset < (rules?.leastTokens ?? 0)) return true;
  return tokenOffset - readTokens <= storedTokens(before) - tokenOffset;
}

/** An entry is found only from a marker at or shortly after its end. */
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
  // Blocks that were only sized again have not been added.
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

/** Undefined for a request with none, whose bill may still show those that a gateway added. */
function markersOf({ call: { cacheControl } }: CallFacts): CacheControl | undefined {
  return cacheControl?.automatic || cacheControl?.markers.length ? cacheControl : undefined;
}

function markerMovedBack(context: BreakContext): Explanation | undefined {
  const { before, facts } = context;
  const [was, is] = [before, facts].map(({ call }) => call.cacheControl?.markers.at(-1)?.block);
  const reach = reportedTokens(facts);
  const hasMoved = was !== is || before.call.cacheControl?.automatic;
  if (!hasMoved || reach >= reportedTokens(before)) return undefined;
  const at = formatTokens(reach, facts.cacheBasis ?? 'estimated');
  return compared(
    context,
    'settings-changed',
    `The last cache marker moved back to ${at}, and nothing after it is read.`,
  );
}

/** Causes that the trace records, or that follow from what it records. */
const RECORDED = [modelChanged, compacted, expired, requestChanged, outOfReach];
