import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Place } from '../../src/core/model/block';
import type { CallRef } from '../../src/core/model/finding';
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

export function CallLink({ at }: { at: CallRef }): JSX.Element {
  const send = useSend();
  return <LinkButton onClick={() => send('selectCall', at)}>call {at.call + 1}</LinkButton>;
}

interface ToggleProps<Value> {
  label: string;
  value: Value;
  options: [value: Value, text: string][];
  onChange: (value: Value) => void;
}

/** A few choices, all in view. */
export function Toggle<Value>({ label, value, options, onChange }: ToggleProps<Value>): JSX.Element {
  return (
    <span class="toggle" role="group" aria-label={label}>
      {options.map(([own, text]) => (
        <button key={text} type="button" aria-pressed={own === value} onClick={() => onChange(own)}>
          {text}
        </button>
      ))}
    </span>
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
