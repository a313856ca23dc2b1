import { countWhile } from '../../basics/count-while';
import type { Block } from '../../model/block';
import { extendPrefix, type Prefix } from '../cache/prefix';
import type { CallFacts, Carried, Slot } from '../facts';
import { endOf } from '../sizing/lane';
import { unrecordedTokens } from '../window';

/** A part of a replayed window, with where it ends in the real one. */
export interface ReplayedPart {
  /** Null for the front, and for tokens that no block accounts for. */
  block: Block | null;
  /** It leaves when this slot does. */
  anchor: Slot | null;
  content: number;
  tokens: number;
  realEndTokens: number;
  /** Numbers the real run's pieces, so that two replays can be compared. A piece that a policy adds repeats the last number. */
  serial: number;
  prefix: Prefix;
}

/** What a policy makes of a block as it enters. */
export interface Sizing {
  tokensOf(carried: Carried): number;
  /** For another model's tokenizer. */
  factorAt(call: CallFacts): number;
  isFrontStable: boolean;
}

/**
 * Follows a thread's window from call to call, with other sizes. The first piece is the front: the
 * preamble and what is unrecorded. A call costs what it appends, and an edit what follows it.
 */
export class ReplayedWindow {
  readonly pieces: ReplayedPart[] = [];
  /** Where the policy first changed something that had been sent, since the last request. */
  editedAtTokens = Infinity;
  /** Keeps a cleared block cleared when the real window is rebuilt and the block enters again. */
  private readonly editedTokens = new Map<Block, number>();
  private preamble: Slot | null = null;
  private frontRestTokens = 0;
  private serials = 0;

  constructor(private readonly sizing: Sizing) {}

  get tokens(): number {
    return this.pieces.at(-1)?.prefix.tokens ?? 0;
  }

  /** Give every call in order. Returns the index of the first piece that is new. */
  follow(call: CallFacts): number {
    const { pieces } = this;
    while ((pieces.at(-1)?.anchor?.lastCall ?? Infinity) < call.index) pieces.pop();
    if (pieces.length === 0 || call.preamble !== this.preamble) this.setFront(call);
    const firstNew = pieces.length;
    const entering: Slot[] = [];
    for (let slot = call.history; slot?.firstCall === call.index; slot = slot.previous) entering.push(slot);
    for (const slot of entering.reverse()) {
      const { block, tokens: realTokens } = slot.carried;
      const edited = this.editedTokens.get(block);
      const tokens = edited ?? this.sizing.tokensOf(slot.carried) * this.sizing.factorAt(call);
      this.push(
        { block, anchor: slot, content: edited === undefined ? block.hash : tokens, tokens },
        realTokens,
      );
    }
    // The bill can grow by more or less than the new blocks. Billed reads show that the earlier part keeps its size.
    const driftTokens = call.inputTokens - (pieces.at(-1)?.realEndTokens ?? 0);
    if (driftTokens !== 0) this.append(driftTokens * this.sizing.factorAt(call), driftTokens);
    return firstNew;
  }

  append(tokens: number, realTokens?: number): void {
    this.push({ block: null, anchor: this.pieces.at(-1)?.anchor ?? null, content: 0, tokens }, realTokens);
  }

  /** Gives new sizes to pieces, by their indexes in rising order. */
  resize(indexes: number[], tokensAt: (index: number) => number): void {
    const [first] = indexes;
    if (first === undefined) return;
    for (const index of indexes) {
      const piece = this.pieces[index] as ReplayedPart;
      piece.content = piece.tokens = tokensAt(index);
      if (piece.block) this.editedTokens.set(piece.block, piece.tokens);
    }
    this.editedAtTokens = Math.min(this.editedAtTokens, this.pieces[first - 1]?.prefix.tokens ?? 0);
    this.relink(first);
  }

