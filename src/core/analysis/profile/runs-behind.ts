import type { SetupItem } from '../../model/setup';
import type { RunShare, ProfileItem } from '../../views/profile';
import { isBelow, type ShowName } from './cost-tree';
import { joinedOver, type PeriodRun } from './period-runs';
import { addTo, dearestFirst, placeOf, type RunDay, type SetupUse } from './run-summary';
import { pluginOf } from './setup-rows';

type Part = Omit<RunShare, 'of'>;

/** The runs that add to a subject, the dearest first. Each opens where its largest part is. */
export function runsBehind(runs: PeriodRun[], subject: ProfileItem | null, showName: ShowName): RunShare[] {
  if (!subject)
    return runs.map(({ shown }) => ({ of: shown, tokens: shown.tokens, costUsd: shown.costUsd ?? 0 }));
  const shares = runs.flatMap(({ shown, days }) => {
    const [largest, ...others] = joinedOver(days, (day) => partsOf(day, subject, showName)).sort(
      dearestFirst,
    );
    if (!largest) return [];
    for (const { tokens, costUsd, isUsed } of others) {
      addTo(largest, tokens, costUsd);
      largest.isUsed ||= isUsed;
    }
    return { ...largest, of: shown };
  });
  return shares.sort(dearestFirst);
}

function partsOf(day: RunDay, subject: ProfileItem, showName: ShowName): Part[] {
  if ('cause' in subject)
    return day.losses
      .filter(({ cause }) => cause === subject.cause)
      .map(({ tokens, costUsd, at }) => ({ tokens, costUsd, place: { at, tab: 'cache' } }));
  if (!('setup' in subject))
    return day.leaves
      .filter((leaf) =>
        'node' in subject
          ? isBelow(leaf, subject.node, showName)
          : leaf[0] === 'retrieved' && showName(leaf[2]) === subject.file,
      )
      .map(([, , , tokens, costUsd, ...place]) => ({ tokens, costUsd, place: placeOf(place) }));
  return day.setup
    .filter((use) => isOfItem(use, subject.setup, showName))
    .map(([kind, , tokens, costUsd, isUsed, ...place]) => ({
      tokens,
      costUsd,
      place: placeOf(place),
      isUsed: kind === 'instructions' || kind === 'plugin' ? undefined : isUsed === 1,
    }));
}

function isOfItem([kind, name]: SetupUse, item: SetupItem, showName: ShowName): boolean {
  if (kind === item.kind) return showName(name) === item.name;
  return item.kind === 'plugin' && pluginOf({ kind, name }) === item.name;
}
