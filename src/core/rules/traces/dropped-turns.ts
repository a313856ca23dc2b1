import type { CallFacts, Carried, ThreadFacts } from '../../analysis/facts';
import { slotAtCall } from '../../analysis/window';
import { aboutTokens, plural, quote } from '../../wording/quantities';
import { tokensIn } from '../../basics/sums';
import { callName, pointAt } from './evidence';
import type { Rule, RuleFinding } from './rule';

/** A guess at how many of one kind a reader acts on. */
const MOST_FINDINGS = 3;
/** A guess: less than this is a greeting or two. */
const LEAST_TOKENS = 200;

const isTurn = ({ block }: Carried): boolean =>
  block.kind !== 'thinking' && (block.layer === 'user' || block.layer === 'assistant');

export const droppedTurns: Rule = {
  id: 'dropped-turns',
  name: 'Turns dropped with no summary',
  check: ({ threads }) => threads.flatMap(checkThread).slice(0, MOST_FINDINGS),
};

function checkThread(thread: ThreadFacts): RuleFinding[] {
  const drops = thread.calls
    .filter(({ left }) => left.length > 0)
    .flatMap((call) => {
      const dropped = droppedAt(call, thread.calls[call.index - 1]);
      return dropped.length > 0 ? { call, dropped } : [];
    });
  const dropped = drops.flatMap((drop) => drop.dropped);
  const tokens = tokensIn(dropped);
  const [first] = drops;
  const example = dropped.find(({ block }) => block.kind === 'prompt') ?? dropped[0];
  if (!first || !example || tokens < LEAST_TOKENS) return [];
  return [
    {
      severity: example.block.kind === 'prompt' ? 'warning' : 'info',
      title: `${plural(dropped.length, 'block')} of history dropped with no summary`,
      message:
        `At ${callName(thread, first.call.index)}${drops.length > 1 ? ` and ${plural(drops.length - 1, 'later call')}` : ''}, older turns left the window ` +
        `(${aboutTokens(tokens)}) and no summary took their place. Among them is ${quote(example.block.label)}.`,
      remedy: 'Summarise what you drop, and always keep the task and its constraints.',
      remedyKind: 'compress',
      ...pointAt(thread, [example, ...dropped.filter((item) => item !== example)], first.call.index),
    },
  ];
}

/** What a sliding window cut: the newest turn stayed, so this is no rewind, and nothing came in its place. */
function droppedAt({ call, left, entered }: CallFacts, before: CallFacts | undefined): Carried[] {
  if (!before?.history || call.events.some(({ kind }) => kind === 'compaction' || kind === 'rewind'))
    return [];
  if (entered.some(({ block }) => block.layer === 'summary')) return [];
  const enteredHashes = new Set(entered.map(({ block }) => block.hash));
  const gone = left.filter(({ block }) => !enteredHashes.has(block.hash));
  const turns = gone.filter(isTurn);
  if (gone.includes(before.history.carried) || !turns.some(({ block }) => block.layer === 'assistant'))
    return [];
  return hasInsertion(entered, left, before.history.carried, before.index + 1) ? [] : turns;
}

/** An agent's own summary is a message like any other, but it stands ahead of the turns that were kept. */
function hasInsertion(entered: Carried[], left: Carried[], newestKept: Carried, callIndex: number): boolean {
  const leftHashes = new Set(left.map(({ block }) => block.hash));
  const keptOffsetTokens = slotAtCall(newestKept, callIndex)?.offsetTokens ?? 0;
  return entered.some((item) => {
    const slot = slotAtCall(item, callIndex);
    return (
      isTurn(item) &&
      !leftHashes.has(item.block.hash) &&
      slot !== undefined &&
      slot.offsetTokens < keptOffsetTokens
    );
  });
}
