import { TreeFragment, type ChangedRange, type Tree } from '@lezer/common';

/**
 * The parts of a file's last tree that an edit has left alone, so that typing does not parse the whole file again.
 * A tree with errors gives none: what the parser guessed there must not outlive the error.
 */
export function reusableSyntax(tree: Tree, before: string, after: string): readonly TreeFragment[] {
  for (const cursor = tree.cursor(); cursor.next();) if (cursor.type.isError) return [];
  return TreeFragment.applyChanges(TreeFragment.addTree(tree), [changedRange(before, after)]);
}

/** All that lies between the start and the end which the two texts share. */
function changedRange(before: string, after: string): ChangedRange {
  let [from, toA, toB] = [0, before.length, after.length];
  while (from < toA && before.charCodeAt(from) === after.charCodeAt(from)) from++;
  while (toA > from && toB > from && before.charCodeAt(toA - 1) === after.charCodeAt(toB - 1)) {
    toA--;
    toB--;
  }
  return { fromA: from, toA, fromB: from, toB };
}
