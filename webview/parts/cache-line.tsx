import type { JSX } from 'preact';
import { CAUSE_NAMES } from '../../src/core/model/cache';
import { formatTokens, formatUsd } from '../../src/core/model/display';
import type { CallView } from '../../src/core/model/views';
import { Icon } from '../controls';
import { percent, SourceLink } from './basics';

/** Under the window: how far the cache was read, what was written to it, and where it broke. */
export function CacheLine({ call }: { call: CallView }): JSX.Element {
  const { inputTokens, cacheReadTokens, cacheWriteTokens, cacheBreak, basis } = call;
  const parts = [
    { kind: 'read', words: 'read from cache', tokens: cacheReadTokens },
    { kind: 'written', words: 'written', tokens: cacheWriteTokens },
    { kind: 'plain', words: 'not cached', tokens: inputTokens - cacheReadTokens - cacheWriteTokens },
  ].filter(({ tokens }) => tokens > 0);
  return (
    <>
      <div class="cache-line" aria-hidden="true">
        {parts.map(({ kind, tokens }) => (
          <div
            key={kind}
            class="cache-part"
            data-kind={kind}
            style={{ width: percent(tokens / inputTokens) }}
          />
        ))}
        {cacheBreak && (
          <span class="break-mark" style={{ left: percent(cacheBreak.tokenOffset / inputTokens) }}>
            <Icon name="close" />
          </span>
        )}
      </div>
      <div class="cache-key muted">
        {parts.map(({ kind, words, tokens }) => (
          <span key={kind}>
            <span class="cache-part" data-kind={kind} />{' '}
            {formatTokens(tokens, basis === 'billed' ? basis : 'estimated')} {words}
          </span>
        ))}
      </div>
      {cacheBreak && <BreakNote cacheBreak={cacheBreak} />}
    </>
  );
}

function BreakNote({ cacheBreak }: { cacheBreak: NonNullable<CallView['cacheBreak']> }): JSX.Element {
  const { cause, certainty, tokenOffset, lostTokens, extraCostUsd, evidence, block } = cacheBreak;
  return (
    <ul class="notes">
      <li class="break-note">
        <span class="break-mark">
          <Icon name="close" />
        </span>
        <div>
          <div>
            {CAUSE_NAMES[cause]}: {formatTokens(lostTokens)} lost
            {extraCostUsd !== null && `, ${formatUsd(extraCostUsd, 'estimated')} extra`}
          </div>
          <div class="muted">
            {evidence} {cause !== 'unknown' && `(${certainty})`}
          </div>
          <div class="muted">
            Reading stopped at {tokenOffset === 0 ? 'the start' : formatTokens(tokenOffset)}
            {block && (
              <>
                , in{' '}
                {block.id === null ? (
                  'the unrecorded part'
                ) : (
                  <SourceLink place={block}>{block.label}</SourceLink>
                )}
              </>
            )}
            .
          </div>
        </div>
      </li>
    </ul>
  );
}
