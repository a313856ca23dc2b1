import { definitionDraft } from '../messages/drafts';
import { rendererOf } from '../messages/rendering';
import { remember } from '../basics/remember';
import type { Basis } from '../model/tokens';
import { traitsOf } from '../providers/models';
import { estimatorFor, textCounterFor } from '../tokens/count';
import { measureText } from '../tokens/estimate';
import { isEncodingKnown, type Counter } from '../tokens/exact';
import { passagesIn, type Passage, type PromptPart, type Tool } from './pieces';

/** Counts tokens for one model. Every total is a sum of whole numbers, so that screens agree. */
export class Sizer {
  private readonly key: string;

  constructor(
    readonly model: string,
    readonly basis: Basis = 'estimated',
    readonly count: Counter = estimatorFor(model),
  ) {
    this.key = `tokens ${basis} ${model}`;
  }

  /** Counts exactly where the model's tokenizer is public. Loading that takes too long for a rule. */
  static async exact(model: string): Promise<Sizer> {
    if (!isEncodingKnown(model)) return new Sizer(model);
    const { basis, count } = await textCounterFor(model);
    return new Sizer(model, basis, count);
  }

  passage(passage: Passage): number {
    return this.remember(passage, () => this.count(passage.text));
  }

  pieces(pieces: readonly PromptPart[]): number {
    return passagesIn(pieces).reduce((total, passage) => total + this.passage(passage), 0);
  }

  /** What the provider makes of its name, description and schema. A dump holds more than is sent. */
  tool(tool: Tool): number {
    return this.remember(tool, () => {
      const { text, rendered, framing, size } = definitionDraft(tool, rendererOf('anthropic', this.model));
      const { vocabulary } = traitsOf(this.model);
      // The framing already holds what Gemini counts beyond o200k, which `count` would add again.
      const count =
        this.basis === 'counted' ? this.count : (shown: string): number => measureText(shown)[vocabulary];
      return Math.round((size?.[vocabulary] ?? count(rendered ?? text)) + (framing?.[vocabulary] ?? 0));
    });
  }

  tools(tools: readonly Tool[]): number {
    return tools.reduce((total, tool) => total + this.tool(tool), 0);
  }

  /** Sizes are kept with their document, so typing recounts only the edited file. */
  private remember(item: Passage | Tool, compute: () => number): number {
    const sizes = item.document.remember(this.key, () => new WeakMap<Passage | Tool, number>());
    return remember(sizes, item, compute);
  }
}
