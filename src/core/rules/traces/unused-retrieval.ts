import { firstCallOf, type Activity } from '../../analysis/activity/actions';
import type { Analysis, Carried, ThreadFacts } from '../../analysis/facts';
import type { Block } from '../../model/block';
import { aboutTokens, formatShare, quote } from '../../wording/quantities';
import { fileNameOf } from '../../basics/file-name';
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
/** Long words, names and numbers: what a text can be told by. */
const TERM = /[A-Za-z_]\w{6,}|\d[\d,.]{2,}\d/g;
/** Guesses: a text with fewer terms cannot be told by them, and one shared term may be chance. */
const LEAST_TERMS_TO_JUDGE = 10;
const LEAST_TERMS_FOR_USE = 2;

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
  const said = thread.calls.flatMap(({ call, index }) => call.reply.map((block) => ({ block, index })));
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
  said: { block: Block; index: number }[],
  context: RuleContext,
): Promise<Carried[]> {
  const texts = await context.textsOf(said.map(({ block }) => block));
  const firstSaid = new Map<string, number>();
  for (const { block, index } of said)
    for (const term of termsIn(texts.get(block) ?? '')) if (!firstSaid.has(term)) firstSaid.set(term, index);
  const candidates = await withTexts(
    context,
    items.map((carried) => ({ thread, carried })),
  );
  const isUnused = ({ carried, text }: { carried: Carried; text: string }): boolean => {
    const call = firstCallOf(carried);
    const terms = [...termsIn(text)];
    // A word that the model had used before it saw the text need not come from the text.
    const takenUp = terms.filter((term) => (firstSaid.get(term) ?? -1) >= call);
    if (terms.length < LEAST_TERMS_TO_JUDGE || takenUp.length >= LEAST_TERMS_FOR_USE) return false;
    const name = fileNameOf(carried.block.path ?? '').replace(/\.\w+$/, '');
    return !name || !said.some(({ block, index }) => index >= call && texts.get(block)?.includes(name));
  };
  return candidates.filter(isUnused).map(({ carried }) => carried);
}

function termsIn(text: string): Set<string> {
  return new Set(text.toLowerCase().match(TERM));
}
