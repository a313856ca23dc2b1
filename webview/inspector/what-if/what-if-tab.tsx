import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { savingWords } from '../../../src/core/wording/best-changes';
import { formatTokens, formatUsd } from '../../../src/core/wording/quantities';
import { isEmptyPolicy, REPLAY_CAVEAT, type Policy, type ReplayView } from '../../../src/core/views/replay';
import { comparisonRows, leftOutOfRequest, type ComparisonRow } from '../../../src/core/wording/replay';
import { Icon, Spinner } from '../../controls';
import { useQuery, useRunState, useSend, useTrace } from '../../host';
import { useSavings } from '../../parts/best-change';
import { CopyLink, LinkButton } from '../../parts/links';
import { Table, type Column } from '../../parts/table';
import { ClearPolicy } from './clear-policy';
import { CompactPolicy, SubAgentPolicy } from './history-policies';
import { ProviderPolicies } from './provider-policies';
import { ReplayChart } from './replay-chart';
import { CapPolicy, DefinitionPolicies, FilterPolicy } from './tool-policies';
import { RunAdvice } from '../../parts/advice';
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
  const { thread } = useTrace().at;
  const [policy, setPolicy] = usePolicy();
  // A suggestion can come after other changes, and must not undo them.
  const latest = useRef(policy);
  latest.current = policy;
  const { value: choices, error: choicesError } = useQuery('replayChoices', {});
  const { value: view, error } = useQuery('replay', { policy, thread });
  if (!choices) return choicesError ? <p role="alert">{choicesError}</p> : <Spinner />;
  const change = (part: Policy): void => setPolicy({ ...latest.current, ...part });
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
        <Actions policy={policy} view={error ? undefined : view} reset={() => setPolicy({})} />
        {view && <Outcome view={view} />}
      </div>
    </div>
  );
}

/** The verdict's link, here or in the panel, hands its policy over through the host. */
function usePolicy(): [Policy, (policy: Policy) => void] {
  const send = useSend();
  const { offeredPolicy } = useTrace();
  const [policy, setPolicy] = useRunState<Policy>('policy', {});
  useLayoutEffect(() => {
    if (!offeredPolicy) return;
    setPolicy(offeredPolicy);
    send('selectTab', { tab: 'what-if' });
  }, [JSON.stringify(offeredPolicy)]);
  return [policy, setPolicy];
}

function Actions({
  policy,
  view,
  reset,
}: {
  policy: Policy;
  view?: ReplayView;
  reset: () => void;
}): JSX.Element {
  const leftOut = view && leftOutOfRequest(policy, view);
  return (
    <>
      {view?.advice && (
        <p class="muted">
          <RunAdvice advice={view.advice} />
        </p>
      )}
      <p class="actions">
        <span class="key" data-series="real">
          Real
        </span>
        <span class="key" data-series="replayed">
          Replayed
        </span>
        {view?.request && (
          <CopyLink text={JSON.stringify(view.request, null, 2)}>Copy the request's fields</CopyLink>
        )}
        {!isEmptyPolicy(policy) && <LinkButton onClick={reset}>Reset</LinkButton>}
      </p>
      {leftOut && (
        <p class="left-out small">
          <Icon name="info" /> {leftOut}
        </p>
      )}
    </>
  );
}

function Savings({ choose }: { choose: (policy: Policy) => void }): JSX.Element {
  const { totals } = useTrace().trace;
  const savings = useSavings();
  return (
    <ul class="rows savings" aria-label="What to change" aria-busy={!savings}>
      {savings?.map(
        ({ policy, ...saving }) =>
          policy && (
            <li key={saving.title}>
              <LinkButton onClick={() => choose(policy)}>{saving.title}</LinkButton> saves{' '}
              {savingWords(saving, totals)}
            </li>
          ),
      )}
    </ul>
  );
}

function Outcome({ view }: { view: ReplayView }): JSX.Element {
  const { real, replayed } = view;
  const { trace, at } = useTrace();
  const thread = trace.threads.find(({ index }) => index === at.thread);
  const scope = trace.threads.length > 1 ? `: ${thread?.title}` : '';
  return (
    <div class="outcome-frame">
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
    </div>
  );
}
