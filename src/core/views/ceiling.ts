/** A window's fill as a share of its size, or in tokens. */
export type FillScale = 'share' | 'tokens';

export interface FillCounts {
  toolCalls: number;
  errors: number;
  /** Tool calls that repeat an earlier one in a loop. */
  loops: number;
}

export interface FillLevel extends FillCounts {
  label: string;
  runs: number;
  hasEnoughData: boolean;
}

/** How often errors and loops occur at each level of fill, across runs. */
export interface Ceiling {
  scale: FillScale;
  runs: number;
  /** Only those that a run reached. */
  levels: FillLevel[];
  /** The share, or the tokens, from which trouble is more frequent. Null where the counts show none. */
  ceiling: number | null;
  verdict: string;
}

export interface CeilingReport extends Record<FillScale, Ceiling> {
  /** Files that could not be read, or not whole, with the reason. */
  skipped: string[];
}
