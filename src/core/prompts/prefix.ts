import { cacheRulesOf } from '../providers/cache-rules';
import { passagesIn, type Prompt, type PromptPart, type Slot } from './pieces';
import type { Sizer } from './sizer';

/** The minimum of most models in `providers/cache-rules`, for one whose own is not known. */
const USUAL_LEAST_TOKENS = 1024;

export const PACE_WORDS: Record<Slot['pace'], string> = {
  request: 'with every request',
  session: 'with every session',
  day: 'once a day',
  never: 'only when the program starts',
  unknown: 'between runs of the program',
};

/** The shortest prefix that the model's provider caches. */
export function leastCachedTokens(model: string): number {
  return cacheRulesOf(model)?.leastTokens ?? USUAL_LEAST_TOKENS;
}

export function changingSlots({ pieces }: Prompt): Slot[] {
  return pieces.filter(
    (piece): piece is Slot =>
      piece.kind === 'slot' &&
      ((piece.pace !== 'unknown' && piece.pace !== 'never') || piece.holds === 'unordered'),
  );
}

/** The first value or condition of which it is not known whether it changes, unless one that does change comes first. */
export function firstUntraced(prompt: Prompt): PromptPart | undefined {
  const [changing] = changingSlots(prompt);
  const first = prompt.pieces.find((piece) =>
    piece.kind === 'slot'
      ? piece.pace !== 'never'
      : piece.kind === 'seam' && /^(?:choice|loop)$/.test(piece.mark),
  );
  return first === changing ? undefined : first;
}

/** The tools and the text ahead of a piece, or all of them. */
export function tokensBefore(prompt: Prompt, piece: PromptPart | undefined, sizer: Sizer): number {
  const pieces = prompt.pieces.slice(0, piece && prompt.pieces.indexOf(piece));
  return sizer.tools(sentTools(prompt)) + sizer.pieces(pieces);
}

/** Only text that is certain to follow counts: not that in other branches. */
export function tokensAfter({ pieces }: Prompt, slot: Slot, sizer: Sizer): number {
  const after = passagesIn(pieces.slice(pieces.indexOf(slot) + 1));
  return sizer.pieces(after.filter(({ branch }) => slot.branch.startsWith(branch)));
}

/** Without those that the request defers. */
export function sentTools({ tools }: Prompt): Prompt['tools'] {
  return tools.filter(({ sent }) => sent.defer_loading !== true);
}
