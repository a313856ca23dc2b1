import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Place } from '../../src/core/model/block';
import type { Layer } from '../../src/core/model/layers';
import { Icon } from '../controls';
import { useHost, useSend } from '../host';

const COPIED_MS = 1500;

export function percent(share: number): string {
  return `${Math.max(0, Math.min(1, share)) * 100}%`;
}

export function Swatch({ layer }: { layer: Layer }): JSX.Element {
  return <span class="swatch fill" data-layer={layer} aria-hidden="true" />;
}

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <section aria-label={title}>
      <div class="section-head">
        <h2>{title}</h2>
        {aside && <span class="muted">{aside}</span>}
      </div>
      {children}
    </section>
  );
}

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

/** An export has no source to open, so there it is plain text. */
export function SourceLink({
  place: { file, line },
  children,
}: {
  place: Place;
  children?: ComponentChildren;
}): JSX.Element {
  const send = useSend();
  const text = children ?? `Line ${line}`;
  return useHost().isEditor ? (
    <LinkButton onClick={() => send('openSource', { file, line })}>{text}</LinkButton>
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
