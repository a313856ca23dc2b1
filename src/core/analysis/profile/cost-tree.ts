import { addTo, amountOf, dearestFirst, largestByEither } from '../../views/amounts';
import type { Amount, BillPart, CostNode } from '../../views/profile';
import { OTHER_NAME, partNameOf } from '../../wording/profile';
import type { Leaf } from './run-summary';

/** Gives the name to show for a stored one, which for a file is its full path. */
export type ShowName = (name: string) => string;

/** A guess at how many children a picture can tell apart, for each measure. */
const MOST_SHOWN_CHILDREN = 40;

class Branch implements Amount {
  tokens = 0;
  costUsd = 0;
  runs = 0;
  readonly children = new Map<string, Branch>();
  private lastRun = -1;

  add(run: number, tokens: number, costUsd: number): this {
    addTo(this, tokens, costUsd);
    if (run !== this.lastRun) this.runs++;
    this.lastRun = run;
    return this;
  }

  child(name: string): Branch {
    let child = this.children.get(name);
    if (!child) this.children.set(name, (child = new Branch()));
    return child;
  }
}

/** Takes the leaves of each run. */
export function costTreeOf(runs: Leaf[][], showName: ShowName): CostNode {
  const root = new Branch();
  runs.forEach((leaves, run) => {
    for (const leaf of leaves) {
      let branch = root.add(run, leaf[3], leaf[4]);
      for (let level = 0; level < 3; level++)
        branch = branch.child(leaf[level] as string).add(run, leaf[3], leaf[4]);
    }
  });
  const { tokens, costUsd } = root;
  const parts = Array.from(root.children, ([part, branch]) => ({
    ...nodeOf(partNameOf(part as BillPart), branch, showName),
    part: part as BillPart,
  }));
  return { name: 'All', tokens, costUsd, runs: root.runs, children: parts.sort(dearestFirst) };
}

function nodeOf(name: string, { tokens, costUsd, runs, children }: Branch, showName: ShowName): CostNode {
  const node: CostNode = { name, tokens, costUsd, runs };
  if (children.size === 0 || (children.size === 1 && children.has(''))) return node;
  node.children = Array.from(children, ([own, child]) =>
    nodeOf(showName(own) || OTHER_NAME, child, showName),
  );
  node.children.sort(dearestFirst);
  return node;
}

/** Whether a leaf lies below the node with this path. */
export function isBelow([part, group, name]: Leaf, path: string[], showName: ShowName): boolean {
  return path.every(
    (step, level) =>
      step === (level === 0 ? partNameOf(part) : showName(level === 1 ? group : name) || OTHER_NAME),
  );
}

/** Folds the children that are small by both measures into one. */
export function shortened(node: CostNode): CostNode {
  const { children } = node;
  if (!children) return node;
  const kept = largestByEither(children, MOST_SHOWN_CHILDREN);
  const small = children.filter((child) => !kept.has(child));
  const rest = { name: `${small.length} more`, ...amountOf(small), runs: 0, folded: small.length };
  return { ...node, children: [...Array.from(kept, shortened), ...(small.length > 0 ? [rest] : [])] };
}
