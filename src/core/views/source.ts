import type { Place } from '../model/block';

/** Where a link to the source leads. Its quote is selected there, or else its block's text. */
export interface SourcePlace extends Place {
  blockId?: number | null;
  quote?: string;
}

/** As an editor counts: from 0, in UTF-16 units. */
export interface TextPosition {
  line: number;
  character: number;
}

export type TextRange = [start: TextPosition, end: TextPosition];
