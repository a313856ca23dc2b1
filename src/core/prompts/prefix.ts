import { cacheRulesOf } from '../providers/cache-rules';
import { passagesIn, type Prompt, type Slot } from './pieces';
import type { Sizer } from './sizer';

/** The minimum of most models, for one whose own is not known. */
const USUAL_LEAST_TOKENS = 1024;

export const PACE_WORDS: Record<Slot['pace'], string> = {
  request: 'with every request',
  session: 'with every session',
  day: 'once a day',
  unknown: 'between runs of the program',
};

/** The shortest prefix that the model's provider caches. */
export function leastCachedTokens(model: string): number {
  return cacheRulesOf(model)?.leastTokens ?? USUAL_LEAST_TOKENS;
}

export function changingSlots({ pieces }: Prompt): Slot[] {
  return pieces.filter(
    (piece): piece is Slot =>
      piece.kind === 'slot' && (piece.pace !== 'unknown' || piece.holds === 'unordered'),
  );
}

/** The tools and the text ahead of a slot, or all of them. */
export function tokensBefore(prompt: Prompt, slot: Slot | undefined, sizer: Sizer): number {
  const pieces = prompt.pieces.slice(0, slot && prompt.pieces.indexOf(slot));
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
