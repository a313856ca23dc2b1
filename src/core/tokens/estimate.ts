import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import type { TextMeasure } from '../model/tokens';

/** Measures a text. Counts are not rounded, so that sums of short texts stay unbiased. */
export function measureText(text: string): TextMeasure {
  const o200k = countTokens(text, { disallowedSpecial: new Set() });
  const bytes = new TextEncoder().encode(text);
  const hash = bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 16777619), 0);
  // The factors are median ratios to o200k on trace text.
  return { claudeOld: o200k * 1.22, claudeNew: o200k * 1.59, o200k, bytes: bytes.length, hash };
}
