import type { ComponentChildren, JSX } from 'preact';
import type { Layer } from '../../src/core/model/layers';

/** A pointer that moves less while it is pressed has clicked. It is the default of Windows. */
export const LEAST_DRAG_PIXELS = 4;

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

export function Alert({ error }: { error: string | undefined }): JSX.Element | null {
  return error ? <p role="alert">{error}</p> : null;
}
