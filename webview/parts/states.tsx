import type { JSX } from 'preact';
import { formatShare } from '../../src/core/wording/quantities';
import { Button, Icon, Spinner } from '../controls';
import { useSend } from '../host';
import { LinkButton } from './links';

export function Empty(): JSX.Element {
  const send = useSend();
  return (
    <div class="state">
      <p>Open an agent's transcript to see what fills its context window, and where the cache broke.</p>
      <Button isPrimary onClick={() => send('act', { action: 'chooseTrace' })}>
        Open a Trace…
      </Button>
      <Button onClick={() => send('act', { action: 'openExample' })}>Open the Example</Button>
      <p>
        New here?{' '}
        <LinkButton onClick={() => send('act', { action: 'openWalkthrough' })}>Take the tour</LinkButton>
      </p>
      <p class="muted">
        When a coding agent such as Claude Code, Codex, Copilot or Cline runs in the open folder, it shows
        here by itself. For your own agent's logs, name their folder in the setting “Run Folders”. Nothing
        leaves this machine.
      </p>
    </div>
  );
}

export function Loading({ fileName, share }: { fileName: string; share: number }): JSX.Element {
  const send = useSend();
  return (
    <div class="state">
      <Spinner />
      <p role="status">
        Reading {fileName}
        {share > 0 && `: ${formatShare(share)}`}
      </p>
      <Button onClick={() => send('act', { action: 'cancel' })}>Cancel</Button>
    </div>
  );
}

export function Failed({ message }: { message: string }): JSX.Element {
  const send = useSend();
  return (
    <div class="state">
      <p role="alert">
        <Icon name="warning" /> {message}
      </p>
      <Button isPrimary onClick={() => send('act', { action: 'retry' })}>
        Try Again
      </Button>
      <Button onClick={() => send('act', { action: 'chooseTrace' })}>Open Another Trace…</Button>
    </div>
  );
}
