const LEVELS = '▁▂▃▄▅▆▇█';

/** Where there are more values than columns, a column shows the largest of its own. */
export function sparkline(values: number[], mostColumns: number, topValue: number): string {
  const heights = Array.from({ length: Math.min(values.length, mostColumns) }, () => 0);
  values.forEach((value, index) => {
    const column = Math.floor((index * heights.length) / values.length);
    heights[column] = Math.max(heights[column] ?? 0, value);
  });
  return heights
    .map((value) => LEVELS.charAt(Math.round((value / (topValue || 1)) * (LEVELS.length - 1))))
    .join('');
}
