import type { JSX } from 'preact';
import { isLatestCall, nearestCall } from '../../src/core/views/selection';
import { Icon } from '../controls';
import { useSend, useTrace } from '../host';
import { LinkButton } from './links';

/** "live" stands only beside the newest call of the main thread. Any other call is marked, with the way back. */
export function LiveMark(): JSX.Element | null {
  const send = useSend();
  const { trace, at, isLive } = useTrace();
  if (isLatestCall(trace, at)) return isLive ? <span class="live">live</span> : null;
  const latest = nearestCall(trace);
  const isOld = at.call < nearestCall(trace, { thread: at.thread }).call;
  // The call is past the end, so that it is the last even if another has just arrived.
  const goBack = (): void => send('selectCall', { thread: latest.thread, call: Number.MAX_SAFE_INTEGER });
  return (
    <span class="not-live">
      <Icon name="history" /> {isOld ? 'old call' : 'side thread'} ·{' '}
      <LinkButton onClick={goBack}>{isLive ? 'Go live' : 'Latest'}</LinkButton>
    </span>
  );
}
