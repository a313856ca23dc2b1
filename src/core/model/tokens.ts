/** The vocabularies that we can estimate. Claude's changed with Opus 4.7. */
export type Vocabulary = 'claudeOld' | 'claudeNew' | 'o200k';

/** Tokens under each vocabulary, because a reader meets text before it knows which model will get it. */
export type TokenCounts = Record<Vocabulary, number>;

/** All that is kept of a text once it has been read. */
export interface TextMeasure extends TokenCounts {
  /** Length in UTF-8. */
  bytes: number;
  /** Equal texts have equal hashes. */
  hash: number;
}

/** Where a number comes from: the provider's bill, an exact count, or an estimate. */
export type Basis = 'billed' | 'counted' | 'estimated';

export function sameInAll(tokens: number): TokenCounts {
  return { claudeOld: tokens, claudeNew: tokens, o200k: tokens };
}

export function addCounts(a: TokenCounts, b: TokenCounts, timesB = 1): TokenCounts {
  return {
    claudeOld: a.claudeOld + b.claudeOld * timesB,
    claudeNew: a.claudeNew + b.claudeNew * timesB,
    o200k: a.o200k + b.o200k * timesB,
  };
}

/** Then one ≈ in a heading says it, and the figures under it need none. */
export function areAllEstimated(items: { basis: Basis }[]): boolean {
  return items.every(({ basis }) => basis === 'estimated');
}

export function sizeIn(vocabulary: Vocabulary, blocks: readonly { size: TokenCounts }[]): number {
  let tokens = 0;
  for (const { size } of blocks) tokens += size[vocabulary];
  return tokens;
}
