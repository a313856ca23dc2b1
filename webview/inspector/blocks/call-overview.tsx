import type { JSX } from 'preact';
import { formatQuantity, formatShare, formatTokens } from '../../../src/core/wording/quantities';
import { useQuery, useTrace } from '../../host';
import { Budget } from '../../parts/budget';
import { SourceLink } from '../../parts/links';
import { useShowBlock } from '../selection';

/** Stands beside the list until a block is selected. */
export function CallOverview(): JSX.Element | null {
  const { at } = useTrace();
  const showBlock = useShowBlock();
  const call = useQuery('call', { at }).value;
  if (!call) return null;
  const { inputTokens, windowTokens, basis, model } = call;
  const fill = windowTokens
    ? ` of ${formatTokens(windowTokens)} (${formatShare(inputTokens / windowTokens)})`
    : '';
  return (
    <div class="call-overview" data-call={call.at.call + 1}>
      <h2>
        Call {call.at.call + 1}: {formatTokens(inputTokens, basis)}
        {fill}
      </h2>
      <p class="muted">
        tokens {basis} · {formatQuantity(call.cost)} · {model || 'unknown model'} ·{' '}
        <SourceLink place={call} />
      </p>
      <Budget call={call} onBlock={({ id }) => showBlock(id)} />
    </div>
  );
}
