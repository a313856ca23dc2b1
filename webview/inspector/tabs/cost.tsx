import type { JSX } from 'preact';
import type { CostNode, Measure } from '../../../src/core/views/profile';
import { ask, useHost, useQuery, useRunState, useSavedState } from '../../host';
import { Alert, Toggle } from '../../parts/basics';
import { CostTree, MEASURES } from '../../parts/cost-tree';
import { useShowBlock } from '../selection';
import { Tasks } from './tasks';

type Split = 'content' | 'request';

const SPLITS: [Split, string][] = [
  ['content', 'By content'],
  ['request', 'By request'],
];

/** The run's bill, by what was in the window or by what the person asked for. */
export function CostTab(): JSX.Element {
  const [split, setSplit] = useSavedState<Split>('costSplit', 'content');
  const toggle = <Toggle label="Split" value={split} options={SPLITS} onChange={setSplit} />;
  return split === 'request' ? <Tasks toggle={toggle} /> : <ByContent toggle={toggle} />;
}

function ByContent({ toggle }: { toggle: JSX.Element }): JSX.Element {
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
    <div class="cost-tab">
      <div class="toolbar">
        {toggle}
        <Toggle label="Measure" value={measure} options={MEASURES} onChange={setMeasure} />
        <span class="muted">Over all the calls that carried it. A name opens its largest block.</span>
      </div>
      <Alert error={error} />
      {tree && <CostTree tree={tree} measure={measure} selected={selected} onSelect={select} />}
    </div>
  );
}
