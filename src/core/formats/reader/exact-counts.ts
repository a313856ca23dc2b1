import type { ExactCount } from '../../messages/block-draft';
import type { Block } from '../../model/block';
import { addCounts, sameInAll } from '../../model/tokens';
import { loadCounter } from '../../tokens/exact';
import { pdfTokens } from '../../tokens/pdf';

/** Chosen so that each takes a second or two. Past it, a trace's blocks keep their estimates. */
const MOST_TEXT_CHARS = 8_000_000;
const MOST_PDF_CHARS = 48_000_000;

/** Blocks that wait for a tokenizer or a PDF reader. Readers cannot wait for those to load, so they come after. */
export class ExactCounts {
  private readonly waiting: { block: Block; text: string; framingTokens: number; count: ExactCount }[] = [];
  private readonly charsLeft = { text: MOST_TEXT_CHARS, pdf: MOST_PDF_CHARS };

  add(block: Block, text: string, framingTokens: number, count: ExactCount): void {
    const [kind, chars] =
      'rule' in count ? (['pdf', count.base64.length] as const) : (['text', text.length] as const);
    if (chars > this.charsLeft[kind]) return;
    this.charsLeft[kind] -= chars;
    this.waiting.push({ block, text, framingTokens, count });
  }

  async settle(): Promise<void> {
    for (const { block, text, framingTokens, count } of this.waiting.splice(0)) {
      if ('rule' in count) {
        const tokens = await pdfTokens(count.base64, count.rule);
        if (tokens) block.size = addCounts(tokens, sameInAll(framingTokens));
      } else {
        block.size = { ...block.size, o200k: (await loadCounter(count.encoding))(text) + framingTokens };
        block.isCounted = count.isCertain;
      }
    }
  }
}
