import type { JSX } from 'preact';
import { formatFill, formatQuantity } from '../../../src/core/wording/quantities';
import { useQuery, useTrace } from '../../host';
import { Budget } from '../../parts/budget';
import { SourceLink } from '../../parts/links';
import { useShowBlock } from '../selection';

export function CallOverview(): JSX.Element {
  const { at } = useTrace();
  const call = useQuery('call', { at }).value;
  return (
    <p class="call-overview muted" data-call={call && call.at.call + 1}>
      {call && (
        <>
          <strong>{formatFill(call)}</strong> · tokens {call.basis} · {formatQuantity(call.cost)} ·{' '}
          {call.model || 'unknown model'} · <SourceLink place={call} />
        </>
      )}
    </p>
  );
}

/** For an export, which has no side panel to show it. */
export function CallBudget(): JSX.Element {
  const { at } = useTrace();
  const showBlock = useShowBlock();
  const call = useQuery('call', { at }).value;
  return <div class="detail-side">{call && <Budget call={call} onBlock={({ id }) => showBlock(id)} />}</div>;
}
