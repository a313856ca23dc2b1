import type { JSX } from 'preact';
import { DEFAULT_SUMMARY_TOKENS } from '../../../src/core/views/replay';
import { LinkButton } from '../../parts/links';
import { PolicyField, shareOfPeak, Slider, STEP_TOKENS, type PolicyProps } from './fields';

// The policies that replace a stretch of the history.

const MOST_SUMMARY_TOKENS = 20_000;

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
      unavailable={max < 0 && 'the main thread has only one call.'}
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
