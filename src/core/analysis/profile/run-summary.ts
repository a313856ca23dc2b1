import type { SetupKind } from '../../model/setup';
import type {
  Amount,
  BillPart,
  CauseLoss,
  ProfileRun,
  RunPlace,
  RunRef,
  WindowBand,
} from '../../views/profile';
import type { Totals } from '../../views/report';
import type { RunTallies } from './ceiling';
import type { RuleOutcome } from './file-rules';
import type { RuleTally } from './rule-evidence';
import type { SizeSavings } from '../replay/size-replay';

// All that a profile keeps of a run. The index stores it, so it holds sizes and names, and no text of the trace.

export interface SummarizedRun extends RunRef, Pick<ProfileRun, 'agent' | 'agentName'> {
  /** Where it ran, or empty. */
  folder: string;
  /** Of its first and last call, copied ones included. Null where the trace has no times. */
  spanMs: [first: number, last: number] | null;
  /** One for each call that it counts. A copy of the call in another file has the same. */
  callKeys: number[];
  copiedCalls: number;
  days: RunDay[];
}

/** The calls that a run made on one day. */
export interface RunDay {
  day: string;
  totals: Totals;
  leaves: Leaf[];
  setup: SetupUse[];
  losses: (CauseLoss & RunPlace)[];
  windows: WindowBand[];
  requests: (Amount & RunPlace & { number: number })[];
  tallies: RunTallies;
  ruleTallies: RuleTally[];
  ruleOutcomes: RuleOutcome[];
  savings: SizeSavings;
}

/** The largest of the blocks that a sum is made of, and the first call to carry it. -1 stands for no block. */
export type PackedPlace = [thread: number, call: number, blockId: number];

// A month has a hundred thousand of these two, and lists load twice as fast as objects.

/** `group` is a tool or a kind of block, and `name` a file, command, skill or server. Either may be empty. */
export type Leaf = [
  part: BillPart,
  group: string,
  name: string,
  tokens: number,
  costUsd: number,
  ...PackedPlace,
];
export type SetupUse = [
  kind: SetupKind,
  name: string,
  tokens: number,
  costUsd: number,
  isUsed: 0 | 1,
  ...PackedPlace,
];

export function placeOf([thread, call, blockId]: PackedPlace): RunPlace {
  return { at: { thread, call }, blockId: blockId < 0 ? undefined : blockId };
}
