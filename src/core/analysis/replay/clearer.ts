import type { Clearing } from '../../views/replay';
import type { ReplayedWindow } from './replayed-window';
import { isListed } from './sizing';

/** A guess: Anthropic does not publish the placeholder's wording. */
const PLACEHOLDER_TOKENS = 20;

/**
 * Clears old tool results. The server's algorithm is not documented. In Anthropic's recorded run
 * what was cleared stayed cleared and no more was added call by call, so this clears in batches.
 */
export class Clearer {
  /** The pieces that hold a result which has not been cleared, oldest first. */
  private results: { index: number; spareTokens: number }[] = [];
  private spareTokens = 0;

  constructor(
    private readonly window: ReplayedWindow,
    private readonly settings: Clearing,
  ) {}

  /** Takes note of the pieces from `start` on, in place of any that stood there. */
  note(start: number): void {
    while ((this.results.at(-1)?.index ?? -1) >= start)
      this.spareTokens -= this.results.pop()?.spareTokens ?? 0;
    const { pieces } = this.window;
    for (let index = start; index < pieces.length; index++) {
      const { block, tokens = 0 } = pieces[index] ?? {};
      if (
        block?.kind !== 'toolResult' ||
        tokens === 0 ||
        isListed(this.settings.excludeTools, block.toolName ?? '')
      )
        continue;
      const spareTokens = Math.max(0, tokens - PLACEHOLDER_TOKENS);
      this.results.push({ index, spareTokens });
      this.spareTokens += spareTokens;
    }
  }

  /** Whether it cleared anything. */
  clearIfDue(): boolean {
    const { triggerTokens, keep, clearAtLeastTokens } = this.settings;
    const oldCount = this.results.length - keep;
    if (this.window.tokens <= triggerTokens || oldCount <= 0) return false;
    const kept = this.results.slice(oldCount);
    const keptTokens = kept.reduce((total, { spareTokens }) => total + spareTokens, 0);
    if (this.spareTokens - keptTokens < Math.max(1, clearAtLeastTokens)) return false;
    const cleared = this.results.slice(0, oldCount).filter(({ spareTokens }) => spareTokens > 0);
    this.window.resize(
      cleared.map(({ index }) => index),
      () => PLACEHOLDER_TOKENS,
    );
    this.results = kept;
    this.spareTokens = keptTokens;
    return true;
  }
}
