import { sum } from '../../basics/sums';
import type { ProfileChange, SetupRow } from '../../views/profile';
import { plural } from '../../wording/quantities';

/** A guess. An item that fewer runs loaded has hardly had a chance to be used. */
const LEAST_LOADED_RUNS = 3;
const LEAST_SAVED_USD = 0.01;
const NOUNS = { skill: 'skill', agent: 'agent', server: 'MCP server' };

/** What turning off the unused set-up would have saved, the largest saving first. */
export function changesOf(setup: SetupRow[]): ProfileChange[] {
  const unused = setup.filter(
    ({ usedRuns, loadedRuns }) => usedRuns === 0 && loadedRuns >= LEAST_LOADED_RUNS,
  );
  return Object.entries(NOUNS)
    .map(([kind, noun]): ProfileChange => {
      const rows = unused.filter((row) => row.kind === kind);
      return {
        title: `Turn off ${plural(rows.length, noun)} that ${LEAST_LOADED_RUNS} or more runs loaded and none used`,
        savedUsd: sum(rows.map(({ costUsd }) => costUsd)),
        lever: 'setting',
        isTradeOff: false,
      };
    })
    .filter(({ savedUsd }) => savedUsd >= LEAST_SAVED_USD)
    .sort((a, b) => b.savedUsd - a.savedUsd);
}
