import { differenceAt } from '../../analysis/cache/breaks';
import { lossesOf } from '../../analysis/cache/summary';
import { describeTextChange, textChangeOf } from '../../analysis/cache/text-change';
import type { Analysis, CallFacts, ThreadFacts } from '../../analysis/facts';
import { isEdit, type BreakCause, type CacheBreak, type CacheLoss } from '../../model/cache';
import type { Place, ReadTexts } from '../../model/block';
import { CAUSE_NAMES, remedyOf } from '../../wording/cache';
import { formatTokens } from '../../wording/quantities';
import { callName } from './evidence';
import type { Rule, RuleFinding } from './rule';

/** The run asked for these, so no saving is claimed. */
const INTENDED: BreakCause[] = ['compaction', 'rewind'];
const HARD_TO_AVOID: BreakCause[] = [...INTENDED, 'thinking-dropped', 'unknown'];

/** One finding for each cause, with the total of its breaks. */
export const cacheBreak: Rule = {
  id: 'cache-break',
  name: 'Cache break',
  lacks: ({ threads }) =>
    threads.some(({ calls }) => calls.some(({ cacheBasis }) => cacheBasis))
      ? undefined
      : 'The trace has no billed usage, and its cache cannot be predicted.',
  async check(analysis, { textsOf }) {
    const findings: RuleFinding[] = [];
    for (const loss of lossesOf(analysis.threads)) findings.push(await describe(loss, analysis, textsOf));
    return findings;
  },
};

async function describe(loss: CacheLoss, { threads }: Analysis, textsOf: ReadTexts): Promise<RuleFinding> {
  const { cause, breaks, lostTokens, largestAt: at } = loss;
  const thread = threads[at.thread] as ThreadFacts;
  const facts = thread.calls[at.call] as CallFacts;
  const largest = facts.cacheBreak as CacheBreak;
  const difference = isEdit(cause) ? differenceAt(thread.calls, facts) : null;
  const textChange = difference && (await textChangeOf(difference, textsOf));
  const total = formatTokens(lostTokens, loss.basis);
  const call = callName(thread, at.call);
  const opening =
    breaks === 1
      ? `The cache broke at ${call}, which lost ${total} tokens.`
      : `${breaks} calls lost ${total} cached tokens in all, and ${call} lost the most: ${formatTokens(largest.lostTokens, largest.basis)}.`;
  const { file, line } = placeOf(facts, difference?.after?.source);
  return {
    severity: HARD_TO_AVOID.includes(cause) ? 'info' : 'warning',
    title: `${CAUSE_NAMES[cause]}${breaks > 1 ? `, ${breaks} times` : ''}: ${total} cached tokens lost`,
    message: [opening, largest.evidence, ...(textChange ? [describeTextChange(textChange)] : [])].join(' '),
    remedy: remedyOf(largest, textChange && textChange.kind !== 'text' ? textChange.kind : difference?.kind),
    file,
    line,
    at,
    blockIds: difference?.after ? [difference.after.id] : undefined,
    tokens: lostTokens,
    costUsd: INTENDED.includes(cause) ? undefined : loss.extraCostUsd,
    isUnexplained: cause === 'unknown' || undefined,
  };
}

/** The block that differs, where it is written in this request. A moved block keeps the place where it first stood. */
function placeOf({ call }: CallFacts, changed: Place | undefined): Place {
  return changed?.file === call.source.file && changed.line > call.source.line ? changed : call.source;
}
