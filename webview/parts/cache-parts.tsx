import type { JSX } from 'preact';
import type { CachePart } from '../../src/core/wording/cache-use';
import { formatTokens } from '../../src/core/wording/quantities';
import type { Basis } from '../../src/core/model/tokens';
import { percent } from './basics';

/** The stretches of a `.cache-line`, each as long as its share of the window. */
export function CacheStretches({
  parts,
  wholeTokens,
}: {
  parts: CachePart[];
  wholeTokens: number;
}): JSX.Element {
  return (
    <>
      {parts.map(
        ({ kind, tokens }) =>
          tokens > 0 && (
            <div
              key={kind}
              class="cache-part"
              data-kind={kind}
              style={{ width: percent(tokens / wholeTokens) }}
            />
          ),
      )}
    </>
  );
}

/** The entries for them in a `.cache-key`. */
export function CacheKeys({ parts, basis }: { parts: CachePart[]; basis: Basis }): JSX.Element {
  return (
    <>
      {parts.map(
        ({ kind, words, tokens }) =>
          tokens > 0 && (
            <span key={kind}>
              <span class="cache-part" data-kind={kind} /> {formatTokens(tokens, basis)} {words}
            </span>
          ),
      )}
    </>
  );
}
