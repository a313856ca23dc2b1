import type { JSX } from 'preact';
import type { CostNode, Measure } from '../../../src/core/views/profile';
import { ask, useHost, useQuery, useRunState, useSavedState, useSend, useTrace } from '../../host';
import { Alert, Toggle } from '../../parts/basics';
import { CostTree, MEASURES } from '../../parts/cost-tree';
import { useShowBlock } from '../selection';
import { Agents } from './agents';
import { Compare } from './compare';
import { Tasks } from './tasks';

/** Each id can stand where a tab's does. */
export const COST_VIEWS: [id: string, name: string][] = [
  ['cost', 'By content'],
  ['tasks', 'By request'],
  ['agents', 'By agent'],
  ['compare', 'Against another run'],
];

/** The run's bill, split in one of several ways. */
export function CostTab(): JSX.Element {
  const send = useSend();
  const { isEditor } = useHost();
  const { tab: view = 'cost' } = useTrace();
  const views = COST_VIEWS.filter(([id]) => isEditor || id !== 'compare');
  return (
    <div class="cost-tab">
      <Toggle label="Split" value={view} options={views} onChange={(tab) => send('selectTab', { tab })} />
      {view === 'cost' && <ByContent />}
      {view === 'tasks' && <Tasks />}
      {view === 'agents' && <Agents />}
      {view === 'compare' && <Compare />}
    </div>
  );
}

function ByContent(): JSX.Element {
  const host = useHost();
  const showBlock = useShowBlock();
  const [chosen, setMeasure] = useSavedState<Measure | null>('costMeasure', null);
  const [selected, setSelected] = useRunState<string[]>('costNode', []);
  const { value: tree, error } = useQuery('costTree', {});
  const measure = chosen ?? (tree?.costUsd === 0 ? 'tokens' : 'costUsd');
  const select = (path: string[], { children }: CostNode): void => {
    setSelected(path);
    if (children) return;
    ask(host, 'costPlace', { node: path }).then(
      (place) => place?.blockId !== undefined && showBlock(place.blockId, place.at),
      () => {},
    );
  };
  return (
    <>
      <div class="toolbar">
        <Toggle label="Measure" value={measure} options={MEASURES} onChange={setMeasure} />
        <span class="muted">A name opens its largest block.</span>
      </div>
      <Alert error={error} />
      {tree && <CostTree tree={tree} measure={measure} selected={selected} onSelect={select} />}
    </>
  );
}
