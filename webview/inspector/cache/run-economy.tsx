import type { JSX } from 'preact';
import type { CacheLoss } from '../../../src/core/model/cache';
import type { CacheOverview } from '../../../src/core/views/cache';
import { CAUSE_NAMES } from '../../../src/core/wording/cache';
import { formatQuantity, formatTokens } from '../../../src/core/wording/quantities';
import { useSend, useTrace } from '../../host';
import { percent, Section } from '../../parts/basics';
import { LinkButton } from '../../parts/links';
import { Table, type Column } from '../../parts/table';
import { HitRates } from './hit-rates';
import { knownPartOf, quantity } from '../../../src/core/model/quantity';

/** The run's cost between its two bounds, and what the breaks of each cause cost. */
export function RunEconomy({ overview }: { overview: CacheOverview }): JSX.Element {
  const { hitRate } = useTrace().trace.totals;
  const { basis, losses, limits } = overview;
  const shared = losses.find(({ cause }) => cause === 'unknown')?.shared;
  return (
    <div class="cache-column">
      <Section
        title="Whole run"
        aside={hitRate.state !== 'unknown' && `${formatQuantity(hitRate)} read from cache`}
      >
        <Costs overview={overview} />
      </Section>
      {losses.length > 0 ? (
        <Losses overview={overview} />
      ) : (
        basis && <p class="muted">The cache never broke.</p>
      )}
      {shared && <p class="muted">Of unknown cause: {shared}</p>}
      <HitRates overview={overview} />
      {limits.map((limit) => (
        <p key={limit} class="muted small">
          {limit}
        </p>
      ))}
    </div>
  );
}

function Costs({ overview }: { overview: CacheOverview }): JSX.Element {
  const { totals } = useTrace().trace;
  const { basis, noCacheCost, perfectCost } = overview;
  if (noCacheCost.state === 'unknown') return <p class="muted">No model of this run has a price.</p>;
  const ownCost = basis ? totals.cost : quantity('usd', null, 'estimated');
  const rows = [
    { name: 'No cache', cost: noCacheCost, meaning: 'Every input token at the plain price' },
    { name: 'This run', cost: ownCost, meaning: "At the provider's list prices", isOwn: true },
    {
      name: 'Perfect cache',
      cost: perfectCost,
      meaning: 'Had each call read all that the call before it sent',
    },
  ];
  const mostUsd = Math.max(noCacheCost.value, knownPartOf(ownCost) ?? 0);
  return (
    <div class="cache-costs">
      {rows.map(({ name, cost, meaning, isOwn }) => (
        <div key={name} title={meaning} data-own={isOwn}>
          <span>{name}</span>
          <span class="cost-bar" style={{ width: percent((knownPartOf(cost) ?? 0) / mostUsd) }} />
          <span class="figure">{cost.state === 'unknown' ? 'unknown' : formatQuantity(cost)}</span>
        </div>
      ))}
    </div>
  );
}

function Losses({ overview: { losses } }: { overview: CacheOverview }): JSX.Element {
  const send = useSend();
  const columns: Column<CacheLoss>[] = [
    {
      name: 'Loss by cause',
      class: 'name',
      meaning: 'A cause leads to its largest break',
      cell: ({ cause, largestAt }) => (
        <LinkButton onClick={() => send('selectCall', largestAt)}>{CAUSE_NAMES[cause]}</LinkButton>
      ),
    },
    { name: 'Breaks', class: 'figure', cell: ({ breaks }) => breaks },
    {
      name: 'Lost',
      class: 'figure',
      cell: ({ lostTokens, basis }) => formatTokens(lostTokens, basis),
    },
    { name: 'Extra', class: 'figure', cell: ({ extraCost }) => formatQuantity(extraCost) },
  ];
  return <Table label="Loss by cause" columns={columns} items={losses} />;
}
