import type { JSX } from 'preact';
import { Icon } from '../controls';
import { useHost, useSend, useTrace } from '../host';
import { LinkButton } from './basics';

/** Says which of a file's runs is shown, and offers the others. */
export function RunLink(): JSX.Element | null {
  const send = useSend();
  const { isEditor } = useHost();
  const { runs } = useTrace().trace;
  if (!runs) return null;
  const words = `Run ${runs.shown} of ${runs.count}`;
  if (!isEditor) return <span class="muted">{words}</span>;
  return (
    <LinkButton onClick={() => send('act', { action: 'chooseRun' })}>
      {words} <Icon name="chevron-down" />
    </LinkButton>
  );
}
