import { sum, tokensIn } from '../../basics/sums';
import { addQuantities, gapOf, knownPartOf, quantity, type Gap, type Quantity } from '../../model/quantity';
import type { Totals } from '../../views/report';
import { totalsOf } from '../cost/totals';

type NameOf<Value> = { [Name in keyof Totals]: Totals[Name] extends Value ? Name : never }[keyof Totals];

/** Where only some calls have a price, `costUsd` is theirs, and a lower bound. */
export function addTotals(parts: Totals[]): Totals {
  if (parts.length === 0) return totalsOf([]);
  const count = (name: NameOf<number>): number => sum(parts.map((part) => part[name]));
  const add = (name: NameOf<Quantity>): Quantity => parts.map((part) => part[name]).reduce(addQuantities);
  const [cost, input, cacheRead] = [add('cost'), add('input'), add('cacheRead')];
  const inputTokens = count('inputTokens');
  const cacheHitRate =
    cacheRead.state !== 'unknown' && inputTokens > 0 ? cacheRead.value / inputTokens : null;
  const isRateSure = parts.every(({ hitRate }) => hitRate.state === 'known' && hitRate.basis === 'billed');
  return {
    calls: count('calls'),
    inputTokens,
    cacheReadTokens: count('cacheReadTokens'),
    cacheWriteTokens: count('cacheWriteTokens'),
    outputTokens: count('outputTokens'),
    costUsd: knownPartOf(cost),
    cacheHitRate,
    basis: input.state === 'unknown' ? 'estimated' : input.basis,
    isLowerBound: cost.state === 'atLeast',
    cost,
    input,
    output: add('output'),
    cacheRead,
    cacheWrite: add('cacheWrite'),
    hitRate: quantity('share', cacheHitRate, isRateSure ? 'billed' : 'estimated'),
    gaps: joinedGaps(parts),
  };
}

/** The gaps of calls add up. Those of a run's files stand on each of its days, and are counted by run instead. */
function joinedGaps(parts: Totals[]): Gap[] {
  const all = <Kind extends Gap['kind']>(kind: Kind): (Gap & { kind: Kind })[] =>
    parts.flatMap(({ gaps }) => gapOf(gaps, kind) ?? []);
  const unpriced = all('unpriced');
  const models = [...new Set(unpriced.flatMap((gap) => gap.models))];
  const joined: Gap[] = [
    { kind: 'unpriced', models, calls: sum(unpriced.map(({ calls }) => calls)) },
    { kind: 'assumedPrice', calls: sum(all('assumedPrice').map(({ calls }) => calls)) },
    { kind: 'shortOutput', tokens: tokensIn(all('shortOutput')) },
  ];
  return joined.filter(({ kind }) => all(kind).length > 0);
}
