import type { JSX } from 'preact';
import { quantity } from '../../src/core/model/quantity';
import { roomWords } from '../../src/core/wording/compaction';
import { formatQuantity, formatTokens } from '../../src/core/wording/quantities';
import type { CallView } from '../../src/core/views/call';
import { Icon } from '../controls';
import { useTrace } from '../host';
import { ThreadPicker } from '../parts/call-stepper';
import { LiveMark } from '../parts/live-mark';
import { RunLink } from '../parts/run-link';
import { Gaps } from '../parts/gaps';

export function Header({ call }: { call: CallView | undefined }): JSX.Element {
  const { trace } = useTrace();
  const { cost, hitRate, gaps } = trace.totals;
  return (
    <header>
      <Title />
      <div class="run-line muted">
        <span class="label">{trace.formatName}</span>
        <span title="The whole run, sub-agents included, at the provider's list prices">
          {formatQuantity(cost)}
        </span>
        {hitRate.state !== 'unknown' && (
          <span title="Tokens read from cache over all input tokens, for the whole run">
            cache {formatQuantity(hitRate)}
          </span>
        )}
      </div>
      <Gaps gaps={gaps} />
      <RunLink />
      <ThreadPicker />
      {call && <Fill call={call} />}
    </header>
  );
}

export function Title(): JSX.Element {
  const { trace } = useTrace();
  return (
    <div class="title-line">
      <h1 class="label" title={`${trace.title}\n${trace.file}`}>
        {trace.title}
      </h1>
      <LiveMark />
    </div>
  );
}

export function Fill({ call, isLowerBound }: { call: CallView; isLowerBound?: boolean }): JSX.Element {
  const { inputTokens, basis, windowTokens, model, compactedTo } = call;
  const room = roomWords(call);
  if (compactedTo) {
    const size =
      compactedTo.tokens === null
        ? 'an unknown size'
        : `${formatTokens(compactedTo.tokens, 'estimated')} of messages`;
    return (
      <p class="compacted">
        <Icon name="fold" /> Compacted to {size}. Below is the last call before that.
      </p>
    );
  }
  return (
    <>
      <div class="fill-line">
        <span class="fill-tokens">
          {formatQuantity(quantity('tokens', inputTokens, basis, isLowerBound))}
        </span>
        <span class="label muted">of {windowTokens ? formatTokens(windowTokens) : 'an unknown window'}</span>
        {windowTokens && (
          <span class="fill-share">
            {formatQuantity(quantity('share', inputTokens / windowTokens, 'counted', isLowerBound))}
          </span>
        )}
      </div>
      {room && (
        <div class="label small" title={room.full}>
          {room.short}
        </div>
      )}
      <div class="label muted small">
        tokens {basis} · {model || 'unknown model'}
      </div>
    </>
  );
}
