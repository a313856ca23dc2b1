import type { JSX } from 'preact';
import type { CacheDiff, DiffSide } from '../../../src/core/views/cache';
import { CHANGE_NAMES } from '../../../src/core/wording/cache';
import { formatTokens } from '../../../src/core/wording/quantities';
import { SourceLink } from '../../parts/links';

/** The first difference between a break's two requests, side by side. */
export function RequestDiff({ diff }: { diff: CacheDiff }): JSX.Element {
  const { kind, tokenOffset, position, hasTexts, before, after } = diff;
  const place = position
    ? `line ${position.line}, column ${position.column} of the block`
    : `token ${formatTokens(tokenOffset, 'estimated')}`;
  return (
    <div class="request-diff" role="group" aria-label="First difference">
      <h3>
        <span class="muted">First difference:</span> {CHANGE_NAMES[kind]}
        {kind !== 'model' && kind !== 'setting' && <span class="muted">, at {place}</span>}
      </h3>
      {hasTexts ? (
        <div class="halves">
          <Side side={before} Changed="del" />
          <Side side={after} Changed="ins" />
        </div>
      ) : (
        <p class="muted">The texts are not here. Open the trace itself to compare them.</p>
      )}
    </div>
  );
}

function Side({ side, Changed }: { side: DiffSide; Changed: 'del' | 'ins' }): JSX.Element {
  return (
    <div>
      <div class="diff-head muted small">
        <span>Call {side.call + 1}</span>
        <SourceLink place={side}>Source, line {side.line}</SourceLink>
      </div>
      {side.pieces ? (
        <pre>
          {side.pieces.map(({ text, isChanged }, index) =>
            isChanged ? <Changed key={index}>{text}</Changed> : text,
          )}
        </pre>
      ) : (
        <p class="absent muted">Not in this request.</p>
      )}
    </div>
  );
}
