import type { JSX } from 'preact';
import { rankedBy } from '../../src/core/views/amounts';
import type {
  Amount,
  CauseLoss,
  RequestCosts,
  WindowBand,
  WorkspaceProfile,
} from '../../src/core/views/profile';
import { CAUSE_NAMES } from '../../src/core/wording/cache';
import { amountWords, bandWords, requestWords } from '../../src/core/wording/profile';
import { formatShare, withCommas } from '../../src/core/wording/quantities';
import { Table, type Column } from '../parts/table';
import { Section } from '../parts/basics';
import { usePage } from './host';
import { RunLink } from './run-list';
import { ItemLink } from './item-link';

const MOST_REQUESTS = 5;

/** The same bill by cause of cache loss, by size of window, and by request. */
export function Breakdowns({ profile }: { profile: WorkspaceProfile }): JSX.Element {
  const { measure } = usePage();
  const { cacheLosses, windows, requests, tree, totals } = profile;
  const amounts = (basis: typeof totals.basis): Column<Amount>[] => [
    {
      name: measure === 'tokens' ? 'Tokens' : 'Cost',
      class: 'figure',
      cell: (item) => amountWords(item, measure, basis),
    },
    { name: 'Of all', class: 'figure', cell: (item) => formatShare(item[measure] / (tree[measure] || 1)) },
  ];
  return (
    <div class="tiles">
      <Section title="Cache lost">
        {cacheLosses.length === 0 ? (
          <p class="muted">No break was seen.</p>
        ) : (
          <Table<CauseLoss>
            label="Cache loss by cause"
            items={rankedBy(measure, cacheLosses)}
            columns={[
              {
                name: 'Cause',
                class: 'name',
                cell: ({ cause }) => <ItemLink subject={{ cause }} text={CAUSE_NAMES[cause]} />,
              },
              { name: 'Breaks', class: 'figure', cell: ({ breaks }) => withCommas(breaks) },
              ...amounts('estimated'),
            ]}
          />
        )}
      </Section>
      <Section title="By size of window">
        <Table<WindowBand>
          label="Cost by size of window"
          items={windows}
          columns={[
            { name: 'Tokens in the window', class: 'name', cell: ({ fromTokens }) => bandWords(fromTokens) },
            { name: 'Calls', class: 'figure', cell: ({ calls }) => withCommas(calls) },
            ...amounts(totals.basis),
          ]}
        />
      </Section>
      {requests.count > 0 && (
        <Section title="Your requests">
          <p>{requestWords(profile, measure)}</p>
          <Table
            label="The dearest requests"
            items={rankedBy(measure, requests.dearest).slice(0, MOST_REQUESTS)}
            columns={[...REQUEST_COLUMNS, ...amounts(totals.basis)]}
          />
        </Section>
      )}
    </div>
  );
}

const REQUEST_COLUMNS: Column<RequestCosts['dearest'][number]>[] = [
  { name: 'Run', class: 'name', cell: ({ of, place }) => <RunLink run={of} place={place} /> },
  { name: 'Request', class: 'figure', cell: ({ number }) => number },
];