  /** Empties the pieces from `start` on, but for those that `keeps` spares. The last stands for what replaces them. */
  replaceFrom(start: number, tokens: number, keeps: (piece: ReplayedPart) => boolean = () => false): void {
    const indexes: number[] = [];
    for (let index = start; index < this.pieces.length; index++) {
      const piece = this.pieces[index] as ReplayedPart;
      if (piece.tokens !== 0 && !keeps(piece)) indexes.push(index);
    }
    this.resize(indexes, (index) => (index === indexes.at(-1) ? tokens : 0));
  }

  /** The last piece that ends at or before an offset in the real window. -1 inside the front. */
  indexAt(realTokens: number): number {
    return this.lastIndexWhere(({ realEndTokens }) => realEndTokens <= realTokens);
  }

  /** Where the piece with this serial ends, with what a policy appended to it. */
  tokensThrough(wanted: number): number {
    return this.pieces[this.lastIndexWhere(({ serial }) => serial <= wanted)]?.prefix.tokens ?? 0;
  }

  /** Where an offset in the real window lies in this one. */
  offsetOf(realTokens: number): number {
    const index = this.indexAt(realTokens);
    const { realEndTokens = 0, prefix } = this.pieces[index] ?? {};
    const next = this.pieces[index + 1];
    const share = next ? (realTokens - realEndTokens) / (next.realEndTokens - realEndTokens) : 0;
    return Math.round((prefix?.tokens ?? 0) + (next?.tokens ?? 0) * share);
  }

  /** By halving: `holds` is true up to some piece, and false after it. */
  private lastIndexWhere(holds: (piece: ReplayedPart) => boolean): number {
    const last = this.pieces.at(-1);
    return (last && holds(last) ? this.pieces.length : countWhile(this.pieces, holds)) - 1;
  }

  private setFront(call: CallFacts): void {
    const old = this.pieces[0];
    if (!old) this.frontRestTokens = unrecordedTokens(call);
    this.preamble = call.preamble;
    let tokens = this.frontRestTokens;
    let key: Prefix | null = null;
    for (let slot = call.preamble; slot; slot = slot.previous) {
      const size = this.sizing.tokensOf(slot.carried);
      tokens += size;
      if (size > 0 && !this.sizing.isFrontStable) key = extendPrefix(key, slot.carried.block.hash, 0);
    }
    const front = { content: key?.key ?? 0, tokens: Math.round(tokens * this.sizing.factorAt(call)) };
    const realTokens = endOf(call.preamble) + this.frontRestTokens;
    if (!old) return this.push({ block: null, anchor: null, ...front }, realTokens);
    const shiftTokens = realTokens - old.realEndTokens;
    for (const piece of this.pieces) piece.realEndTokens += shiftTokens;
    Object.assign(old, front);
    this.relink(0);
  }

  private push(
    { block, anchor, content, tokens: exact }: Omit<ReplayedPart, 'realEndTokens' | 'serial' | 'prefix'>,
    realTokens: number | undefined,
  ): void {
    const last = this.pieces.at(-1);
    const tokens = Math.round(exact);
    const realEndTokens = (last?.realEndTokens ?? 0) + (realTokens ?? 0);
    const serial = realTokens === undefined ? (last?.serial ?? 0) : ++this.serials;
    this.pieces.push({
      block,
      anchor,
      content,
      tokens,
      realEndTokens,
      serial,
      prefix: link(last, block, content, tokens),
    });
  }

  private relink(start: number): void {
    for (let index = start; index < this.pieces.length; index++) {
      const piece = this.pieces[index] as ReplayedPart;
      piece.prefix = link(this.pieces[index - 1], piece.block, piece.content, piece.tokens);
    }
  }
}

function link(
  before: ReplayedPart | undefined,
  block: Block | null,
  content: number,
  tokens: number,
): Prefix {
  const kind = block?.kind;
  const isParallel = (kind === 'toolCall' || kind === 'toolResult') && kind === before?.block?.kind;
  return extendPrefix(before?.prefix ?? null, content, tokens, !block || tokens === 0 || isParallel);
}
