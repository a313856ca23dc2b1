import type { JSX } from 'preact';
import { formatTokens } from '../../../src/core/wording/quantities';
import { UNUSED_TOOLS, type ReplayChoices } from '../../../src/core/views/replay';
import { Dropdown } from '../../controls';
import { PolicyField, Slider, type PolicyProps } from './fields';

// The policies on what tools return, and on which are sent.

const ALL_TOOLS = '*';
const INITIAL_CAP = { tool: ALL_TOOLS, tokens: 4000 };
const MOST_CAP_TOKENS = 25_000;
const NO_RESULTS = 'the run has no tool results.';

function resultOptions({ resultTools }: ReplayChoices): [string, string][] {
  return [
    [ALL_TOOLS, 'Every tool'],
    ...resultTools.map(({ name, tokens }): [string, string] => [
      name,
      `${name} (${formatTokens(tokens, 'estimated')})`,
    ]),
  ];
}

export function CapPolicy({ policy, choices, change }: PolicyProps): JSX.Element {
  const cap = policy.caps?.[0] ?? INITIAL_CAP;
  return (
    <PolicyField
      name="Cap a tool's output"
      isOn={policy.caps !== undefined}
      onChange={(isOn) => change({ caps: isOn ? [INITIAL_CAP] : undefined })}
      unavailable={choices.resultTools.length === 0 && NO_RESULTS}
    >
      <Dropdown
        label="Tool to cap"
        value={cap.tool}
        options={resultOptions(choices)}
        onChange={(tool) => change({ caps: [{ ...cap, tool }] })}
      />
      <Slider
        label="At most"
        value={cap.tokens}
        min={250}
        max={MOST_CAP_TOKENS}
        step={250}
        onInput={(tokens) => change({ caps: [{ ...cap, tokens }] })}
      />
    </PolicyField>
  );
}

export function FilterPolicy({ policy, choices, change }: PolicyProps): JSX.Element {
  return (
    <PolicyField
      name="Filter logs for failures"
      isOn={policy.filterTools !== undefined}
      onChange={(isOn) => change({ filterTools: isOn ? [ALL_TOOLS] : undefined })}
      unavailable={choices.resultTools.length === 0 && NO_RESULTS}
    >
      <Dropdown
        label="Tool to filter"
        value={policy.filterTools?.[0] ?? ALL_TOOLS}
        options={resultOptions(choices)}
        onChange={(tool) => change({ filterTools: [tool] })}
      />
    </PolicyField>
  );
}

export function DefinitionPolicies({ policy, choices, change }: PolicyProps): JSX.Element {
  const servers = choices.servers.map((server): [string, string] => [
    `mcp__${server}__*`,
    `The server ${server}`,
  ]);
  const unused: [string, string] = [UNUSED_TOOLS, 'Those never called'];
  if (!choices.hasDefinitions)
    return <p class="policy-note muted">Drop or defer tools: the trace holds no definitions.</p>;
  return (
    <>
      <PolicyField
        name="Drop tools"
        isOn={policy.dropTools !== undefined}
        onChange={(isOn) => change({ dropTools: isOn ? [UNUSED_TOOLS] : undefined })}
      >
        <Dropdown
          label="Tools to drop"
          value={policy.dropTools?.[0] ?? UNUSED_TOOLS}
          options={[unused, ...servers]}
          onChange={(tools) => change({ dropTools: [tools] })}
        />
      </PolicyField>
      <PolicyField
        name="Defer tools"
        isOn={policy.deferTools !== undefined}
        onChange={(isOn) => change({ deferTools: isOn ? [servers[0]?.[0] ?? ALL_TOOLS] : undefined })}
      >
        <Dropdown
          label="Tools to defer"
          value={policy.deferTools?.[0] ?? ALL_TOOLS}
          options={[...servers, unused, [ALL_TOOLS, 'Every tool']]}
          onChange={(tools) => change({ deferTools: [tools] })}
        />
      </PolicyField>
    </>
  );
}
