import type { ComponentChildren, JSX } from 'preact';
import { formatTokens } from '../../../src/core/wording/quantities';
import type { Policy, ReplayChoices } from '../../../src/core/views/replay';
import { Checkbox } from '../../controls';

// What the controls of the policies have in common.

export interface PolicyProps {
  policy: Policy;
  choices: ReplayChoices;
  change: (part: Policy) => void;
}

export const STEP_TOKENS = 1000;

export function shareOfPeak({ peakTokens }: ReplayChoices, share: number): number {
  return Math.max(1, Math.round((peakTokens * share) / STEP_TOKENS)) * STEP_TOKENS;
}

interface PolicyFieldProps {
  name: string;
  isOn: boolean;
  onChange: (isOn: boolean) => void;
  /** Why the run leaves nothing for it to change. */
  unavailable?: string | false;
  children?: ComponentChildren;
}

export function PolicyField({ name, isOn, onChange, unavailable, children }: PolicyFieldProps): JSX.Element {
  if (unavailable && !isOn) {
    return (
      <p class="policy-note muted">
        {name}: {unavailable}
      </p>
    );
  }
  return (
    <div role="group" aria-label={name}>
      <Checkbox isChecked={isOn} onChange={onChange}>
        {name}
      </Checkbox>
      {isOn && children && <div class="policy-details">{children}</div>}
    </div>
  );
}

interface SliderProps {
  label: string;
  value: number;
  min: number;
  max: number;
  step?: number;
  format?: (value: number) => string;
  onInput: (value: number) => void;
}

export function Slider({
  label,
  value,
  min,
  max,
  step = STEP_TOKENS,
  format = formatTokens,
  onInput,
}: SliderProps): JSX.Element {
  return (
    <label class="slider">
      <span class="muted">{label}</span>
      <input
        type="range"
        aria-label={label}
        aria-valuetext={format(value)}
        min={min}
        max={Math.max(max, value)}
        step={step}
        value={value}
        onInput={(event) => onInput(event.currentTarget.valueAsNumber)}
      />
      <span class="figure">{format(value)}</span>
    </label>
  );
}
