import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

/** The vocabularies that can be estimated. Claude's changed with Opus 4.7. */
export type Vocabulary = 'claude-old' | 'claude-new' | 'o200k';

/** Median ratios to o200k on trace text. */
const SCALE: Record<Vocabulary, number> = { 'claude-old': 1.22, 'claude-new': 1.59, o200k: 1 };

/** An estimate of the tokens in a text. It is not rounded, so that sums of short texts stay unbiased. */
export function estimateTokens(text: string, vocabulary: Vocabulary): number {
  return countTokens(text, { disallowedSpecial: new Set() }) * SCALE[vocabulary];
}
