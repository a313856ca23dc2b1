import { frontDifference, type Difference } from '../../analysis/cache/difference';
import { missCostUsd } from '../../analysis/cache/economy';
import { isInTime, sharingOf, type Opening } from '../../analysis/cache/openings';
import { storedTokens } from '../../analysis/cache/stored';
import { describeTextChange, textChangeOf } from '../../analysis/cache/text-change';
import type { Analysis } from '../../analysis/facts';
import { groupBy } from '../../basics/group';
import type { ReadTexts } from '../../model/block';
import { CHANGE_NAMES, remedyOf } from '../../wording/cache';
import { aboutTokens, plural } from '../../wording/quantities';
import { sum, sumUsd } from '../../basics/sums';
import type { Rule, RuleFinding } from './rule';

const MOST_COMPARED = 3;
/** A timestamp or an id keeps about its length. */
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
  unreadTokens: number;
}

function editBetween(earlier: Opening | undefined, opening: Opening): Edit[] {
  const difference = earlier && isInTime(earlier, opening) && frontDifference(earlier.facts, opening.facts);
  if (!difference || !difference.before || !difference.after) return [];
  const unreadTokens =
    Math.min(opening.layout.front.tokens, storedTokens(opening.facts)) - opening.facts.usage.cacheReadTokens;
  const isSmall = Math.abs(difference.before.bytes - difference.after.bytes) <= MOST_GROWTH_BYTES;
  return isSmall && unreadTokens > 0 ? [{ opening, difference, unreadTokens }] : [];
}

async function seenAcross(analysis: Analysis, textsOf: ReadTexts): Promise<RuleFinding[]> {
  const byModel = groupBy(sharingOf(analysis).openings, ({ facts }) => facts.call.model);
  const edits = [...byModel.values()].flatMap((openings) =>
    openings.flatMap((opening, index) => editBetween(openings[index - 1], opening)),
  );
  const groups = groupBy(
    edits,
    ({ opening, difference }) => `${opening.facts.call.model} ${difference.level}`,
  );
  const findings: RuleFinding[] = [];
  for (const group of [...groups.values()].sort((a, b) => b.length - a.length).slice(0, MOST_COMPARED)) {
    const [{ opening, difference }] = group;
    const change = await textChangeOf(difference, textsOf);
    if (!change?.values || !difference.after) continue;
    const tokens = sum(group.map(({ unreadTokens }) => unreadTokens));
    const where = difference.level === 'tools' ? `the tool “${difference.after.label}”` : 'the system prompt';
    findings.push({
      severity: 'warning',
      title: `${CHANGE_NAMES[change.kind]} in the prefix: ${aboutTokens(tokens)} paid again`,
      message: `${plural(group.length, 'conversation')} could not read what an earlier one had cached, because ${where} differs. ${describeTextChange(change)}`,
      remedy: remedyOf({ cause: 'system-changed' }, change.kind),
      file: difference.after.source.file,
      line: difference.after.source.line,
      at: { thread: opening.thread, call: 0 },
      blockIds: [difference.after.id],
      tokens,
      costUsd: sumUsd(group.map((edit) => missCostUsd(edit.opening.facts, edit.unreadTokens))),
    });
  }
  return findings;
}
