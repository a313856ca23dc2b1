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

function findStreaks(actions: Action[]): Streak[] {
  const streaks: Streak[] = [];
  const open = new Map<string | number, Streak>();
  let progressPosition = -1;
  actions.forEach((action, position) => {
    // Polling is meant to repeat.
    if (action.effect === 'wait' || action.effect === 'plan') return;
    const key = requestKeyOf(action);
    const streak = open.get(key);
    // A check that passes again after new work is routine. One that fails in the same way again is not.
    const isStalled =
      streak &&
      (hasFailed(action) ||
        streak.lastPosition >= progressPosition ||
        isRoundRepeated(actions, streak.lastPosition, position));
    if (streak && isStalled && repeats(streak, action, position)) {
      streak.actions.push(action);
      streak.lastPosition = position;
      return;
    }
    const fresh: Streak = { actions: [action], firstPosition: position, lastPosition: position };
    streaks.push(fresh);
    open.set(key, fresh);
    if (!onlyLooks(action.effect) && !hasFailed(action)) progressPosition = position;
  });
  return streaks;
}

function repeats({ actions, lastPosition }: Streak, action: Action, position: number): boolean {
  const last = actions.at(-1) ?? actions[0];
  return (
    position - lastPosition <= MOST_ACTIONS_APART &&
    last.turn === action.turn &&
    // Calls that were sent together could not learn from each other.
    firstCallOf(last.request) < firstCallOf(action.request) &&
    outputKeyOf(last.result) === outputKeyOf(action.result)
  );
}

/** The actions from `position` on ask the same as those from `start` on, for a whole round. */
function isRoundRepeated(actions: Action[], start: number, position: number): boolean {
  if (position - start > MOST_ACTIONS_APART) return false;
  return actions.slice(start, position).every((action, step) => {
    const again = actions[position + step];
    return again !== undefined && requestKeyOf(again) === requestKeyOf(action);
  });
}
