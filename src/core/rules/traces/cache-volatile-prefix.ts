import { frontDifferences } from '../../analysis/cache/difference';
import { missCostUsd } from '../../analysis/cache/economy';
import { isInTime, sharingOf, type Opening } from '../../analysis/cache/openings';
import { storedTokens } from '../../analysis/cache/stored';
import { textChangesOf } from '../../analysis/cache/text-change';
import type { Analysis } from '../../analysis/facts';
import { groupBy } from '../../basics/group';
import type { ReadTexts } from '../../model/block';
import type { Difference } from '../../model/cache';
import { describeDifference, describeTextChange } from '../../wording/cache-difference';
import { CHANGE_NAMES, remedyOf } from '../../wording/cache';
import { aboutTokens, plural } from '../../wording/quantities';
import { sum, sumUsd } from '../../basics/sums';
import type { Rule, RuleFinding } from './rule';

/** A guess. Texts are read back from the file, so only the largest groups are compared. */
const MOST_COMPARED = 3;
/** A guess: from one request to the next, a timestamp or an id keeps about its length. */
const MOST_GROWTH_BYTES = 32;

/** A timestamp or an id in the tools or the system prompt, which keeps conversations from sharing them. */
export const cacheVolatilePrefix: Rule = {
  id: 'cache-volatile-prefix',
  name: 'Volatile text in a cached prefix',
  check: (analysis, { textsOf }) => seenAcross(analysis, textsOf),
};

interface Edit {
  opening: Opening;
  difference: Difference;
  /** Equal for the edits of one block across conversations. */
  key: string;
  /** Those that would keep the conversations apart even without this one. */
  others: Difference[];
  unreadTokens: number;
}

function editsBetween(earlier: Opening | undefined, opening: Opening): Edit[] {
  const unreadTokens =
    Math.min(opening.layout.front.tokens, storedTokens(opening.facts)) - opening.facts.usage.cacheReadTokens;
  if (!earlier || !isInTime(earlier, opening) || unreadTokens <= 0) return [];
  const differences = frontDifferences(earlier.facts, opening.facts);
  const small = differences.filter(isSmallEdit);
  return small.map((difference) => ({
    opening,
    difference,
    key: `${opening.facts.call.model} ${difference.level} ${small.filter(({ level }) => level === difference.level).indexOf(difference)}`,
    others: differences.filter((other) => other !== difference),
    unreadTokens,
  }));
}

function isSmallEdit({ kind, before, after }: Difference): boolean {
  if (!before || !after || kind === 'tools-reordered') return false;
  return Math.abs(before.bytes - after.bytes) <= MOST_GROWTH_BYTES;
}

async function seenAcross(analysis: Analysis, textsOf: ReadTexts): Promise<RuleFinding[]> {
  const byModel = groupBy(sharingOf(analysis).openings, ({ facts }) => facts.call.model);
  const edits = [...byModel.values()].flatMap((openings) =>
    openings.flatMap((opening, index) => editsBetween(openings[index - 1], opening)),
  );
  const groups = groupBy(edits, ({ key }) => key);
  const findings: RuleFinding[] = [];
  for (const group of [...groups.values()].sort((a, b) => b.length - a.length).slice(0, MOST_COMPARED)) {
    const [{ opening, difference, others }] = group;
    const changes = await textChangesOf(difference, textsOf);
    const change = changes.find(({ values }) => values);
    if (!change || !difference.after) continue;
    const sentences = changes.map((each, index) => describeTextChange(each, index === 0));
    const isAlone = (edit: Edit): boolean =>
      edit.others.length === 0 && changes.every(({ values }) => values);
    const tokens = sum(group.map(({ unreadTokens }) => unreadTokens));
    const where = difference.level === 'tools' ? `the tool “${difference.after.label}”` : 'the system prompt';
    findings.push({
      severity: 'warning',
      title: `${CHANGE_NAMES[change.kind]} in the prefix: ${aboutTokens(tokens)} paid again`,
      message: `${plural(group.length, 'conversation')} could not read what an earlier one had cached, because ${where} differs. ${[...sentences, ...others.map(describeDifference)].join(' ')}`,
      remedy: remedyOf({ cause: 'system-changed' }, change.kind),
      file: difference.after.source.file,
      line: difference.after.source.line,
      at: { thread: opening.thread, call: 0 },
      blockIds: [difference.after.id],
      tokens,
      costUsd: sumUsd(
        group.map((edit) => missCostUsd(edit.opening.facts, isAlone(edit) ? edit.unreadTokens : 0)),
      ),
    });
  }
  return findings;
}
