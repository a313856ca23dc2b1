/** Claude Code compacts this far below the window's size (its model-config page, 2026-08-22). */
export const COMPACTION_RESERVE_TOKENS = 33_000;
