import { fileNameOf } from '../../basics/file-name';
import { sum } from '../../basics/sums';
import { onlyLooks } from '../../model/tool-fact';
import { commandsOf } from '../../shell/parse';
import type { Action, Activity } from './actions';
import { filesWrittenBy } from './file-reads';

/** An unbroken run of calls that only read. */
export interface Search {
  actions: Action[];
  /** The call that asked for the first result, and the first call that held them all. */
  firstCall: number;
  lastCall: number;
  /** The reads that the thread had no need to hold: it changed none of their files afterwards. */
  spare: Action[];
}

/** Anthropic reports 1,000 to 2,000 tokens as what a sub-agent usually hands back. */
export const REPORT_TOKENS = 1500;
/** A guess: fewer reads do not pay for a sub-agent's start. */
const LEAST_READS = 8;
/** A guess. One round of reads that were sent together is no search: the model knew what it wanted. */
const LEAST_CALLS = 3;
/** A guess. A run that only opens files is more likely a review, which needs the text itself. */
const LEAST_SEARCHING_SHARE = 1 / 3;
/** A guess: ten times what the report would take. */
const LEAST_SPARE_TOKENS = 15_000;

export function findSearches({ actions }: Activity): Search[] {
  const runs = readOnlyRuns(actions).filter(
    (run) =>
      run.length >= LEAST_READS &&
      run.filter(searches).length >= run.length * LEAST_SEARCHING_SHARE &&
      isLarge(run),
  );
  if (runs.length === 0) return [];
  const lastWrites = new Map<string, number>();
  for (const action of actions)
    for (const path of filesWrittenBy(action)) lastWrites.set(fileNameOf(path), action.callIndex);
  const isSpare = (action: Action): boolean =>
    filesShownBy(action).every((name) => (lastWrites.get(name) ?? -1) < action.callIndex);
  return runs
    .map((run) => ({
      actions: run,
      firstCall: Math.max(0, (run[0]?.callIndex ?? 0) - 1),
      lastCall: run.at(-1)?.callIndex ?? 0,
      spare: run.filter(isSpare),
    }))
    .filter(({ firstCall, lastCall }) => lastCall - firstCall >= LEAST_CALLS)
    .filter(({ spare }) => isLarge(spare));
}

function isLarge(actions: Action[]): boolean {
  return sum(actions.map(({ result }) => result.tokens)) >= LEAST_SPARE_TOKENS;
}

function searches({ effect }: Action): boolean {
  return effect === 'search';
}

function filesShownBy({ tool }: Action): string[] {
  return [...tool.paths, ...commandsOf(tool).flatMap(({ args }) => args)].map(fileNameOf);
}

function readOnlyRuns(actions: Action[]): Action[][] {
  const runs: Action[][] = [];
  let run: Action[] | undefined;
  for (const action of actions) {
    if (!onlyLooks(action.effect)) run = action.effect === 'plan' ? run : undefined;
    else if (run && action.turn === run[0]?.turn) run.push(action);
    else runs.push((run = [action]));
  }
  return runs;
}
