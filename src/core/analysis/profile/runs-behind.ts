import { sum } from '../../basics/sums';
import type { SetupItem } from '../../model/setup';
import { addTo, dearestFirst } from '../../views/amounts';
import type { ProfileRun, RunShare, ProfileItem } from '../../views/profile';
import { isBelow, type ShowName } from './cost-tree';
import { joinedOver, type PeriodRun } from './period-runs';
import { placeOf, type RunDay, type SetupUse } from './run-summary';
import { pluginOf } from './setup-rows';

type Part = Omit<RunShare, 'of'>;

/** The runs that add to a subject, the dearest first. Each opens where its largest part is. */
export function runsBehind(runs: PeriodRun[], subject: ProfileItem | null, showName: ShowName): RunShare[] {
  if (!subject) return runs.map(({ shown }) => wholeOf(shown));
  if ('rule' in subject) return runsUnderRule(runs, subject.rule);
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

/** Those that broke it most often come first. */
function runsUnderRule(runs: PeriodRun[], key: number): RunShare[] {
  const shares = runs.flatMap(({ shown, days }) => {
    const outcomes = joinedOver(days, (day) => day.ruleOutcomes).filter(([own]) => own === key);
    const [, , thread, call] = outcomes.find(([, breaches]) => breaches > 0) ?? outcomes[0] ?? [];
    if (thread === undefined || call === undefined) return [];
    const place = { at: { thread, call }, tab: 'instructions' };
    return { ...wholeOf(shown), place, breaches: sum(outcomes.map(([, breaches]) => breaches)) };
  });
  return shares.sort((a, b) => b.breaches - a.breaches);
}

function wholeOf(run: ProfileRun): RunShare {
  return { of: run, tokens: run.tokens, costUsd: run.costUsd ?? 0 };
}

function partsOf(day: RunDay, subject: Exclude<ProfileItem, { rule: number }>, showName: ShowName): Part[] {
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
