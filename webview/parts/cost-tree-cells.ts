import { sum } from '../../src/core/basics/sums';
import { amountOf } from '../../src/core/views/amounts';
import type { BillPart, CostNode, Measure } from '../../src/core/views/profile';

export interface Cell {
  node: CostNode;
  /** For the cell of the small children, that of their parent. */
  path: string[];
  /** For that cell, how many larger children stand ahead of it. */
  skipped?: number;
  part: BillPart | undefined;
  depth: number;
  /** Shares of the picture's height. */
  top: number;
  height: number;
  /** No cell stands to its right. */
  isLast: boolean;
  /** What it has room to name: itself and, for the small children, the largest of them. */
  lines: CostNode[];
}

/** The nodes from the root down a path, as far as they have children. */
export function zoomedTo(tree: CostNode, path: string[]): CostNode[] {
  const trail = [tree];
  for (const name of path) {
    const child = trail.at(-1)?.children?.find((own) => own.name === name);
    if (!child?.children) break;
    trail.push(child);
  }
  return trail;
}

/** Lays out what is below the last node of the trail. Children lower than `leastHeight` share one cell. */
export function cellsOf(trail: CostNode[], skipped: number, measure: Measure, leastHeight: number): Cell[] {
  const ranked = ({ children = [] }: CostNode): CostNode[] =>
    children
      .filter((child) => child[measure] > 0)
      .sort((a, b) => Number(!!a.folded) - Number(!!b.folded) || b[measure] - a[measure]);
  const shown = ranked(trail.at(-1) as CostNode).slice(skipped);
  const total = sum(shown.map((node) => node[measure]));
  const cells: Cell[] = [];
  const place = (nodes: CostNode[], parent: Pick<Cell, 'path' | 'part' | 'top'>, depth: number): void => {
    let { top } = parent;
    for (const [index, node] of nodes.entries()) {
      // The first child of the picture is always drawn, so that zooming into the small ones comes to an end.
      const isRest = node[measure] / total < leastHeight && index < nodes.length - 1 && depth + index > 0;
      const own = isRest ? restOf(nodes.slice(index)) : node;
      const height = own[measure] / total;
      const children = isRest || height < leastHeight ? [] : ranked(node);
      const cell: Cell = {
        node: own,
        path: isRest ? parent.path : [...parent.path, node.name],
        skipped: isRest ? index + (depth === 0 ? skipped : 0) : undefined,
        part: own.part ?? parent.part,
        depth,
        top,
        height,
        isLast: children.length === 0,
        lines: (isRest ? [own, ...nodes.slice(index)] : [own]).slice(0, Math.floor(height / leastHeight)),
      };
      cells.push(cell);
      if (isRest) return;
      place(children, cell, depth + 1);
      top += height;
    }
  };
  place(shown, { path: trail.slice(1).map(({ name }) => name), part: trail[1]?.part, top: 0 }, 0);
  return cells;
}

function restOf(nodes: CostNode[]): CostNode {
  const count = sum(nodes.map(({ folded = 1 }) => folded));
  return { name: `${count} small ones`, ...amountOf(nodes), runs: 0, children: nodes };
}
