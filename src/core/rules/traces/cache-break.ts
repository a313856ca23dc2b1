import { differencesAt } from '../../analysis/cache/breaks';
import { lossesOf } from '../../analysis/cache/summary';
import { textChangesOf } from '../../analysis/cache/text-change';
import type { Analysis, CallFacts, ThreadFacts } from '../../analysis/facts';
import {
  isEdit,
  type BreakCause,
  type CacheBreak,
  type CacheLoss,
  type ChangeKind,
  type Difference,
  type TextChangeKind,
} from '../../model/cache';
import type { Place, ReadTexts } from '../../model/block';
import { CAUSE_NAMES, changeRemedyOf, remedyOf } from '../../wording/cache';
import { describeTextChange } from '../../wording/cache-difference';
import { formatTokens, formatUsd } from '../../wording/quantities';
import { callName } from './evidence';
import type { Rule, RuleFinding } from './rule';

/** The run asked for these, so no saving is claimed. */
const INTENDED: BreakCause[] = ['compaction', 'rewind'];
const HARD_TO_AVOID: BreakCause[] = [...INTENDED, 'thinking-dropped'];

/** A difference, with what its texts add. */
interface Edit {
  kind: ChangeKind | TextChangeKind;
  sentence: string;
}

/** One finding for each cause, with the total of its breaks. */
export const cacheBreak: Rule = {
  id: 'cache-break',
  name: 'Cache break',
  lacks: ({ threads }) =>
    threads.some(({ calls }) => calls.some(({ cacheBasis }) => cacheBasis))
      ? undefined
      : 'The trace has no cache counts for its calls, and its cache cannot be predicted.',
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
  const isIntended = INTENDED.includes(cause);
  const hasEdits = !isIntended && [cause, ...largest.otherCauses].some(isEdit);
  const differences = hasEdits ? differencesAt(thread.calls, facts) : [];
  const edits = (await Promise.all(differences.map((difference) => editsOf(difference, textsOf)))).flat();
  const changed = isEdit(cause) ? differences[0]?.after : undefined;
  const { file, line } = placeOf(facts, changed?.source);
  const sentences = [
    openingOf(loss, largest, callName(thread, at.call)),
    largest.evidence,
    ...edits.map(({ sentence }) => sentence),
    loss.shared,
    !isIntended && savingAloneOf(loss),
  ];
  return {
    severity: HARD_TO_AVOID.includes(cause) ? 'info' : 'warning',
    title: `${cause === 'unknown' ? 'Unexplained cache break' : CAUSE_NAMES[cause]}${breaks > 1 ? `, ${breaks} times` : ''}: ${formatTokens(lostTokens, loss.basis)} cached tokens lost`,
    message: sentences.filter(Boolean).join(' '),
    remedy: remediesOf(largest, edits),
    file,
    line,
    at,
    blockIds: changed ? [changed.id] : undefined,
    tokens: lostTokens,
    costUsd: isIntended ? undefined : loss.savedAloneUsd,
  };
}

async function editsOf(difference: Difference, textsOf: ReadTexts): Promise<Edit[]> {
  const changes = await textChangesOf(difference, textsOf);
  if (changes.length === 0) return [{ kind: difference.kind, sentence: '' }];
  return changes.map((change, index) => ({
    kind: change.kind === 'text' ? difference.kind : change.kind,
    sentence: describeTextChange(change, index === 0),
  }));
}

function openingOf({ breaks, lostTokens, basis }: CacheLoss, largest: CacheBreak, call: string): string {
  const total = formatTokens(lostTokens, basis);
  return breaks === 1
    ? `The cache broke at ${call}, which lost ${total} tokens.`
    : `${breaks} calls lost ${total} cached tokens in all, and ${call} lost the most: ${formatTokens(largest.lostTokens, largest.basis)}.`;
}

/** Empty where ending the cause would save all that it cost. */
function savingAloneOf({ extraCostUsd, savedAloneUsd }: CacheLoss): string {
  const [lost, saved] = [formatUsd(extraCostUsd, 'estimated'), formatUsd(savedAloneUsd, 'estimated')];
  return lost === saved
    ? ''
    : `The loss cost ${lost}. Other causes stand behind this one, so ending it alone saves ${saved}.`;
}

function remediesOf(largest: CacheBreak, edits: Edit[]): string {
  const first = remedyOf(largest, edits[0]?.kind);
  const others = edits.flatMap(({ kind }) => changeRemedyOf(kind) ?? []);
  return [...new Set([first, ...others])].join(' ');
}

/** The block that differs, where it is written in this request. A moved block keeps the place where it first stood. */
function placeOf({ call }: CallFacts, changed: Place | undefined): Place {
  return changed?.file === call.source.file && changed.line > call.source.line ? changed : call.source;
}
