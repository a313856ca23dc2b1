import type { BlockDetails, BlockKind } from '../model/block';
import type { Layer } from '../model/layers';
import type { SetupKind } from '../model/setup';
import type { TokenCounts } from '../model/tokens';
import type { Encoding } from '../tokens/exact';
import type { PdfRule } from '../tokens/pdf';

/** A block before it is measured. */
export interface BlockDraft extends BlockDetails {
  layer: Layer;
  kind: BlockKind;
  text: string;
  /** By default, the start of the text. */
  label?: string;
  /** The text lists items of this kind, one after another. */
  lists?: Exclude<SetupKind, 'instructions'>;
  /** Their names, where the trace states them. They tell an entry from a line of a description that looks like one. */
  listedNames?: string[];
  /** Tokens around the text. */
  framing?: TokenCounts;
  /** Stands in for the estimate of the text, as for an image. */
  size?: TokenCounts;
  /** What the provider makes of the text, where that differs. It is sized in place of the text. */
  rendered?: string;
  /** Asks for an exact count, which `exactCounts.settle` makes. */
  exact?: ExactCount;
}

interface TextCount {
  encoding: Encoding;
  /** The block's framing is certain too, so its size can be called counted. */
  isCertain: boolean;
}

export interface PdfCount {
  base64: string;
  rule: PdfRule;
}

export type ExactCount = TextCount | PdfCount;
