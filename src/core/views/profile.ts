import { addDays } from '../basics/calendar';
import type { BreakCause } from '../model/cache';
import type { CallRef } from '../model/finding';
import type { Layer } from '../model/layers';
import type { Gap, Quantity } from '../model/quantity';
import type { SetupItem } from '../model/setup';
import type { Ceiling, FillScale } from './ceiling';
import type { Totals } from './report';
import type { AppliedChange } from './apply';
import type { Saving } from './replay';

// Many runs as one profile. `ctxprof profile --json` prints it, so add fields, but rename none.

/** Tokens count once for each call that carried them. A call without a price adds tokens, and no cost. */
export interface Amount {
  tokens: number;
  costUsd: number;
}

export type Measure = keyof Amount;

/** The parts of a bill: the layers of the input, and all the rest. */
export type BillPart = Layer | 'output';

/** Stands for the day of calls in a trace that has no times. */
export const UNDATED = 'undated';

/** From the start of `since` until now. Days are local, and written as 2027-01-31. */
export interface Period {
  since: string;
  days: number;
  /** Where as many days before it begin. */
  earlierSince: string;
}

/** Its children add up to it. */
export interface CostNode extends Amount {
  name: string;
  runs: number;
  /** Of the root's children. */
  part?: BillPart;
  /** It stands for this many small nodes, in a tree that was cut short for a view. */
  folded?: number;
  children?: CostNode[];
}

export interface RunRef {
  file: string;
  /** From 1, in a file that holds several. */
  run: number;
}

export interface ProfileRun extends RunRef {
  /** The id of the agent, or of the format where any program may have written it. */
  agent: string;
  agentName: string;
  lastDay: string;
  calls: number;
  tokens: number;
  costUsd: number | null;
  /** Those two, with how sure and how whole they are. */
  marked: Record<Measure, Quantity>;
  /** Read from the trace for the few runs that are shown, since the index holds no text. */
  title?: string;
}

/** Where to open a run. */
export interface RunPlace {
  at: CallRef;
  blockId?: number;
  /** Of the inspector, where it is not the one that shows blocks. */
  tab?: string;
}

/** What one run adds to a node, to an item of the set-up or to a list. */
export interface RunShare extends Amount {
  of: ProfileRun;
  place?: RunPlace;
  /** For an item of the set-up whose use can be seen. */
  isUsed?: boolean;
  /** For a rule. */
  breaches?: number;
}

/** What to list the runs of. A node is named by its path below the root. */
export type ProfileItem =
  { node: string[] } | { file: string } | { setup: SetupItem } | { cause: BreakCause } | RuleItem;

/** A rule of an instruction file, by the checksum of its words. */
export interface RuleItem {
  rule: number;
  quote: string;
}

export interface SetupRow extends SetupItem, Amount {
  loadedRuns: number;
  /** Null where a trace cannot show use. */
  usedRuns: number | null;
  /** Runs that used it, and whose trace does not hold its listing. Its cost there is unknown. */
  unsizedRuns: number;
  plugin?: string;
}

export interface ProfileDay extends Amount {
  day: string;
  parts: Partial<Record<BillPart, Amount>>;
}

/** Its amount is what was lost, and what that cost on top. */
export interface CauseLoss extends Amount {
  cause: BreakCause;
  breaks: number;
}

/** Round sizes. Several providers charge more from 200k. */
export const WINDOW_BANDS_TOKENS = [0, 50_000, 100_000, 200_000, 400_000];

/** The calls whose window held at least `fromTokens`, and less than the next band's. */
export interface WindowBand extends Amount {
  fromTokens: number;
  calls: number;
}

export interface RequestCosts {
  count: number;
  /** Each measure is ranked by itself. */
  median: Amount;
  ninthDecile: Amount;
  dearest: (RunShare & { number: number })[];
}

/** Round sizes. The second is where our warning on buried rules begins by default. */
export const DISTANCE_BANDS_TOKENS = [0, 20_000, 50_000, 100_000];

export type RuleSituation = 'uncompacted' | 'carriedOver' | 'dropped';

/** One check is one rule against one call that used a tool. */
export interface RuleLevel {
  runs: number;
  checks: number;
  breaches: number;
  hasEnoughData: boolean;
}

export interface RuleEvidence extends RuleLevel {
  /** From the rule's nearest mention to the end of the window. */
  byDistance: (RuleLevel & { fromTokens: number })[];
  byCompaction: (RuleLevel & { situation: RuleSituation })[];
}

/** The runs on one side of a change. Each figure is the median over them, and null with none. */
export interface RunsSide {
  runs: number;
  runUsd: number | null;
  calls: number | null;
  tokensPerCall: number | null;
}

export interface ChangeEffect extends AppliedChange {
  day: string;
  before: RunsSide;
  after: RunsSide;
  hasTooFewRuns: boolean;
}

export interface UnreadRun {
  file: string;
  /** Starts with the file's path. */
  message: string;
}

export interface WorkspaceProfile {
  /** Null for all time. */
  period: Period | null;
  /** Unlike a run's, its `costUsd` holds the priced calls where others have no price. */
  totals: Totals;
  /** Of the period before. Null where that has no runs. */
  earlier: { totals: Totals; runs: number } | null;
  runCount: number;
  /** Calls that a fork or a resume copied, and that count in the run that made them. */
  copiedCalls: number;
  /** Runs that have no times, and so belong to no period. */
  undatedRuns: number;
  /** How many runs have each kind of gap. */
  gapRuns: Partial<Record<Gap['kind'], number>>;
  days: ProfileDay[];
  /** The dearest first. */
  runs: ProfileRun[];
  tree: CostNode;
  setup: SetupRow[];
  cacheLosses: CauseLoss[];
  windows: WindowBand[];
  requests: RequestCosts;
  rules: RuleEvidence;
  changes: Saving[];
  /** The changes that were made to this project's settings in the period, the earliest first. */
  applied: ChangeEffect[];
  ceiling: Record<FillScale, Ceiling>;
}

/** A chart of more days would give each less than two pixels. */
const MOST_CHARTED_DAYS = 400;

/** Each day of the period in order, those without calls too. */
export function calendarOf({ days, period }: WorkspaceProfile): ProfileDay[] {
  const dated = new Map(days.filter(({ day }) => day !== UNDATED).map((own) => [own.day, own]));
  const first = period?.since ?? [...dated.keys()][0];
  let day = period ? addDays(period.since, period.days - 1) : [...dated.keys()].at(-1);
  const calendar: ProfileDay[] = [];
  for (; first && day && day >= first && calendar.length < MOST_CHARTED_DAYS; day = addDays(day, -1))
    calendar.push(dated.get(day) ?? { day, tokens: 0, costUsd: 0, parts: {} });
  return calendar.reverse();
}
