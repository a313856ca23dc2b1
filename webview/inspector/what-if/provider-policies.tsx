import type { JSX } from 'preact';
import { Dropdown } from '../../controls';
import { Toggle } from '../../parts/basics';
import { PolicyField, type PolicyProps } from './fields';

/** The policies on the cache and the model. */
export function ProviderPolicies({ policy, choices, change }: PolicyProps): JSX.Element {
  const ttlsOf = (model = choices.model): string[] =>
    choices.models.find(({ name }) => name === model)?.ttls ?? [];
  const ttls = ttlsOf(policy.model);
  const others = choices.models.map(({ name }) => name).filter((name) => name !== choices.model);
  // Each provider has its own lifetimes.
  const chooseModel = (model: string | undefined): void =>
    change({ model, cacheTtl: ttlsOf(model).find((ttl) => ttl === policy.cacheTtl) });
  return (
    <>
      <PolicyField
        name="Another cache lifetime"
        isOn={policy.cacheTtl !== undefined}
        onChange={(isOn) => change({ cacheTtl: isOn ? ttls.find((ttl) => ttl !== choices.ttl) : undefined })}
        unavailable={ttls.length === 0 && 'none is known for this model.'}
      >
        <Toggle
          label="Cache lifetime"
          value={policy.cacheTtl}
          options={ttls.map((ttl) => [ttl, ttl === choices.ttl ? `${ttl} (as it was)` : ttl])}
          onChange={(cacheTtl) => change({ cacheTtl })}
        />
      </PolicyField>
      <PolicyField
        name="Keep the prefix stable"
        isOn={policy.stablePrefix === true}
        onChange={(isOn) => change({ stablePrefix: isOn || undefined })}
      />
      <PolicyField
        name="Another model"
        isOn={policy.model !== undefined}
        onChange={(isOn) => chooseModel(isOn ? others[0] : undefined)}
      >
        <Dropdown
          label="Model"
          value={policy.model ?? ''}
          options={others.map((name) => [name, name])}
          onChange={chooseModel}
        />
      </PolicyField>
    </>
  );
}
