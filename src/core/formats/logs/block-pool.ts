import type { Block } from '../../model/block';
import type { Chain, Link } from '../../model/chain';
import { digest } from '../../tokens/digest';
import type { TraceBuilder } from '../reader/builder';
import type { SentDraft } from '../../messages/shape';
import type { Locate } from './request-lines';

/** The blocks made for one content. A block stands in a window only once, so content that a request repeats needs several. */
interface Pooled {
  blocks: Block[];
  window: number;
  uses: number;
}

type Notes = Pick<SentDraft, 'marker' | 'isDeferred' | 'loadsTools' | 'startsHistory' | 'isTransient'>;

export interface SentBlock extends Notes {
  block: Block;
}

/** A message or a tool, as one request sent it. */
export interface SentItem {
  /** Equal for equal content, however it is spelled and wherever its cache markers are. */
  key: number;
  blocks: SentBlock[];
}

interface KnownItem {
  key: number;
  parts: { pooled: Pooled; notes: Notes }[];
}

interface Node extends Link {
  /** Nearly every link has one successor. */
  next?: Node;
  others?: Map<Block, Node>;
}

/** Gives equal content the same blocks and links, so that a log which repeats its history costs little. */
export class BlockPool {
  private readonly contents = new Map<number, Pooled>();
  private readonly items = new Map<number, KnownItem>();
  private readonly root: Pick<Node, 'next' | 'others'> = {};
  private window = 0;

  constructor(private readonly builder: TraceBuilder) {}

  /** Starts the next request, which may use the blocks of earlier ones again. */
  openWindow(): void {
    this.window++;
  }

  /** `scope` names all that the drafts depend on beside the value. They are made only for new content. */
  take(value: unknown, scope: string, locate: Locate, makeDrafts: () => SentDraft[]): SentItem {
    const spelling = digest([scope, value]);
    let drafts: SentDraft[] | undefined;
    let item = this.items.get(spelling);
    if (!item) this.items.set(spelling, (item = this.itemOf((drafts = makeDrafts()), scope)));
    const blocks = item.parts.map(({ pooled, notes }, index, { length }) => {
      if (pooled.window !== this.window) pooled.uses = 0;
      pooled.window = this.window;
      const add = (): Block =>
        this.builder.addBlock((drafts ??= makeDrafts())[index] as SentDraft, locate(value, index, length));
      return { block: (pooled.blocks[pooled.uses++] ??= add()), ...notes };
    });
    return { key: item.key, blocks };
  }

  /** Blocks of their own, for a window whose earlier part is not walked again. */
  takeNew(value: unknown, drafts: SentDraft[], locate: Locate): SentItem {
    const blocks = drafts.map((draft, index) => ({
      block: this.builder.addBlock(draft, locate(value, index, drafts.length)),
      ...notesOf(draft),
    }));
    return { key: 0, blocks };
  }

  extend(chain: Chain, blocks: Block[]): Chain {
    let last: Node | null = chain;
    for (const block of blocks) {
      const parent: Pick<Node, 'next' | 'others'> = last ?? this.root;
      let node: Node | undefined = parent.next?.block === block ? parent.next : parent.others?.get(block);
      if (!node) {
        node = { block, previous: last, length: (last?.length ?? 0) + 1, next: undefined, others: undefined };
        if (parent.next) (parent.others ??= new Map()).set(block, node);
        else parent.next = node;
      }
      last = node;
    }
    return last;
  }

  private itemOf(drafts: SentDraft[], scope: string): KnownItem {
    const keys = drafts.map(({ kind, text, toolCallId, isError, opaque }) =>
      digest([kind, text, toolCallId, isError, opaque]),
    );
    const parts = drafts.map((draft, index) => {
      const label = draft.kind === 'framing' ? draft.label : '';
      const key = digest([keys[index], scope, draft.layer, draft.framing, label]);
      let pooled = this.contents.get(key);
      if (!pooled) this.contents.set(key, (pooled = { blocks: [], window: 0, uses: 0 }));
      return { pooled, notes: notesOf(draft) };
    });
    return { key: digest(keys), parts };
  }
}

function notesOf({ marker, isDeferred, loadsTools, startsHistory, isTransient }: SentDraft): Notes {
  return { marker, isDeferred, loadsTools, startsHistory, isTransient };
}
