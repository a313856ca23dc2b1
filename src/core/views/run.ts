/** A run counts as live for this long after a write to its file. A guess. */
export const LIVE_MS = 2 * 60_000;

/** A trace that was found on disk, as far as the two ends of its file tell. */
export interface Run {
  file: string;
  /** The name of its format. */
  agent: string;
  title: string;
  modifiedMs: number;
  sizeBytes: number;
  /** The billed input of its last call. Null where the end of the file has none. */
  inputTokens: number | null;
}

export interface RunList {
  /** Newest first. */
  runs: Run[];
  /** Older files were left unread. */
  hasMore: boolean;
}

/** A guess at how long a followed run may pause. Two agents at work would otherwise take turns on the screen with every call. */
const IDLE_MS = 60_000;

/** The run to follow next: the newest, unless the followed one is still at work and the newest has not just begun. */
export function runToFollow(runs: Run[], followedFile: string | undefined, earlier: Run[]): Run | undefined {
  const [newest] = runs;
  const followed = runs.find(({ file }) => file === followedFile);
  if (!newest || !followed) return newest;
  const hasJustBegun = !earlier.some(({ file }) => file === newest.file);
  return hasJustBegun || newest.modifiedMs - followed.modifiedMs > IDLE_MS ? newest : followed;
}
