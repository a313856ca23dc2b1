import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { savingWords } from '../../../src/core/wording/best-changes';
import { formatTokens, formatUsd } from '../../../src/core/wording/quantities';
import {
  contextManagementOf,
  isEmptyPolicy,
  REPLAY_CAVEAT,
  type Policy,
  type ReplayView,
} from '../../../src/core/views/replay';
import { comparisonRows, type ComparisonRow } from '../../../src/core/wording/replay';
import { Icon, Spinner } from '../../controls';
import { useQuery, useSavedState, useTrace } from '../../host';
import { useSavings } from '../../parts/best-change';
import { CopyLink, LinkButton } from '../../parts/links';
import { Table, type Column } from '../tabs/table';
import { ClearPolicy } from './clear-policy';
import { CompactPolicy, SubAgentPolicy } from './history-policies';
import { ProviderPolicies } from './provider-policies';
import { ReplayChart } from './replay-chart';
import { CapPolicy, DefinitionPolicies, FilterPolicy } from './tool-policies';
import './what-if.css';

const POLICIES = [
  ClearPolicy,
  CompactPolicy,
  CapPolicy,
  FilterPolicy,
  DefinitionPolicies,
  SubAgentPolicy,
  ProviderPolicies,
];

const COLUMNS: Column<ComparisonRow>[] = [
  { name: 'Whole run', class: 'name', cell: ({ name }) => name },
  { name: 'Real', class: 'figure', cell: ({ real }) => real },
  { name: 'Replayed', class: 'figure', cell: ({ replayed }) => replayed },
  { name: 'Change', class: 'figure muted', cell: ({ change }) => change },
];

export function WhatIfTab(): JSX.Element {
  const [policy, setPolicy] = useSavedState<Policy>('policy', {});
  // A suggestion can come after other changes, and must not undo them.
  const latest = useRef(policy);
  latest.current = policy;
  const { value: choices, error: choicesError } = useQuery('replayChoices', {});
  const { value: view, error } = useQuery('replay', { policy });
  if (!choices) return choicesError ? <p role="alert">{choicesError}</p> : <Spinner />;
  const change = (part: Policy): void => setPolicy({ ...latest.current, ...part });
  const block = contextManagementOf(policy);
  return (
    <div class="what-if">
      <div class="policies">
        {POLICIES.map((Control, index) => (
          <Control key={index} policy={policy} choices={choices} change={change} />
        ))}
      </div>
      <div class="outcome">
        <p class="outcome-verdict" role="status">
          {error ? (
            <>
              <Icon name="error" /> {error}
            </>
          ) : isEmptyPolicy(policy) ? (
            'Choose a policy to see what it would have cost. Policies combine.'
          ) : (
            view?.verdict
          )}
        </p>
        {isEmptyPolicy(policy) && <Savings choose={setPolicy} />}
        <p class="actions">
          <span class="key" data-series="real">
            Real
          </span>
          <span class="key" data-series="replayed">
            Replayed
          </span>
          {block && (
            <CopyLink text={JSON.stringify({ context_management: block }, null, 2)}>
              Copy as context_management
            </CopyLink>
          )}
          {!isEmptyPolicy(policy) && <LinkButton onClick={() => setPolicy({})}>Reset</LinkButton>}
        </p>
        {view && <Outcome view={view} />}
      </div>
    </div>
  );
}

function Savings({ choose }: { choose: (policy: Policy) => void }): JSX.Element {
  const { totals } = useTrace().trace;
  return (
    <ul class="rows savings" aria-label="What saves most">
      {useSavings()?.map(({ title, policy, savedUsd }) => (
        <li key={title}>
          <LinkButton onClick={() => choose(policy)}>{title}</LinkButton> saves{' '}
          {savingWords(savedUsd, totals)}
        </li>
      ))}
    </ul>
  );
}

function Outcome({ view }: { view: ReplayView }): JSX.Element {
  const { real, replayed } = view;
  const scope = useTrace().trace.threads.length > 1 ? ', main thread' : '';
  return (
    <div class="outcome-parts">
      <div class="outcome-charts">
        <ReplayChart
          title={`Window by call${scope}`}
          real={real.inputTokens}
          replayed={replayed.inputTokens}
          marks={view.edits}
          format={formatTokens}
        />
        {real.spentUsd && replayed.spentUsd && (
          <ReplayChart
            title={`Spent so far${scope}`}
            real={real.spentUsd}
            replayed={replayed.spentUsd}
            format={formatUsd}
          />
        )}
      </div>
      <div>
        <Table label="Real and replayed" columns={COLUMNS} items={comparisonRows(view)} />
        <p class="muted footnote">{REPLAY_CAVEAT}</p>
      </div>
    </div>
  );
}
