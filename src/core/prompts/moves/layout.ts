import { SOURCE_FILE } from '../../views/prompt-files';
import type { Located, Span } from '../document';
import type { PromptPart, Seam } from '../pieces';

/** A character for private use, which no prompt is expected to hold. It starts each mark that stands for a seam. */
export const SEAM = '\uE000';
export const VALUE = /⟦[^⟧]*⟧/;

/** Conditions and blocks are written as elements, so that one search finds all that encloses text. */
const SEAM_TEXTS: Partial<Record<Seam['mark'], string>> = {
  choice: `<${SEAM}choice>`,
  loop: `<${SEAM}loop>`,
  block: `<${SEAM}block>`,
  else: `</${SEAM}><${SEAM}choice>`,
  end: `</${SEAM}>`,
  role: `\n\n${SEAM}role\n\n`,
  setting: `${SEAM}setting`,
};
const SPACE_ESCAPES: Record<string, string> = { '\\n': ' \n', '\\t': '  ', '\\r': '  ', '\\\n': '  ' };

interface Segment extends Span {
  piece: PromptPart;
}

/** A prompt as the model reads it, with each value as `⟦name⟧`, and a way back to the source. */
export class Layout {
  readonly text: string = '';
  private readonly segments: Segment[] = [];

  constructor(pieces: PromptPart[]) {
    for (const piece of pieces) {
      const start = this.text.length;
      this.text += textOf(piece);
      if (this.text.length > start) this.segments.push({ piece, start, end: this.text.length });
    }
  }

  /** Where a place in the source first shows. */
  offsetOf({ document, start }: Located): number | undefined {
    const segment = this.segments.find(
      ({ piece }) =>
        piece.kind !== 'seam' && piece.document === document && piece.start <= start && start < piece.end,
    );
    return segment && segment.start + start - segment.piece.start;
  }

  /** Undefined where its ends are not written in one file, in that order. */
  sourceOf({ start, end }: Span): Located | undefined {
    const [first, last] = [start, end - 1].map((offset) => this.segments.find((own) => offset < own.end));
    if (!first || !last || first.piece.document !== last.piece.document) return undefined;
    const span = { start: sourceOffsetIn(first, start), end: sourceOffsetIn(last, end) };
    return span.start < span.end ? first.piece.document.at(span) : undefined;
  }

  /** The first place within `bounds` that shows at an offset or after it. Text from elsewhere is passed over. */
  sourceOffsetFrom(offset: number, bounds: Located): number {
    const isOwn = ({ document, start, end, kind }: PromptPart): boolean =>
      document === bounds.document &&
      start >= bounds.start &&
      end <= bounds.end &&
      (kind !== 'seam' || !SOURCE_FILE.test(document.file));
    const segment = this.segments.find(({ piece, end }) => end >= offset && isOwn(piece));
    return segment ? sourceOffsetIn(segment, offset) : bounds.end;
  }
}

function sourceOffsetIn({ piece, start }: Segment, offset: number): number {
  if (offset <= start) return piece.start;
  return piece.kind === 'text' ? piece.start + offset - start : piece.end;
}

/** Text keeps the length of its source, so that offsets carry over. */
function textOf(piece: PromptPart): string {
  if (piece.kind === 'seam') return SEAM_TEXTS[piece.mark] ?? piece.text;
  const source = piece.document.slice(piece);
  if (piece.kind === 'slot')
    return `⟦${source.replace(/\W/g, '_')}_${piece.pace}_${piece.isProven === true}⟧`;
  if (source === piece.text) return source;
  if (SOURCE_FILE.test(piece.document.file))
    return source.replace(/\\[^]/g, (own) => SPACE_ESCAPES[own] ?? own);
  // A raw block cannot be cut, as the tags in it would come to life.
  return source.startsWith('{%') ? `⟦${source.slice(2).replace(/\W/g, '_')}⟧` : source;
}
