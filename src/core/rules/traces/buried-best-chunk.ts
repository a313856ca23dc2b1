import { firstCallOf } from '../../analysis/activity/actions';
import { groupBy } from '../../basics/group';
import { plural, quote } from '../../wording/quantities';
import { callName, pointAt } from './evidence';
import type { Rule } from './rule';
import { withTexts } from './savings';

/** A guess, near the ten documents of the shortest lists in Liu et al. (2024). */
const LEAST_CHUNKS = 8;
/** A guess. A retriever orders all its lists alike, so a few tell. */
const MOST_LISTS = 8;
/** About the shortest prompts in Liu et al. (2024). */
const LEAST_TOKENS = 1500;
/** A guess at the share of the list, at each end, that is not its middle. */
const END_SHARE = 0.25;
/** A bare whole-number "score" is more often a count of votes than a relevance. */
const RANKING =
  /\b(?:(rank)["']?\s?[:=]\s?["']?(\d+)\b|(\w{0,20}(?:score|similarity|relevance|distance))["']?\s?[:=]\s?["']?(\d+\.\d+))/gi;
const LOWER_IS_BETTER = /rank$|distance$/;
const RETRIEVER = /search|retriev|query|lookup|recall|rag/i;

export const buriedBestChunk: Rule = {
  id: 'buried-best-chunk',
  name: 'The best chunk is in the middle',
  async check(_, context) {
    const candidates = context.activities.flatMap(({ thread, large }) =>
      large
        .filter(({ tokens, block: { kind, layer, path, toolName = '' } }) => {
          if (tokens < LEAST_TOKENS || path !== undefined) return false;
          return kind === 'toolResult' ? RETRIEVER.test(toolName) : layer === 'user' || layer === 'retrieved';
        })
        .map((carried) => ({ thread, carried })),
    );
    const [first, ...others] = (await withTexts(context, candidates, MOST_LISTS)).flatMap(
      ({ text, ...candidate }) => {
        const best = buriedBest(text);
        return best ? { ...candidate, ...best } : [];
      },
    );
    if (!first) return [];
    const { thread, carried, place, count, key } = first;
    return [
      {
        severity: 'info',
        title: `The best chunk is buried: number ${place} of ${count}`,
        message:
          `${quote(carried.block.label)}, at ${callName(thread, firstCallOf(carried))}, lists ${count} chunks, and the best by its own ` +
          `${quote(key)} is number ${place}.${others.length > 0 ? ` The same holds for ${plural(others.length, 'more list')}.` : ''}`,
        remedy:
          'Send fewer chunks, with the best first or last. The risk is a heuristic: Liu et al. (2024) saw it on GPT-3.5, and later studies are mixed.',
        remedyKind: 'select',
        ...pointAt(thread, [carried, ...others.map((other) => other.carried)]),
      },
    ];
  },
};

function buriedBest(text: string): { key: string; place: number; count: number } | undefined {
  const marks = Array.from(text.matchAll(RANKING), ([, rankKey, rank, key, score]) => ({
    key: (rankKey ?? key ?? '').toLowerCase(),
    value: Number(rank ?? score),
  }));
  const buried = [...groupBy(marks, ({ key }) => key)]
    .filter(([, group]) => group.length >= LEAST_CHUNKS)
    .map(([key, group]) => {
      const merits = group.map(({ value }) => (LOWER_IS_BETTER.test(key) ? -value : value));
      const best = merits.reduce((a, b) => Math.max(a, b));
      const margin = merits.length * END_SHARE;
      const isBuried = merits.indexOf(best) >= margin && merits.lastIndexOf(best) < merits.length - margin;
      return isBuried ? { key, place: merits.indexOf(best) + 1, count: merits.length } : undefined;
    });
  // A list that was reranked is in order by one of its scores, and out of order by the other.
  return buried.every(Boolean) ? buried[0] : undefined;
}
