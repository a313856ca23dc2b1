import type { Block } from '../../model/block';
import { encodingOf, isEncodingKnown } from '../../tokens/exact';
import type { JsonObject } from '../../basics/json';
import { withProgramOrigin } from '../../messages/injected-text';
import { rendererOf } from '../../messages/rendering';
import type { ContentContext, RequestParts, SentDraft, Shape } from '../../messages/shape';
import type { BlockPool, SentBlock } from './block-pool';
import type { Message } from './history';
import type { Locate } from './request-lines';

interface RequestContext {
  pool: BlockPool;
  /** The newest call with each id. It outlives the request, whose history may be on the server. */
  toolCalls: Map<string, Block>;
  locate: Locate;
  model: string;
  /** The request continues a history that it does not hold. */
  isContinuation: boolean;
}

/** Makes the blocks of one request and its reply. */
export class RequestBlocks implements ContentContext {
  readonly model: string;

  constructor(private readonly context: RequestContext) {
    this.model = context.model;
    context.pool.openWindow();
  }

  toolCall(id: string): Block | undefined {
    return this.context.toolCalls.get(id);
  }

  /** Deferred tools are listed too. */
  preamble(shape: Shape, { tools, system, options }: RequestParts): SentBlock[] {
    const take = (value: unknown, kind: string, makeDrafts: () => SentDraft[]): SentBlock[] =>
      this.context.pool.take(value, this.scope(shape, kind), this.context.locate, () =>
        this.counted(makeDrafts()),
      ).blocks;
    const definitions = tools.flatMap((tool) => take(tool, 'tool', () => shape.toolDrafts(tool, this)));
    const prompt = system.flatMap((message) =>
      take(message, 'system', () => shape.messageDrafts(message, this)),
    );
    const toolNames = [...definitions, ...prompt].flatMap(({ block }) =>
      block.kind === 'toolDefinition' ? (block.toolName ?? '') : [],
    );
    const outline = { ...options, toolNames, hasSystem: system.length > 0 };
    const { opening, closing } = rendererOf(shape.id, this.model).surroundings(outline);
    const added = (drafts: SentDraft[]): SentBlock[] =>
      drafts.flatMap((draft) => take(draft, `added ${draft.rendered ?? ''}`, () => [draft]));
    return [...added(opening), ...definitions, ...prompt, ...added(closing)];
  }

  messages(shape: Shape, messages: JsonObject[], locate = this.context.locate): Message[] {
    const { pool, toolCalls, isContinuation } = this.context;
    const scope = this.scope(shape, 'message');
    return messages.map((message) => {
      const makeDrafts = (): SentDraft[] =>
        this.counted(shape.messageDrafts(message, this).map(withProgramOrigin));
      const item = isContinuation
        ? pool.takeNew(message, makeDrafts(), locate)
        : pool.take(message, scope, locate, makeDrafts);
      for (const { block } of item.blocks) {
        if (block.layer === 'assistant' && block.toolCallId !== undefined)
          toolCalls.set(block.toolCallId, block);
      }
      return { ...item, role: shape.roleOf(message) };
    });
  }

  private scope(shape: Shape, kind: string): string {
    return `${kind} ${rendererOf(shape.id, this.model).id} ${encodingOf(this.model)}`;
  }

  /** Asks for exact counts. It does so for a billed call too, so that a block's size never depends on whether there is a bill. */
  private counted(drafts: SentDraft[]): SentDraft[] {
    const encoding = encodingOf(this.model);
    return drafts.map((draft) => {
      if (draft.pdf) return { ...draft, exact: draft.pdf };
      if (!encoding || draft.size || draft.isSizeUnknown) return draft;
      // How OpenAI frames tools is inferred from bills. Plain messages match them to the token.
      const isPlain =
        draft.rendered === undefined && draft.toolCallId === undefined && draft.layer !== 'tools';
      return { ...draft, exact: { encoding, isCertain: isPlain && isEncodingKnown(this.model) } };
    });
  }
}
