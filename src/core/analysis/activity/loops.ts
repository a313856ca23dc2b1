import { onlyLooks } from '../../model/tool-fact';
import { firstCallOf, hasFailed, outputKeyOf, requestKeyOf, type Action } from './actions';

/** Calls that were made again and again, to the same results. */
export interface Loop {
  /** The first round: one action, or several for a cycle. */
  steps: [Action, ...Action[]];
  rounds: number;
  /** Every action after the first round, in order. */
  repeats: Action[];
}

/** A guess: a second try is common, and a third to the same result is a loop. */
const LEAST_ROUNDS = 3;
/** A guess: further apart than this, a repeat is a second look and no loop. */
const MOST_ACTIONS_APART = 8;

interface Streak {
  actions: [Action, ...Action[]];
  firstPosition: number;
  lastPosition: number;
}

export function findLoops(actions: Action[]): Loop[] {
  const loops: Streak[][] = [];
  let endPosition = -1;
  for (const streak of findStreaks(actions)) {
    if (streak.actions.length < LEAST_ROUNDS) continue;
    // Streaks that take turns are the steps of one cycle.
    if (streak.firstPosition < endPosition) loops.at(-1)?.push(streak);
    else loops.push([streak]);
    endPosition = Math.max(endPosition, streak.lastPosition);
  }
  return loops.map((streaks) => ({
    steps: streaks.map((streak) => streak.actions[0]) as Loop['steps'],
    rounds: streaks.reduce((least, streak) => Math.min(least, streak.actions.length), Infinity),
    repeats: streaks.flatMap((streak) => streak.actions.slice(1)).sort((a, b) => a.callIndex - b.callIndex),
  }));
}

/** The actions that were repeated, in the order of their first tries. */
function findStreaks(actions: Action[]): Streak[] {
  const keys = actions.map((action) => (mayLoop(action) ? requestKeyOf(action) : undefined));
  const byLastPosition = new Map<number, Streak>();
  let progressPosition = -1;
  actions.forEach((action, position) => {
    if (keys[position] === undefined) return;
    const lastPosition = lastTryBefore(keys, position);
    const last = lastPosition < 0 ? undefined : actions[lastPosition];
    // A check that passes again after new work is routine. One that fails in the same way again is not.
    const isRepeat =
      last &&
      repeats(last, action) &&
      (hasFailed(action) ||
        lastPosition >= progressPosition ||
        isRoundRepeated(actions, lastPosition, position));
    if (isRepeat) {
      const streak = byLastPosition.get(lastPosition) ?? {
        actions: [last],
        firstPosition: lastPosition,
        lastPosition,
      };
      streak.actions.push(action);
      streak.lastPosition = position;
      byLastPosition.delete(lastPosition);
      byLastPosition.set(position, streak);
    } else if (!onlyLooks(action.effect) && !hasFailed(action)) progressPosition = position;
  });
  return [...byLastPosition.values()].sort((a, b) => a.firstPosition - b.firstPosition);
}

/** Polling is meant to repeat. */
function mayLoop({ effect }: Action): boolean {
  return effect !== 'wait' && effect !== 'plan';
}

/** The position of the latest action that asked the same, if it is near enough. Otherwise -1. */
function lastTryBefore(keys: unknown[], position: number): number {
  for (let earlier = position - 1; earlier >= Math.max(0, position - MOST_ACTIONS_APART); earlier--)
    if (keys[earlier] === keys[position]) return earlier;
  return -1;
}

function repeats(last: Action, action: Action): boolean {
  return (
    last.turn === action.turn &&
    // Calls that were sent together could not learn from each other.
    firstCallOf(last.request) < firstCallOf(action.request) &&
    outputKeyOf(last.result) === outputKeyOf(action.result)
  );
}

/** The actions from `position` on ask the same as those from `start` on, for a whole round. */
function isRoundRepeated(actions: Action[], start: number, position: number): boolean {
  return actions.slice(start, position).every((action, step) => {
    const again = actions[position + step];
    return again !== undefined && requestKeyOf(again) === requestKeyOf(action);
  });
}
