import './cost-tree.css';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { fileNameOf } from '../../src/core/basics/file-name';
import type { BillPart, CostNode, Measure } from '../../src/core/views/profile';
import { PART_HINTS } from '../../src/core/wording/layers';
import { amountWords } from '../../src/core/wording/profile';
import { formatShare, plural } from '../../src/core/wording/quantities';
import { percent } from './basics';
import { cellsOf, zoomedTo, type Cell } from './cost-tree-cells';

export const MEASURES: [Measure, string][] = [
  ['costUsd', 'Dollars'],
  ['tokens', 'Tokens'],
];

/** A line of text with its border. */
const LEAST_CELL_PIXELS = 16;

interface Props {
  tree: CostNode;
  measure: Measure;
  /** Names below the root. The picture zooms to it, or for a leaf to its parent. */
  selected: string[];
  onSelect: (path: string[], node: CostNode) => void;
}

function colorOf(part: BillPart | undefined): Record<string, string | undefined> {
  return part === 'output' ? { 'data-cost': part } : { 'data-layer': part };
}

export function PartSwatch({ part }: { part: BillPart }): JSX.Element {
  return <span class="swatch fill" {...colorOf(part)} aria-hidden="true" />;
}

/** An icicle on its side, so that every cell has room for a name. A cell's height is its share. */
export function CostTree({ tree, measure, selected, onSelect }: Props): JSX.Element {
  // Zooming into "12 more" leaves out the larger children.
  const [tail, setTail] = useState({ key: '', skipped: 0 });
  const box = useRef<HTMLDivElement>(null);
  const [heightPixels, setHeightPixels] = useState(400);
  useLayoutEffect(() => setHeightPixels(box.current?.clientHeight || heightPixels));
  const trail = zoomedTo(tree, selected);
  const zoomPath = trail.slice(1).map(({ name }) => name);
  const skipped = tail.key === JSON.stringify(zoomPath) ? tail.skipped : 0;
  const cells = cellsOf(trail, skipped, measure, LEAST_CELL_PIXELS / heightPixels);
  const columns = Math.max(1, ...cells.map(({ depth }) => depth + 1));
  const go = (path: string[], node: CostNode, skip?: number): void => {
    if (skip !== undefined) setTail({ key: JSON.stringify(path), skipped: skip });
    // The cell that was pressed is about to go, and the focus would go with it.
    if (node.children) box.current?.focus({ preventScroll: true });
    onSelect(path, node);
  };
  return (
    <div class="cost-tree">
      <nav class="trail" aria-label="Zoom">
        {trail.map((node, level) => (
          <button
            key={level}
            type="button"
            class="link"
            onClick={() => go(zoomPath.slice(0, level), node, 0)}
          >
            {node.name} {level > 0 && <span class="muted">{amountWords(node, measure)}</span>}
          </button>
        ))}
        {skipped > 0 && <span>Without the largest {skipped}</span>}
        <span class="muted small basis">all estimated</span>
      </nav>
      <div class="cells" role="group" aria-label="Cost by layer, tool and name" tabIndex={-1} ref={box}>
        {cells.map((cell) => (
          <CellButton
            key={JSON.stringify([cell.path, cell.skipped])}
            cell={cell}
            columns={columns}
            measure={measure}
            title={titleOf(cell.node, tree, measure)}
            isSelected={cell.skipped === undefined && JSON.stringify(cell.path) === JSON.stringify(selected)}
            onClick={() => go(cell.path, cell.node, cell.skipped)}
          />
        ))}
      </div>
    </div>
  );
}

function titleOf(node: CostNode, tree: CostNode, measure: Measure): string {
  const runs = tree.runs > 1 && node.runs > 0 ? `, in ${plural(node.runs, 'run')}` : '';
  return `${node.name}: ${amountWords(node, measure)}, ${formatShare(node[measure] / tree[measure])} of all${runs}`;
}

interface CellProps {
  cell: Cell;
  columns: number;
  measure: Measure;
  title: string;
  isSelected: boolean;
  onClick: () => void;
}

function CellButton({ cell, columns, measure, title, isSelected, onClick }: CellProps): JSX.Element {
  const { node, depth, top, height, isLast, lines, part } = cell;
  const width = (isLast ? columns - depth : 1) / columns;
  return (
    <button
      type="button"
      class="cell"
      {...colorOf(part)}
      style={{
        left: percent(depth / columns),
        width: percent(width),
        top: percent(top),
        height: percent(height),
      }}
      title={title}
      aria-current={isSelected || undefined}
      disabled={node.folded !== undefined}
      onClick={onClick}
    >
      {lines.map((own, index) => (
        <CellLine key={index} node={own} measure={measure} />
      ))}
    </button>
  );
}

/** A file's name comes ahead of its folder, so that it is the last to be cut. The trail has the ≈ for all figures. */
function CellLine({ node, measure }: { node: CostNode; measure: Measure }): JSX.Element {
  const fileName = fileNameOf(node.name);
  const aside = node.part ? PART_HINTS[node.part] : node.name.slice(0, -fileName.length - 1);
  return (
    <span class="cell-line">
      <span class="label">
        {fileName} <span class="folder">{aside}</span>
      </span>
      <span class="figure">{amountWords(node, measure, 'billed')}</span>
    </span>
  );
}
