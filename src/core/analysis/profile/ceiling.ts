import type { Ceiling, FillCounts, FillLevel, FillScale } from '../../views/ceiling';
import { formatShare, formatTokens, plural } from '../../wording/quantities';
import { hasFailed, type Activity } from '../activity/actions';
import type { CallFacts } from '../facts';
import { findLoops } from '../activity/loops';

interface Tally extends FillCounts {
  /** An error that is also a repeat counts once. */
  troubles: number;
}

/** Counts at each level, up to the highest that was reached. */
export type RunTallies = Record<FillScale, Tally[]>;

/** Where each level begins. A guess at steps that are fine enough. */
const LEVELS: Record<FillScale, number[]> = {
  share: [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9],
  tokens: [0, 10_000, 25_000, 50_000, 75_000, 100_000, 150_000, 200_000, 300_000, 500_000],
};
const FORMATS: Record<FillScale, (fill: number) => string> = { share: formatShare, tokens: formatTokens };
/** Guesses at the least data that tells anything: on each side of a level, for the rate of one level, and in runs. */
const LEAST_TOOL_CALLS = 100;
const LEAST_TOOL_CALLS_FOR_RATE = 50;
const LEAST_RUNS = 3;
/** Of a 99% interval, since nine thresholds are tried. */
const Z_SCORE = 2.58;

/** `isCounted` is asked of the call in which the model chose each action. */
export function tallyActions(activities: Activity[], isCounted: (call: CallFacts) => boolean): RunTallies {
  const tallies: RunTallies = { share: [], tokens: [] };
  for (const { thread, actions } of activities) {
    const repeats = new Set(findLoops(actions).flatMap((loop) => loop.repeats));
    for (const action of actions) {
      const call = thread.calls[action.callIndex - 1];
      if (!call || !isCounted(call)) continue;
      const { inputTokens, windowTokens } = call;
      const isRepeat = repeats.has(action);
      count(tallies, 'tokens', inputTokens, hasFailed(action), isRepeat);
      if (windowTokens) count(tallies, 'share', inputTokens / windowTokens, hasFailed(action), isRepeat);
    }
  }
  return tallies;
}

function count(
  tallies: RunTallies,
  scale: FillScale,
  fill: number,
  isError: boolean,
  isRepeat: boolean,
): void {
  const levels = tallies[scale];
  const level = LEVELS[scale].findLastIndex((start) => fill >= start);
  if (level < 0) return;
  while (levels.length <= level) levels.push(total([]));
  const tally = levels[level] as Tally;
  tally.toolCalls++;
  tally.errors += Number(isError);
  tally.loops += Number(isRepeat);
  tally.troubles += Number(isError || isRepeat);
}

/** Each run comes as the tallies of its days. */
export function ceilingsOf(all: RunTallies[][]): Record<FillScale, Ceiling> {
  return { share: ceilingOf(all, 'share'), tokens: ceilingOf(all, 'tokens') };
}

export function ceilingOf(all: RunTallies[][], scale: FillScale): Ceiling {
  const runs = all.map((days) => joined(days, scale)).filter((run) => total(run).toolCalls > 0);
  const splits = LEVELS[scale].flatMap((fill, level) => splitAt(runs, level, fill) ?? []);
  const [rise] = splits.filter(({ margin }) => margin > 0).sort((a, b) => b.margin - a.margin);
  return {
    scale,
    runs: runs.length,
    levels: LEVELS[scale]
      .map((_, level) => levelOf(runs, scale, level))
      .filter(({ toolCalls }) => toolCalls > 0),
    ceiling: rise?.fill ?? null,
    verdict: verdictOf(rise, splits.at(-1), scale),
  };
}

function joined(days: RunTallies[], scale: FillScale): Tally[] {
  if (days.length === 1) return days[0]?.[scale] ?? [];
  return LEVELS[scale].map((_, level) => total(days.flatMap((day) => day[scale][level] ?? [])));
}

function total(tallies: Tally[]): Tally {
  const sums = { toolCalls: 0, errors: 0, loops: 0, troubles: 0 };
  for (const { toolCalls, errors, loops, troubles } of tallies) {
    sums.toolCalls += toolCalls;
    sums.errors += errors;
    sums.loops += loops;
    sums.troubles += troubles;
  }
  return sums;
}

function levelOf(runs: Tally[][], scale: FillScale, level: number): FillLevel {
  const tallies = runs.flatMap((run) => (run[level]?.toolCalls ? run[level] : []));
  const { toolCalls, errors, loops } = total(tallies);
  const [start, end] = LEVELS[scale].slice(level, level + 2).map((fill) => FORMATS[scale](fill));
  return {
    label: end ? `${start} to ${end}` : `${start} and up`,
    runs: tallies.length,
    toolCalls,
    errors,
    loops,
    hasEnoughData: toolCalls >= LEAST_TOOL_CALLS_FOR_RATE && tallies.length >= LEAST_RUNS,
  };
}

interface Split {
  fill: number;
  below: Tally;
  above: Tally;
  /** Positive where trouble is clearly more frequent above. */
  margin: number;
}

/** Undefined where there is too little data on one side. */
function splitAt(runs: Tally[][], level: number, fill: number): Split | undefined {
  const sides = runs.map((run) => ({ below: total(run.slice(0, level)), above: total(run.slice(level)) }));
  const crossing = sides.filter((run) => run.below.toolCalls > 0 && run.above.toolCalls > 0);
  const below = total(sides.map((run) => run.below));
  const above = total(sides.map((run) => run.above));
  if (crossing.length < LEAST_RUNS || Math.min(below.toolCalls, above.toolCalls) < LEAST_TOOL_CALLS)
    return undefined;
  // Errors come in bursts, so one bad run must not make a ceiling.
  const risen = crossing.filter((run) => rateOf(run.above) > rateOf(run.below)).length;
  const isCommon = risen >= LEAST_RUNS && risen > crossing.length / 2;
  return {
    fill,
    below,
    above,
    margin: isCommon ? wilsonBound(above, -Z_SCORE) - wilsonBound(below, Z_SCORE) : 0,
  };
}

function rateOf({ troubles, toolCalls }: Tally): number {
  return troubles / toolCalls;
}

function wilsonBound(tally: Tally, z: number): number {
  const rate = rateOf(tally);
  const weight = (z * z) / tally.toolCalls;
  const spread = z * Math.sqrt((rate * (1 - rate) + weight / 4) / tally.toolCalls);
  return (rate + weight / 2 + spread) / (1 + weight);
}

function verdictOf(rise: Split | undefined, highest: Split | undefined, scale: FillScale): string {
  const fillOf = ({ fill }: Split): string =>
    `${FORMATS[scale](fill)} ${scale === 'share' ? 'of the window' : 'tokens'}`;
  const counts = (tally: Tally): string =>
    `${tally.troubles} of ${tally.toolCalls} (${formatShare(rateOf(tally))})`;
  if (rise)
    return `Trouble rises from ${fillOf(rise)}: ${counts(rise.above)} tool calls failed or looped there, against ${counts(rise.below)} below.`;
  if (highest)
    return `No ceiling shows up to ${fillOf(highest)}: errors and loops are not clearly more frequent in fuller windows. Beyond that there is too little data.`;
  return `Too little data. It takes ${plural(LEAST_RUNS, 'run')} that pass a level of fill, and ${LEAST_TOOL_CALLS} tool calls on each side of it.`;
}
