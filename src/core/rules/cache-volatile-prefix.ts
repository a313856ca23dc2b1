import { sum } from '../analysis/apportion';
import { sumUsd } from '../analysis/bill';
import { tailOf } from '../analysis/cache/content';
import { frontDifference, type Difference } from '../analysis/cache/difference';
import { missCostUsd } from '../analysis/cache/economy';
import { isInTime, openingsOf, type Opening } from '../analysis/cache/openings';
import { storedTokens } from '../analysis/cache/stored';
import { describeTextChange, textChangeOf } from '../analysis/cache/text-change';
import type { Analysis, CallFacts } from '../analysis/facts';
import { groupBy } from '../analysis/group';
import { CHANGE_NAMES, remedyOf } from '../model/cache';
import { formatTokens, plural } from '../model/display';
import { findVolatile } from '../model/volatile';
import type { ReadTexts, Rule, RuleFinding } from './rule';

const MOST_COMPARED = 3;
/** A timestamp or an id keeps about its length. */
const MOST_GROWTH_BYTES = 32;
/** Words just ahead of a value that say that it is this request's own, and no example. */
const CUE =
  /\b(?:now|current (?:date and |local )?(?:date)?time|timestamp|(?:request|session|run|trace)[ _-]?id)\b(?: is)?\W{0,6}$/i;
const CUE_CHARS = 40;

/** A timestamp or an id in the tools or the system prompt, which keeps conversations from sharing them. */
export const cacheVolatilePrefix: Rule = {
  id: 'cache-volatile-prefix',
  name: 'Volatile text in a cached prefix',
  check(analysis, { textsOf }) {
    const only = analysis.totals.calls === 1 ? analysis.threads[0]?.calls[0] : undefined;
    return only ? suspectedIn(only, textsOf) : seenAcross(analysis, textsOf);
  },
};

/** One request cannot show that a value changes, so only one that is labelled as the present time or run counts. */
async function suspectedIn(facts: CallFacts, textsOf: ReadTexts): Promise<RuleFinding[]> {
  const tokens = storedTokens(facts);
  const blocks = tailOf(facts.preamble).flatMap(({ carried: { block }, offsetTokens }) =>
    block.kind === 'text' && offsetTokens < tokens ? block : [],
  );
  const texts = await textsOf(blocks);
  for (const block of blocks) {
    const text = texts.get(block) ?? '';
    const found = findVolatile(text).find(({ charOffset }) =>
      CUE.test(text.slice(Math.max(0, charOffset - CUE_CHARS), charOffset)),
    );
    if (!found) continue;
    return [
      {
        severity: 'warning',
        title: `${CHANGE_NAMES[found.kind]} stands in the cached prefix`,
        message: `The system prompt holds “${found.text}”, inside the ${formatTokens(tokens, 'estimated')} tokens that this request caches. Whenever it changes, the next request pays for the prefix again from there on.`,
        remedy: remedyOf('system-changed', found.kind),
        file: block.source.file,
        line: block.source.line,
        at: { thread: 0, call: 0 },
        blockIds: [block.id],
        tokens,
      },
    ];
  }
  return [];
}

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
  const byModel = groupBy(openingsOf(analysis), ({ facts }) => facts.call.model);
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
      title: `${CHANGE_NAMES[change.kind]} in the prefix: ${formatTokens(tokens, 'estimated')} tokens paid again`,
      message: `${plural(group.length, 'conversation')} could not read what an earlier one had cached, because ${where} differs. ${describeTextChange(change)}`,
      remedy: remedyOf('system-changed', change.kind),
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
