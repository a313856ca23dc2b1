import type { JSX } from 'preact';
import { formatQuantity, formatTokens, plural } from '../../../src/core/wording/quantities';
import type { AgentView } from '../../../src/core/views/inspector';
import { Icon } from '../../controls';
import { useQuery, useSend, useTrace } from '../../host';
import { LinkButton } from '../../parts/links';
import { LayerBar } from './layer-bar';
import { Table, usePaging, type Column } from '../../parts/table';
import { addQuantities, gapOf } from '../../../src/core/model/quantity';

const INDENT_PIXELS = 14;
const DEEPEST_INDENT = 8;

export function Agents(): JSX.Element | null {
  const { at, trace } = useTrace();
  const unrecorded = gapOf(trace.totals.gaps, 'unrecordedAgents')?.titles ?? [];
  const { count, more } = usePaging();
  const page = useQuery('agents', { count }).value;
  if (!page) return null;
  return (
    <>
      <Table
        label="Threads"
        items={page.items}
        columns={columnsFor(page.items)}
        isCurrent={({ thread }) => thread === at.thread}
      />
      {more(page)}
      {page.itemCount > 1 && (
        <p class="muted footnote">
          Each thread has a window of its own. Choose one to see it on the map and in the other tabs.
        </p>
      )}
      {unrecorded.length > 0 && <Unrecorded titles={unrecorded} />}
      {page.itemCount === 1 && unrecorded.length === 0 && (
        <p class="muted footnote">The trace records no sub-agent.</p>
      )}
    </>
  );
}

function Unrecorded({ titles }: { titles: string[] }): JSX.Element {
  const { count, more } = usePaging();
  const items = titles.slice(0, count);
  const columns: Column<string>[] = [
    { name: `${plural(titles.length, 'sub-agent')} with no file`, class: 'name', cell: (title) => title },
    { name: 'Calls and cost', class: 'figure muted', cell: () => 'not recorded' },
  ];
  return (
    <>
      <Table label="Sub-agents that are not recorded" items={items} columns={columns} />
      {more({ items, itemCount: titles.length })}
    </>
  );
}

function columnsFor(agents: AgentView[]): Column<AgentView>[] {
  const scaleTokens = Math.max(1, ...agents.map(({ spend }) => spend.peakTokens));
  return [
    { name: 'Thread', class: 'name', cell: (agent) => <Name agent={agent} /> },
    {
      name: 'Window by call',
      class: 'picture wide-only',
      cell: (agent) => <Outline agent={agent} scaleTokens={scaleTokens} />,
    },
    {
      name: 'Last window',
      class: 'picture wide-only',
      cell: ({ lastWindow }) => <LayerBar layers={lastWindow} scaleTokens={scaleTokens} />,
    },
    { name: 'Calls', class: 'figure', cell: ({ spend }) => spend.totals.calls },
    {
      name: 'Peak',
      class: 'figure wide-only',
      cell: ({ spend }) => formatTokens(spend.peakTokens, spend.totals.basis),
    },
    {
      name: 'Consumed',
      class: 'figure',
      meaning: 'Input and output tokens of all its calls',
      cell: ({ spend: { totals } }) => formatQuantity(addQuantities(totals.input, totals.output)),
    },
    {
      name: 'Returned',
      class: 'figure',
      meaning: "What its answer added to its parent's window",
      cell: ({ returnedTokens, depth }) =>
        returnedTokens !== null ? formatTokens(returnedTokens, 'estimated') : depth > 0 ? 'unknown' : '–',
    },
    {
      name: 'Cost',
      class: 'figure',
      cell: ({ spend: { totals } }) => formatQuantity(totals.cost),
    },
  ];
}

function Name({ agent: { thread, depth, title, spend } }: { agent: AgentView }): JSX.Element {
  const send = useSend();
  return (
    <span
      class="thread-name"
      style={{ paddingLeft: `${Math.min(Math.max(0, depth - 1), DEEPEST_INDENT) * INDENT_PIXELS}px` }}
    >
      {depth > 0 && <Icon name="indent" />}
      <LinkButton onClick={() => send('selectCall', { thread, call: spend.totals.calls - 1 })}>
        {title}
      </LinkButton>
    </span>
  );
}

function Outline({
  agent: { outline, spend },
  scaleTokens,
}: {
  agent: AgentView;
  scaleTokens: number;
}): JSX.Element {
  const steps = outline.map((tokens, index) => `V${1 - tokens / scaleTokens}H${index + 1}`).join('');
  return (
    <svg
      class="outline"
      viewBox={`0 0 ${outline.length} 1`}
      preserveAspectRatio="none"
      role="img"
      aria-label={`Peaks at ${formatTokens(spend.peakTokens, spend.totals.basis)}`}
    >
      <path d={`M0 1${steps}V1z`} />
    </svg>
  );
}
