import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Place } from '../../src/core/model/block';
import type { CallRef } from '../../src/core/model/finding';
import type { SourcePlace } from '../../src/core/views/source';
import { Icon } from '../controls';
import { useHost, useSend } from '../host';

const COPIED_MS = 1500;

export function LinkButton({
  onClick,
  children,
}: {
  onClick: () => void;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <button type="button" class="link" onClick={onClick}>
      {children}
    </button>
  );
}

export function CallLink({ at }: { at: CallRef }): JSX.Element {
  const send = useSend();
  return <LinkButton onClick={() => send('selectCall', at)}>call {at.call + 1}</LinkButton>;
}

export function sourceOf({ file, line, id }: Place & { id: number | null }): SourcePlace {
  return { file, line, blockId: id };
}

/** An export has no source to open, so there it is plain text. */
export function SourceLink({
  place: { file, line, blockId, quote },
  children,
}: {
  place: SourcePlace;
  children?: ComponentChildren;
}): JSX.Element {
  const send = useSend();
  const text = children ?? `Line ${line}`;
  return useHost().isEditor ? (
    <LinkButton onClick={() => send('openSource', { file, line, blockId, quote })}>{text}</LinkButton>
  ) : (
    <span>{text}</span>
  );
}

export function CopyLink({ text, children }: { text: string; children: ComponentChildren }): JSX.Element {
  const host = useHost();
  const [isCopied, setIsCopied] = useState(false);
  const confirm = (): void => {
    setIsCopied(true);
    setTimeout(() => setIsCopied(false), COPIED_MS);
  };
  return (
    <LinkButton onClick={() => void host.request('copy', { text }).then(confirm, () => {})}>
      <Icon name={isCopied ? 'check' : 'copy'} /> {isCopied ? 'Copied' : children}
    </LinkButton>
  );
}
