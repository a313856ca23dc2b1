/** What an agent's settings say of its window. It holds no text of theirs, so it can be kept and exported. */
export interface LimitSettings {
  isCompactionOff?: boolean;
  windowTokens?: number;
  /** Claude is held to its smaller window. */
  isLargeWindowOff?: boolean;
  compactsAtTokens?: number;
  /** Of the window, from 0 to 1. */
  compactsAtShare?: number;
  /** How far below the window's end the agent compacts. */
  reserveTokens?: number;
  /** Claude Code's auto-compact window, by "opus 5.6", "opus" or "any", or OpenCode's limit on input, by model. 0 stands for the default. */
  compactWindows?: Record<string, number>;
}
