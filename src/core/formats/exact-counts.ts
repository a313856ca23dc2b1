import type { Block } from '../model/block';
import { loadCounter, type Encoding } from '../tokens/exact';

export interface ExactCount {
  encoding: Encoding;
  /** The block's framing is certain too, so its size can be called counted. */
  isCertain: boolean;
}

/** About a second and a half of counting. Past it, a trace's blocks keep their estimates. */
const MOST_CHARS = 8_000_000;

/** Blocks that wait for an exact count. Readers cannot wait for a tokenizer to load, so it comes after. */
export class ExactCounts {
  private waiting: (ExactCount & { block: Block; text: string; framingTokens: number })[] = [];
  private takenChars = 0;

  add(block: Block, text: string, framingTokens: number, count: ExactCount): void {
    if (this.takenChars + text.length > MOST_CHARS) return;
    this.takenChars += text.length;
    this.waiting.push({ ...count, block, text, framingTokens });
  }

  async settle(): Promise<void> {
    const { waiting } = this;
    this.waiting = [];
    for (const encoding of new Set(waiting.map((item) => item.encoding))) {
      const count = await loadCounter(encoding);
      for (const { block, text, framingTokens, isCertain } of waiting.filter(
        (item) => item.encoding === encoding,
      )) {
        block.size = { ...block.size, o200k: count(text) + framingTokens };
        block.isCounted = isCertain;
      }
    }
  }
}
