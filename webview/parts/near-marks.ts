/**
 * Sorted marks in groups, so that none covers another. A group is drawn at its first mark, and takes
 * in those that lie less than `leastCalls` after it.
 */
export function groupNear<Mark extends { call: number }>(
  marks: Mark[],
  leastCalls: number,
): [Mark, ...Mark[]][] {
  const groups: [Mark, ...Mark[]][] = [];
  for (const mark of marks) {
    const group = groups.at(-1);
    if (group && mark.call - group[0].call < leastCalls) group.push(mark);
    else groups.push([mark]);
  }
  return groups;
}

/** The first mark after a call, or else the first of all, so that repeated clicks go round. */
export function markAfter<Mark extends { call: number }>(marks: Mark[], call: number): Mark | undefined {
  return marks.find((mark) => mark.call > call) ?? marks[0];
}

export function markNear<Mark extends { call: number }>(
  marks: Mark[],
  call: number,
  mostCalls: number,
): Mark | undefined {
  const distance = (mark: Mark): number => Math.abs(mark.call - call);
  return marks.filter((mark) => distance(mark) <= mostCalls).sort((a, b) => distance(a) - distance(b))[0];
}
