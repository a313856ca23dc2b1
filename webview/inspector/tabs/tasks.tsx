import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { formatQuantity, formatShare } from '../../../src/core/wording/quantities';
import type { TaskView } from '../../../src/core/views/inspector';
import { LAYER_WORDS, type Layer } from '../../../src/core/model/layers';
import type { Spend } from '../../../src/core/views/summary';
import { useQuery, useSavedState, useSend } from '../../host';
import { Swatch, Toggle } from '../../parts/basics';
import { LinkButton } from '../../parts/links';
import { LayerBar } from './layer-bar';
import { Table, usePaging, type Column } from '../../parts/table';
import { asCompleteAs, knownPartOf, type Quantity } from '../../../src/core/model/quantity';

type Order = 'time' | 'cost';

const ORDERS: [Order, string][] = [
  ['time', 'In order'],
  ['cost', 'Costliest first'],
];

/** What each of the person's requests used, and beside that the layers of one request or of the whole run. */
export function Tasks(): JSX.Element | null {
  const send = useSend();
  const [order, setOrder] = useSavedState<Order>('taskOrder', 'time');
  const [chosen, setChosen] = useState<TaskView['number']>();
  const { count, more } = usePaging();
  const page = useQuery('tasks', { isRanked: order === 'cost', count }).value;
  const run = useQuery('summary', {}).value;
  if (!page || !run) return null;
  const task = page.items.find(({ number }) => number === chosen);
  const choose = ({ number, at }: TaskView): void => {
    setChosen(number === chosen ? undefined : number);
    send('selectCall', at);
  };
  return (
    <>
      <div class="toolbar">
        <Toggle label="Order" value={order} options={ORDERS} onChange={setOrder} />
      </div>
      <div class="split">
        <div>
          <Table
            label="Tasks"
            items={page.items}
            columns={taskColumns(page.items, choose)}
            isCurrent={(item) => item === task}
          />
          {more(page)}
        </div>
        <div class="sticky">
          <h2 class="label subject">{task?.request ?? 'The whole run'}</h2>
          <LayerTable spend={task?.spend ?? run} />
        </div>
      </div>
    </>
  );
}

function taskColumns(tasks: TaskView[], choose: (task: TaskView) => void): Column<TaskView>[] {
  const scaleTokens = Math.max(...tasks.map(({ spend }) => knownPartOf(spend.totals.input) ?? 0));
  const bar = ({ spend }: TaskView): JSX.Element => (
    <LayerBar
      layers={Object.fromEntries(spend.layers.map(({ layer, tokens }) => [layer, tokens]))}
      scaleTokens={scaleTokens}
    />
  );
  return [
    {
      name: 'Request',
      meaning: 'Each message that was sent as the user, with the calls and sub-agents that it led to',
      class: 'name',
      cell: (task) => (
        <LinkButton onClick={() => choose(task)}>
          {task.number && `${task.number}. `}
          {task.request}
        </LinkButton>
      ),
    },
    { name: 'Input by layer', class: 'picture wide-only', cell: bar },
    { name: 'Calls', class: 'figure', cell: ({ spend }) => spend.totals.calls },
    {
      name: 'In',
      class: 'figure',
      cell: ({ spend: { totals } }) => formatQuantity(totals.input),
    },
    {
      name: 'Out',
      class: 'figure wide-only',
      cell: ({ spend: { totals } }) => formatQuantity(totals.output),
    },
    {
      name: 'In : out',
      class: 'figure',
      meaning: 'Input tokens for each output token',
      cell: ({ spend }) => ratioOf(spend),
    },
    {
      name: 'Cost',
      class: 'figure',
      cell: ({ spend: { totals } }) => formatQuantity(totals.cost),
    },
  ];
}

function ratioOf({ totals: { input, output, basis } }: Spend): string {
  if (input.state !== 'known' || output.state !== 'known' || output.value === 0) return '–';
  const ratio = input.value / output.value;
  const words = ratio >= 1 || ratio === 0 ? `${Math.round(ratio)} : 1` : `1 : ${Math.round(1 / ratio)}`;
  return `${basis === 'billed' ? '' : '≈'}${words}`;
}

function LayerTable({ spend: { layers, totals, outputCost } }: { spend: Spend }): JSX.Element {
  type Row = { layer?: Layer; tokens: Quantity; cost: Quantity };
  const totalUsd = knownPartOf(totals.cost);
  const columns: Column<Row>[] = [
    {
      name: 'Layer',
      class: 'name',
      cell: ({ layer }) =>
        layer ? (
          <>
            <Swatch layer={layer} /> {LAYER_WORDS[layer].name}
          </>
        ) : (
          <>
            <span class="swatch fill" data-cost="output" /> Output
          </>
        ),
    },
    {
      name: 'Tokens',
      class: 'figure',
      meaning: 'Summed over the calls',
      cell: (row) => formatQuantity(row.tokens),
    },
    { name: 'Cost', class: 'figure', cell: (row) => formatQuantity(row.cost) },
    {
      name: 'Share',
      class: 'figure',
      meaning: 'Of the cost',
      cell: ({ cost }) => (cost.state === 'unknown' || !totalUsd ? '–' : formatShare(cost.value / totalUsd)),
    },
  ];
  const rows: Row[] = [
    ...layers.map((row) => ({ ...row, tokens: asCompleteAs(totals.input, row.tokens, 'estimated') })),
    { tokens: totals.output, cost: outputCost },
  ];
  return <Table label="Tokens and cost by layer" columns={columns} items={rows} />;
}
