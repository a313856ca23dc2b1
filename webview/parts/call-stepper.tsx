import type { JSX } from 'preact';
import { Dropdown, IconButton } from '../controls';
import { useSend, useTrace } from '../host';

export function useCallCount(): number {
  const { trace, at } = useTrace();
  return trace.threads.find(({ index }) => index === at.thread)?.callCount ?? 0;
}

export function CallStepper(): JSX.Element {
  const send = useSend();
  const { at } = useTrace();
  const callCount = useCallCount();
  const go = (call: number): void => send('selectCall', { thread: at.thread, call });
  return (
    <span class="stepper">
      <IconButton
        icon="chevron-left"
        label="Previous call"
        isDisabled={at.call === 0}
        onClick={() => go(at.call - 1)}
      />
      <span class="call-number">
        call {at.call + 1} of {callCount}
      </span>
      <IconButton
        icon="chevron-right"
        label="Next call"
        isDisabled={at.call === callCount - 1}
        onClick={() => go(at.call + 1)}
      />
    </span>
  );
}

export function ThreadPicker(): JSX.Element | null {
  const send = useSend();
  const { trace, at } = useTrace();
  if (trace.threads.length < 2) return null;
  const choose = (value: string): void =>
    send('selectCall', { thread: Number(value), call: Number.MAX_SAFE_INTEGER });
  return (
    <Dropdown
      label="Thread"
      value={String(at.thread)}
      options={trace.threads.map(({ index, title }) => [String(index), title])}
      onChange={choose}
    />
  );
}
