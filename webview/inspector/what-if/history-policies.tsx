import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { DEFAULT_CLEARING, DEFAULT_SUMMARY_TOKENS, type Clearing } from '../../../src/core/model/replay';
import { suggestionWords } from '../../../src/core/model/replay-words';
import { messageOf } from '../../../src/protocol/rpc';
import { Checkbox } from '../../controls';
import { ask, useHost } from '../../host';
import { LinkButton } from '../../parts/links';
import { PolicyField, shareOfPeak, Slider, STEP_TOKENS, type PolicyProps } from './fields';

// The policies that take things out of the history.

const MOST_KEPT = 30;
const MOST_EXCLUDABLE_TOOLS = 6;
const MOST_SUMMARY_TOKENS = 20_000;

export function ClearPolicy(props: PolicyProps): JSX.Element {
  const { policy, choices, change } = props;
  const initial = {
    ...DEFAULT_CLEARING,
    triggerTokens: shareOfPeak(choices, 0.6),
    clearAtLeastTokens: shareOfPeak(choices, 0.2),
  };
  const clear = policy.clear ?? initial;
  const set = (part: Partial<Clearing>): void => change({ clear: { ...clear, ...part } });
  const exclude = (name: string, isExcluded: boolean): void =>
    set({
      excludeTools: isExcluded
        ? [...clear.excludeTools, name]
        : clear.excludeTools.filter((other) => other !== name),
    });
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
      <details>
        <summary class="muted">
          Exclude tools{clear.excludeTools.length > 0 && ` (${clear.excludeTools.length})`}
        </summary>
        <div class="policy-tools">
          {choices.resultTools.slice(0, MOST_EXCLUDABLE_TOOLS).map(({ name }) => (
            <Checkbox
              key={name}
              isChecked={clear.excludeTools.includes(name)}
              onChange={(isOn) => exclude(name, isOn)}
            >
              {name}
            </Checkbox>
          ))}
        </div>
      </details>
      <Suggest {...props} />
    </PolicyField>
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

export function CompactPolicy({ policy, choices, change }: PolicyProps): JSX.Element {
  const initial = { triggerTokens: shareOfPeak(choices, 0.7), summaryTokens: DEFAULT_SUMMARY_TOKENS };
  const compact = policy.compact ?? initial;
  return (
    <PolicyField
      name="Compact"
      isOn={policy.compact !== undefined}
      onChange={(isOn) => change({ compact: isOn ? initial : undefined })}
    >
      <Slider
        label="Threshold"
        value={compact.triggerTokens}
        min={STEP_TOKENS}
        max={shareOfPeak(choices, 1)}
        onInput={(triggerTokens) => change({ compact: { ...compact, triggerTokens } })}
      />
      <Slider
        label="Summary"
        value={compact.summaryTokens}
        min={500}
        max={MOST_SUMMARY_TOKENS}
        step={500}
        onInput={(summaryTokens) => change({ compact: { ...compact, summaryTokens } })}
      />
    </PolicyField>
  );
}

export function SubAgentPolicy({
  policy,
  choices: { searches, callCount },
  change,
}: PolicyProps): JSX.Element {
  // A later call has to take the report.
  const max = callCount - 2;
  const initial = searches[0] ?? { firstCall: 0, lastCall: Math.min(max, 9) };
  const { firstCall, lastCall } = policy.subAgent ?? initial;
  const slider = { min: 0, max, step: 1, format: (index: number) => String(index + 1) };
  return (
    <PolicyField
      name="Hand calls to a sub-agent"
      isOn={policy.subAgent !== undefined}
      onChange={(isOn) => change({ subAgent: isOn ? initial : undefined })}
      unavailable={max < 0 && 'the run has only one call.'}
    >
      <Slider
        label="From call"
        value={firstCall}
        {...slider}
        onInput={(first) => change({ subAgent: { firstCall: first, lastCall: Math.max(first, lastCall) } })}
      />
      <Slider
        label="To call"
        value={lastCall}
        {...slider}
        onInput={(last) => change({ subAgent: { firstCall: Math.min(firstCall, last), lastCall: last } })}
      />
      {searches.length > 0 && (
        <p class="actions muted">
          Long searches:
          {searches.map((subAgent) => (
            <LinkButton key={subAgent.firstCall} onClick={() => change({ subAgent })}>
              {subAgent.firstCall + 1} to {subAgent.lastCall + 1}
            </LinkButton>
          ))}
        </p>
      )}
    </PolicyField>
  );
}
