/** Anthropic's `clear_tool_uses` edit. */
export interface Clearing {
  triggerTokens: number;
  /** The newest results that are spared. */
  keep: number;
  clearAtLeastTokens: number;
  excludeTools: string[];
}

/** Changes to a run, alone or combined. A tool is named in full, or by a prefix that ends in `*`. */
export interface Policy {
  clear?: Clearing;
  compact?: { triggerTokens: number; summaryTokens: number };
  caps?: { tool: string; tokens: number }[];
  /** Their logs are filtered for failures. */
  filterTools?: string[];
  /** `unused` stands for every tool that the run never called. */
  dropTools?: string[];
  deferTools?: string[];
  /** Indexes of calls in the main thread, both included. */
  subAgent?: { firstCall: number; lastCall: number };
  cacheTtl?: string;
  stablePrefix?: boolean;
  model?: string;
}

/** What to write into an agent's settings: a policy, and the changes that no replay covers. */
export interface Adjustment extends Policy {
  dropSkills?: string[];
  dropAgents?: string[];
  dropServers?: string[];
  dropPlugins?: string[];
  /** A hook says the user's rules again after each compaction. */
  restate?: boolean;
}

export type AdjustmentKey = keyof Adjustment;

/** An adjustment for one agent, by its id. */
export interface AgentAdjustment {
  agent: string;
  adjustment: Adjustment;
}

export function keysOf(adjustment: Adjustment): AdjustmentKey[] {
  return (Object.keys(adjustment) as AdjustmentKey[]).filter((key) => adjustment[key]);
}
