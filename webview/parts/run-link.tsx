import type { JSX } from 'preact';
import type { TraceView } from '../../src/core/views/call';
import type { ViewAction } from '../../src/protocol/view';
import { Icon } from '../controls';
import { useHost, useSend, useTrace } from '../host';
import { LinkButton } from './links';

/** Says which of the file's runs is shown, and offers the others. */
export function RunLink(): JSX.Element | null {
  const { runs } = useTrace().trace;
  return runs ? <RunChoice {...runs} action="chooseRun" /> : null;
}

export function RunChoice({
  shown,
  count,
  action,
}: NonNullable<TraceView['runs']> & { action: ViewAction }): JSX.Element {
  const send = useSend();
  const words = `Run ${shown} of ${count}`;
  if (!useHost().isEditor) return <span class="muted">{words}</span>;
  return (
    <LinkButton onClick={() => send('act', { action })}>
      {words} <Icon name="chevron-down" />
    </LinkButton>
  );
}
