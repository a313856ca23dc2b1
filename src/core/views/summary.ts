import type { Layer } from '../model/layers';
import type { ShownTotals } from './report';
import type { Runs } from '../model/trace';
import type { Quantity } from '../model/quantity';

/** A layer's part of some calls: its tokens summed over them, each at its cache price. Always an estimate. */
export interface LayerSpend {
  layer: Layer;
  tokens: number;
  cost: Quantity;
}

/** What a set of calls used. The layers' costs and the output's add up to the total. */
export interface Spend {
  totals: ShownTotals;
  peakTokens: number;
  /** Largest first. */
  layers: LayerSpend[];
  /** With all else that a bill holds beside the window, such as web searches. */
  outputCost: Quantity;
}

export interface ToolSpend {
  name: string;
  calls: number;
  /** Of its results, each counted once. */
  resultTokens: number;
  /** Of its calls and results, over all the calls that carried them. */
  cost: Quantity;
}

/** A whole run in a few figures. */
export interface RunSummary extends Spend {
  title: string;
  formatName: string;
  /** In a file that holds several. */
  runs?: Runs;
  models: string[];
  /** A sentence on what dominates the run. */
  verdict: string;
  /** Costliest first. */
  tools: ToolSpend[];
  /** The same, with each `Effect` as a name. */
  effects: ToolSpend[];
  /** Some windows were larger than what the file shows of them, by an unknown amount. */
  hasPartialWindows: boolean;
  breaks: { count: number; lostTokens: number; extraCost: Quantity };
  compactionCount: number;
}

/** How much of a run's tool output the model later referred to. */
export interface OutputUse {
  /** Of the tokens of the results that were judged. */
  share: number;
  judgedCount: number;
  resultCount: number;
}
