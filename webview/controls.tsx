import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeProgressRing,
  vsCodeTextField,
} from '@vscode/webview-ui-toolkit';
import { h, type ComponentChildren, type JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

// The only module that knows the toolkit. It is no longer maintained, and a move to its successor
// is a change to this file alone.

provideVSCodeDesignSystem().register(
  vsCodeButton(),
  vsCodeCheckbox(),
  vsCodeDropdown(),
  vsCodeOption(),
  vsCodeProgressRing(),
  vsCodeTextField(),
);

function element(
  name: string,
  props: Record<string, unknown>,
  ...children: ComponentChildren[]
): JSX.Element {
  return h(`vscode-${name}`, props, ...children);
}

const inputOf = (event: Event): HTMLInputElement => event.currentTarget as HTMLInputElement;

export function Icon({ name }: { name: string }): JSX.Element {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

interface ButtonProps {
  isPrimary?: boolean;
  onClick: () => void;
  children: ComponentChildren;
}

export function Button({ isPrimary, onClick, children }: ButtonProps): JSX.Element {
  return element('button', { appearance: isPrimary ? 'primary' : 'secondary', onClick }, children);
}

interface IconButtonProps {
  icon: string;
  label: string;
  isDisabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, isDisabled, onClick }: IconButtonProps): JSX.Element {
  return element(
    'button',
    { appearance: 'icon', 'aria-label': label, title: label, disabled: isDisabled, onClick },
    <Icon name={icon} />,
  );
}

interface DropdownProps<Value extends string> {
  label: string;
  value: Value;
  options: [value: Value, text: string][];
  onChange: (value: Value) => void;
}

export function Dropdown<Value extends string>({
  label,
  value,
  options,
  onChange,
}: DropdownProps<Value>): JSX.Element {
  const onOwnChange = (event: Event): void => {
    if (inputOf(event).value !== value) onChange(inputOf(event).value as Value);
  };
  const items = options.map(([own, text]) =>
    element('option', { key: own, value: own, selected: own === value }, text),
  );
  // In the lower half of a page the toolkit would open it upwards, where a tab's edge cuts it off.
  const props = { 'aria-label': label, 'current-value': value, position: 'below', onchange: onOwnChange };
  return element('dropdown', props, items);
}

interface CheckboxProps {
  isChecked: boolean;
  onChange: (isChecked: boolean) => void;
  children: ComponentChildren;
}

export function Checkbox({ isChecked, onChange, children }: CheckboxProps): JSX.Element {
  const onchange = (event: Event): void => {
    if (inputOf(event).checked !== isChecked) onChange(inputOf(event).checked);
  };
  return element('checkbox', { checked: isChecked, onchange }, children);
}

interface TextFieldProps {
  label: string;
  /** By default, the label. */
  placeholder?: string;
  value: string;
  icon?: string;
  onInput: (value: string) => void;
}

export function TextField({ label, placeholder = label, value, icon, onInput }: TextFieldProps): JSX.Element {
  const ref = useRef<HTMLElement>(null);
  // As it joins the page, the toolkit renames it "Text field".
  useLayoutEffect(() => ref.current?.setAttribute('aria-label', label), [label]);
  const start = icon && <span slot="start" class={`codicon codicon-${icon}`} aria-hidden="true" />;
  const props = {
    ref,
    placeholder,
    value,
    oninput: (event: Event) => onInput(inputOf(event).value),
  };
  return element('text-field', props, start);
}

export function Spinner(): JSX.Element {
  return element('progress-ring', {});
}
