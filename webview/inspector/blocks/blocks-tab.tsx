import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { BlockGrouping, BlockOrder, BlockScope } from '../../../src/core/views/inspector';
import { Dropdown, TextField } from '../../controls';
import { useHost, useSavedState } from '../../host';
import { useSelectedBlock } from '../selection';
import { BlockDetail } from './block-detail';
import { BlockList } from './block-list';
import './blocks.css';
import { CallBudget, CallOverview } from './call-overview';

const SCOPES: [BlockScope, string][] = [
  ['call', 'This call'],
  ['thread', 'All calls'],
];

const ORDERS: [BlockOrder, string][] = [
  ['position', 'In order'],
  ['size', 'Largest first'],
  ['cost', 'Costliest first'],
];

const GROUPINGS: [BlockGrouping, string][] = [
  ['none', 'No groups'],
  ['layer', 'By layer'],
  ['tool', 'By tool'],
  ['server', 'By MCP server'],
  ['file', 'By file'],
];

export function BlocksTab(): JSX.Element {
  const { isEditor } = useHost();
  const [scope, setScope] = useSavedState<BlockScope>('blockScope', 'call');
  const [order, setOrder] = useSavedState<BlockOrder>('blockOrder', 'size');
  const [grouping, setGrouping] = useSavedState<BlockGrouping>('blockGrouping', 'none');
  // Not saved: what is searched for is often a trace's text, and saved state goes to disk.
  const [search, setSearch] = useState('');
  const [blockId, selectBlock] = useSelectedBlock();
  // Whoever ranks the list wants its top, and a selected block would scroll it away.
  const fromTop =
    <Value,>(set: (value: Value) => void) =>
    (value: Value): void => {
      selectBlock(null);
      set(value);
    };
  return (
    <div class="blocks-tab">
      <div class="blocks-side">
        {scope === 'call' && <CallOverview />}
        <div class="toolbar">
          <TextField label="Search the text" icon="search" value={search} onInput={setSearch} />
          <Dropdown label="Scope" value={scope} options={SCOPES} onChange={fromTop(setScope)} />
          <Dropdown label="Order" value={order} options={ORDERS} onChange={fromTop(setOrder)} />
          <Dropdown label="Groups" value={grouping} options={GROUPINGS} onChange={fromTop(setGrouping)} />
        </div>
        <BlockList
          key={`${scope} ${order} ${grouping}`}
          scope={scope}
          order={order}
          grouping={grouping}
          search={search}
        />
      </div>
      {blockId !== null && (
        <div class="detail-side">
          <BlockDetail key={blockId} blockId={blockId} search={search} />
        </div>
      )}
      {blockId === null && !isEditor && <CallBudget />}
    </div>
  );
}
