import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { DEFAULT_CLEARING, type Clearing, type ReplayChoices } from '../../../src/core/views/replay';
import { suggestionWords } from '../../../src/core/wording/replay';
import { messageOf } from '../../../src/protocol/rpc';
import { Checkbox } from '../../controls';
import { ask, useHost } from '../../host';
import { LinkButton } from '../../parts/links';
import { PolicyField, shareOfPeak, Slider, STEP_TOKENS, type PolicyProps } from './fields';

const MOST_KEPT = 30;
const MOST_EXCLUDABLE_TOOLS = 6;

export function ClearPolicy(props: PolicyProps): JSX.Element {
  const { policy, choices, change } = props;
  const initial = {
    ...DEFAULT_CLEARING,
    triggerTokens: shareOfPeak(choices, 0.6),
    clearAtLeastTokens: shareOfPeak(choices, 0.2),
  };
  const clear = policy.clear ?? initial;
  const set = (part: Partial<Clearing>): void => change({ clear: { ...clear, ...part } });

  const max = shareOfPeak(choices, 1);
  return (
    <PolicyField
      name="Clear old tool results"
      isOn={policy.clear !== undefined}
      onChange={(isOn) => change({ clear: isOn ? initial : undefined })}
      unavailable={choices.resultTools.length === 0 && 'the run has none.'}
    >
      <Slider
        label="Trigger"
        value={clear.triggerTokens}
        min={STEP_TOKENS}
        max={max}
        onInput={(triggerTokens) => set({ triggerTokens })}
      />
      <Slider
        label="Keep"
        value={clear.keep}
        min={0}
        max={MOST_KEPT}
        step={1}
        onInput={(keep) => set({ keep })}
      />
      <Slider
        label="Clear at least"
        value={clear.clearAtLeastTokens}
        min={0}
        max={max}
        onInput={(clearAtLeastTokens) => set({ clearAtLeastTokens })}
      />
      <ExcludedTools
        choices={choices}
        excluded={clear.excludeTools}
        onChange={(excludeTools) => set({ excludeTools })}
      />
      <Suggest {...props} />
    </PolicyField>
  );
}

interface ExcludedToolsProps {
  choices: ReplayChoices;
  excluded: string[];
  onChange: (excluded: string[]) => void;
}

function ExcludedTools({ choices, excluded, onChange }: ExcludedToolsProps): JSX.Element {
  const exclude = (name: string, isExcluded: boolean): void =>
    onChange(isExcluded ? [...excluded, name] : excluded.filter((other) => other !== name));
  return (
    <details>
      <summary class="muted">Exclude tools{excluded.length > 0 && ` (${excluded.length})`}</summary>
      <div class="policy-tools">
        {choices.resultTools.slice(0, MOST_EXCLUDABLE_TOOLS).map(({ name }) => (
          <Checkbox key={name} isChecked={excluded.includes(name)} onChange={(isOn) => exclude(name, isOn)}>
            {name}
          </Checkbox>
        ))}
      </div>
    </details>
  );
}

function Suggest({ policy, change }: PolicyProps): JSX.Element {
  const host = useHost();
  const [note, setNote] = useState<{ words: string; policyText: string }>();
  const suggest = async (): Promise<void> => {
    const say = (words: string, about = policy): void =>
      setNote({ words, policyText: JSON.stringify(about) });
    say('Trying settings…');
    try {
      const suggestion = await ask(host, 'suggestClearing', { policy });
      const clear = suggestion.clear ?? policy.clear;
      change({ clear });
      say(suggestionWords(suggestion), { ...policy, clear });
    } catch (error) {
      say(messageOf(error));
    }
  };
  return (
    <>
      <LinkButton onClick={() => void suggest()}>Find the cheapest settings</LinkButton>
      <p class="muted small" role="status">
        {note?.policyText === JSON.stringify(policy) && note.words}
      </p>
    </>
  );
}
