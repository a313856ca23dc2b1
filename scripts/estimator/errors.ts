/** The absolute error at each of the given shares, such as 0.5 for the median, in percent. */
export function errorCell(pairs: [estimate: number, truth: number][], shares: number[]): string {
  const errors = pairs.map(([estimate, truth]) => Math.abs(estimate / truth - 1) * 100).sort((a, b) => a - b);
  return shares
    .map((share) => errors[Math.floor((errors.length - 1) * share)]?.toFixed(2) ?? '-')
    .join(' / ');
}

export function printRow(...cells: (string | number)[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

export function printHead(...titles: string[]): void {
  console.log('');
  printRow(...titles);
  printRow(...titles.map((_, column) => (column === 0 ? '---' : '--:')));
}
