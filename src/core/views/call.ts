import type { Place } from '../model/block';
import type { CacheBreak } from '../model/cache';
import type { CallCache } from './cache';
import type { CallRef, Finding, InapplicableRule } from '../model/finding';
import type { Layer } from '../model/layers';
import type { InstructionView } from './instructions';
import type { PromptBudget } from './prompts';
import type { ShownTotals } from './report';
import type { Basis } from '../model/tokens';
import type { Problem } from '../model/trace';
import type { Quantity } from '../model/quantity';

// What the panel, the inspector and the terminal draw. Each is small, whatever the trace's size.

/** It is sent for every thread at each new call, so a thread's totals are left to the `agents` query. */
export interface ThreadView {
  index: number;
  parentId: string | null;
  title: string;
  callCount: number;
}

export interface TraceView {
  /** Set where it is no trace, but the context of a prompt file. */
  prompt?: PromptBudget;
  file: string;
  formatName: string;
  /** Where the file holds several. */
  runs?: { shown: number; count: number };
  title: string;
  totals: ShownTotals;
  /** Only those that have calls: the main one, then each parent's sub-agents in launch order. */
  threads: ThreadView[];
  findings: Finding[];
  notApplicable: InapplicableRule[];
  problems: Problem[];
}

/** One thread's calls, as columns. */
export interface Timeline {
  thread: number;
  inputTokens: number[];
  /** The weakest among the calls. */
  basis: Basis;
  /** Indexes of calls. */
  breaks: number[];
  compactions: number[];
}

export interface BlockView extends Place {
  /** Null for what was billed but is not in the file. */
  id: number | null;
  layer: Layer;
  label: string;
  tokens: number;
  basis: Basis;
  tokenOffset: number;
}

export interface LayerView {
  layer: Layer;
  tokens: number;
  basis: Basis;
  blockCount: number;
  largest: BlockView[];
}

/** One large block, or a stretch of small ones. */
export interface Segment {
  tokenOffset: number;
  tokens: number;
  isStretch: boolean;
  blockCount: number;
  /** Largest first. */
  layers: { layer: Layer; tokens: number }[];
  largest: BlockView;
}

/** An instruction that lies far from both ends of the window. */
export interface Pin extends InstructionView {
  blockId: number;
  tokenOffset: number;
  tokensFromEnd: number;
  sankAtCall: number;
}

export interface CallView extends Place {
  at: CallRef;
  id: string;
  callCount: number;
  model: string;
  basis: Basis;
  inputTokens: number;
  outputTokens: number;
  cost: Quantity;
  windowTokens: number | null;
  compactsAtTokens: number | null;
  /** Set on a thread's last call when a compaction has replaced its window since. */
  compactedTo: { tokens: number | null } | null;
  /** Largest first. */
  layers: LayerView[];
  segments: Segment[];
  regime: { name: 'short' | 'medium' | 'long'; words: string };
  middle: { startTokens: number; endTokens: number } | null;
  /** The few that matter most. */
  pins: Pin[];
  /** The latest few, each with its last breach up to this call. */
  brokenRules: InstructionView[];
  brokenRuleCount: number;
  cache: CallCache;
  /** Its block is where reading stopped. Null where nothing was read. */
  cacheBreak: (CacheBreak & { block: BlockView | null }) | null;
}
