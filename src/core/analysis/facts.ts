import type { Block } from '../model/block';
import type { CacheBreak } from '../model/cache';
import type { LayerTokens } from '../model/layers';
import type { Gap } from '../model/quantity';
import type { Totals } from '../views/report';
import type { Settings } from '../model/settings';
import type { Basis } from '../model/tokens';
import type { Call, Thread, Trace, Usage } from '../model/trace';
import type { Lifetime } from '../providers/cache-rules';
import type { Catalogue } from '../providers/catalogue';
import type { Rates } from '../providers/costs';
import type { ParsedLines } from '../shell/parse';
import type { InstructionOrigin } from '../views/instructions';
import type { Meaning } from './instructions/text/meaning';
import type { Saying } from './instructions/text/message';

// What the analysis finds out. Rules and reports read these, and never count again.

/** A block with its size in one thread. A change of tokenizer, or a `SilentLoss`, gives the block a second `Carried`. */
export interface Carried {
  block: Block;
  /** In `ThreadFacts.carried`. */
  index: number;
  tokens: number;
  /** From its text alone, whatever was billed. */
  estimatedTokens: number;
  /** In the order of the calls. A block gets a new slot whenever something ahead of it changes. */
  slots: Slot[];
  /** Over all the calls that carried it, at the cache price of each. Unpriced calls add nothing. */
  readonly costUsd: number;
}

/** A run of calls over which a block keeps its offset in the window. */
export interface Slot {
  carried: Carried;
  previous: Slot | null;
  isPreamble: boolean;
  /** From the start of the preamble, or of the history. */
  offsetTokens: number;
  firstCall: number;
  lastCall: number;
}

/** The bill shrank with no record of why. Which blocks it came out of is inferred. */
export interface SilentLoss {
  from: 'thinking' | 'toolResults';
  tokens: number;
}

export interface SizedCall {
  call: Call;
  /** In its thread. */
  index: number;
  basis: Basis;
  inputTokens: number;
  estimatedTokens: number;
  layers: LayerTokens;
  /** The last slot of each part of the window. */
  preamble: Slot | null;
  history: Slot | null;
  /** Billed input over the blocks' sum, at most 1. It is less where blocks left and the trace does not say which. */
  scale: number;
  isAfterCompaction: boolean;
  silentLoss: SilentLoss | null;
  /** The blocks that are new since the call before, and those that are gone. */
  entered: Carried[];
  left: Carried[];
}

/** How much a call's window can hold, as its agent uses the model. Null is unknown. */
export interface WindowLimits {
  windowTokens: number | null;
  /** Also null where nothing compacts by itself. */
  compactsAtTokens: number | null;
}

export interface CallFacts extends SizedCall, WindowLimits {
  /** As billed, or else as estimated. */
  usage: Usage;
  /** About how much of the reply the logged output count leaves out. */
  unloggedOutputTokens: number;
  rates: Rates | null;
  costUsd: number | null;
  /** Of the cache counts in `usage`. Null where neither a bill nor the provider's rules give them: they are then 0. */
  cacheBasis: 'billed' | 'estimated' | null;
  /** How long the cache keeps what this call stored. Null where that is unknown. */
  lifetime: Lifetime | null;
  cacheBreak: CacheBreak | null;
}

/** The task, or a rule. */
export interface Instruction {
  kind: 'task' | 'rule';
  origin: InstructionOrigin;
  quote: string;
  /** The heading that it stands under, or empty. */
  heading: string;
  /** It forbids, or says "always" or "must". */
  isFirm: boolean;
  meaning: Meaning;
  /** Where it was given, then each place that repeats it. Empty for a tracked text that the trace does not hold. */
  mentions: Mention[];
  givenAtCall: number;
  /** The first call for which it no longer holds. */
  endedAtCall: number;
  /** The person took it back. Otherwise it ended with its request. */
  isLifted: boolean;
  /** Counts the person's messages up to the last that said it. Only a later one can allow what it forbids. */
  saidInMessage: number;
  breaches: Breach[];
  /** Some action may have broken it, or it could not be watched. */
  isInDoubt: boolean;
}

export interface Mention {
  carried: Carried;
  /** How far into its block it stands, from 0 to 1. */
  share: number;
  /** The person had to say it again. */
  isSaidAgain: boolean;
}

export interface Breach {
  /** The tool call. */
  block: Block;
  action: string;
  /** Of the call that made it. */
  threadIndex: number;
  callIndex: number;
}

/** What a sub-agent's actions are held against: its parent's rules and permissions when it was started. */
export interface Delegation {
  rules: readonly (readonly Instruction[])[];
  sayings: readonly Saying[];
}

/** What totals need of a call, real or replayed. */
export type BilledCall = Pick<
  CallFacts,
  'usage' | 'rates' | 'costUsd' | 'basis' | 'cacheBasis' | 'unloggedOutputTokens'
> & { call: Pick<Call, 'model' | 'charges'> & Partial<Call> };

/** A part of the analysis that is given each call of a thread in order. */
export interface FoldStep {
  add(facts: CallFacts): void;
  /** Gives a function that takes back the one `add` that follows. */
  checkpoint(): () => void;
}

export interface ThreadFacts {
  thread: Thread;
  /** In the trace. */
  index: number;
  calls: CallFacts[];
  /** In the order of entering. */
  carried: Carried[];
  instructions: Instruction[];
  /** By the id of the tool call that started the sub-agent. */
  delegations: ReadonlyMap<string, Delegation>;
  totals: Totals;
  /** The same totals, as a part. It adds no call up again. */
  totalsLacking(gaps: Gap[]): Totals;
}

export interface Analysis {
  trace: Trace;
  settings: Settings;
  catalogue: Catalogue;
  parsedLines: ParsedLines;
  threads: ThreadFacts[];
  /** Results that few uses need, kept by `derived`. */
  derived: Map<unknown, unknown>;
  totals: Totals;
}
