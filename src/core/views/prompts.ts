import type { Place } from '../model/block';
import type { ClientId } from '../model/clients';
import type { Finding } from '../model/finding';
import type { Layer } from '../model/layers';
import type { Basis } from '../model/tokens';

// What is known of prompt files, as the editor and the CLI show it.

/** Lines and columns count from 1. The end is the first position after the text. */
export interface TextRange extends Place {
  column: number;
  endLine: number;
  endColumn: number;
}

export interface Fix {
  title: string;
  /** A file that is missing is created. */
  edits: (TextRange & { text: string })[];
}

export interface PromptFinding extends Finding, TextRange {
  related: (TextRange & { message: string })[];
  fixes: Fix[];
}

/** Which context a prompt file is shown in. What is left out is chosen to suit the file. */
export interface PromptChoice {
  client?: ClientId;
  model?: string;
  /** The cursor's, in a file of several prompts. */
  line?: number;
}

/** Dollars per token. */
export interface InputRates {
  input: number;
  cacheRead: number;
}

export interface BudgetEntry extends Place {
  label: string;
  /** Null where the size cannot be known from the files. */
  tokens: number | null;
  /** When it loads, or why it does not. */
  note: string;
}

/** Something that a person can act on by itself: a file, the skills, the agents, a server, or a role of a prompt. */
export interface BudgetSource extends Place {
  kind: 'file' | 'skills' | 'agents' | 'server' | 'prompt';
  layer: Layer;
  label: string;
  tokens: number;
  basis: Basis;
  /** Its sections, lines or tools, largest first. */
  largest: BudgetEntry[];
}

/** A client's own system prompt and tools, as one of its runs shows them. Always an estimate. */
export interface ClientShare {
  /** The run. */
  file: string;
  tokens: number;
}

/** A start-up context, or one prompt of a template or a program. */
export interface PromptBudget {
  /** Null for a prompt that the user's own program sends. */
  client: ClientId | null;
  model: string;
  basis: Basis;
  /** Of the figures that cover no whole source. A count from Anthropic leaves them estimates. */
  partBasis: Basis;
  tokens: number;
  /** Something of unknown size is always loaded too, such as a hook's output or an unmeasured server. */
  isLowerBound: boolean;
  /** How much of the start is the same in every request. */
  stableTokens: number;
  /** What follows that, from a value that could not be traced on. Null where all could be. */
  untracedTokens: number | null;
  /** What it means for the cache, in a sentence. */
  cacheNote: string;
  rates: InputRates | null;
  /** They add up to `tokens`. */
  sources: BudgetSource[];
  /** It comes on top of `tokens`. Null where no run shows it. */
  clientShare: ClientShare | null;
  /** Those that `over-budget` names. */
  largestSections: BudgetEntry[];
  always: BudgetEntry[];
  onDemand: BudgetEntry[];
  notLoaded: BudgetEntry[];
}

/** A section, a tool or a whole prompt, with its size. */
export interface SizedRange extends TextRange {
  label: string;
  tokens: number;
  basis: Basis;
  /** Of a whole file or prompt, since the last commit. Absent where that is not known. */
  changeTokens?: number;
  /** Of all that the file sends. Null for the whole. */
  share: number | null;
  /** When it is sent, or why it is not. */
  note: string;
}

export interface ServerView extends TextRange {
  name: string;
  /** Changes with anything that decides what would run. */
  key: string;
  /** What measuring would run or contact, for the user to approve. */
  launch: string;
  measured: {
    tools: { name: string; tokens: number }[];
    fullTokens: number;
    deferredTokens: number;
    note: string;
  } | null;
}

/** All that the editor draws on one prompt file. */
export interface PromptFileView {
  file: string;
  model: string;
  rates: InputRates | null;
  /** The file, or the prompt under the cursor. */
  current?: SizedRange;
  sizes: SizedRange[];
  /** The values at which a stable prefix ends, or from which on it is unknown. */
  prefixEnds: (TextRange & { label: string; note: string })[];
  servers: ServerView[];
}

/** The same finding, with every path in it changed. */
export function relocated(finding: PromptFinding, pathOf: (file: string) => string): PromptFinding {
  const moved = <Item extends Place>(item: Item): Item => ({ ...item, file: pathOf(item.file) });
  const fixes = finding.fixes.map((fix) => ({ ...fix, edits: fix.edits.map(moved) }));
  return { ...moved(finding), related: finding.related.map(moved), fixes };
}
