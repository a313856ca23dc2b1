/** V8's first `push` makes room for this many items. */
const SPARE_ITEMS = 17;

/** The list with more items, which may be the same list. A run has many lists of one or two, and these get no spare room. */
export function appended<Item>(list: Item[], items: readonly Item[]): Item[] {
  if (list.length < SPARE_ITEMS) return list.concat(items);
  for (const item of items) list.push(item);
  return list;
}
