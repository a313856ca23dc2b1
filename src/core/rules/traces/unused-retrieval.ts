import { firstCallOf, type Activity } from '../../analysis/activity/actions';
import { saidIn, unusedTestOf, type Said } from '../../analysis/activity/output-use';
import type { Analysis, Carried, ThreadFacts } from '../../analysis/facts';
import { aboutTokens, formatShare, quote } from '../../wording/quantities';
import { sum, tokensIn } from '../../basics/sums';
import type { Rule, RuleContext, RuleFinding } from './rule';
import { withTexts, worthwhile } from './savings';

// Whatever cannot be checked counts as used, so the share that is reported is an upper bound.

/** Guesses, set so that the rule speaks only where most of several sizeable items went unused. */
const LEAST_USED_SHARE = 1 / 3;
const LEAST_ITEMS = 3;
const LEAST_ITEM_TOKENS = 200;
/** Guesses that bound how much text is read back from the file. */
const MOST_THREADS = 3;
const MOST_SAID_BYTES = 400_000;

export const unusedRetrieval: Rule = {
  id: 'unused-retrieval',
  name: 'Retrieved material that nothing refers to',
  lacks: ({ trace }) =>
    trace.blocks.some(({ layer }) => layer === 'retrieved')
      ? undefined
      : 'The trace holds no retrieved material.',
  async check(analysis, context) {
    const findings: RuleFinding[] = [];
    // A sub-agent is there to read much and report little.
    const own = context.activities.filter(({ thread }) => thread.thread.parentId === null);
    for (const activity of own.slice(0, MOST_THREADS))
      findings.push(...(await checkThread(activity, analysis, context)));
    return findings;
  },
};

async function checkThread(
  { thread, own }: Activity,
  analysis: Analysis,
  context: RuleContext,
): Promise<RuleFinding[]> {
  if (thread.totals.outputTokens > MOST_SAID_BYTES) return [];
  // Until the model has answered in words, it is still gathering.
  const answeredAt = thread.calls.findLastIndex(({ call: { reply } }) => reply.at(-1)?.kind === 'text');
  const retrieved = own.filter((item) => item.block.layer === 'retrieved' && firstCallOf(item) <= answeredAt);
  const said = saidIn(thread);
  if (retrieved.length < LEAST_ITEMS || sum(said.map(({ block }) => block.bytes)) > MOST_SAID_BYTES)
    return [];
  const usedShare = (unused: Carried[]): number => 1 - tokensIn(unused) / tokensIn(retrieved);
  const lastTouches = new Map(said.map(({ block, index }) => [block.path, index]));
  const doubtful = retrieved.filter((item) => {
    const { path, kind } = item.block;
    const isTouched = path !== undefined && (lastTouches.get(path) ?? -1) >= firstCallOf(item);
    return kind !== 'media' && item.tokens >= LEAST_ITEM_TOKENS && !isTouched;
  });
  if (!(usedShare(doubtful) < LEAST_USED_SHARE)) return [];
  const unused = await unreferenced(thread, doubtful, said, context);
  if (unused.length < LEAST_ITEMS || usedShare(unused) >= LEAST_USED_SHARE) return [];
  const wastes = unused
    .filter((item) => !context.claimed.has(item))
    .map((item) => context.pricer.price(thread, item));
  return worthwhile(analysis, [wastes]).map(({ items: [largest], finding }) => ({
    ...finding,
    title: `Retrieved text went unused: ${formatShare(usedShare(unused), 'estimated')} was referred to`,
    message:
      `No later reply or call names or quotes ${unused.length} of the ${retrieved.length} retrieved items, ${aboutTokens(tokensIn(unused))} ` +
      `of ${aboutTokens(tokensIn(retrieved))}. The costliest is ${quote(largest.carried.block.label)}.`,
    remedy:
      'Retrieve fewer items, or list titles first and fetch on demand. A model can also use a text without a trace of its words.',
    remedyKind: 'select',
  }));
}

async function unreferenced(
  thread: ThreadFacts,
  items: Carried[],
  said: Said[],
  context: RuleContext,
): Promise<Carried[]> {
  const isUnused = await unusedTestOf(said, context.textsOf);
  const candidates = await withTexts(
    context,
    items.map((carried) => ({ thread, carried })),
  );
  return candidates.flatMap(({ carried, text }) => (isUnused(carried, text) ? carried : []));
}
