import type { CacheSummary } from '../../core/model/cache';
import { describeExpiry } from '../../core/wording/cache-expiry';
import type { CacheDiff, DiffSide } from '../../core/views/cache';
import { CAUSE_NAMES, CERTAINTY_WORDS, CHANGE_NAMES } from '../../core/wording/cache';
import { formatQuantity, formatTokens, plural } from '../../core/wording/quantities';
import { plainText } from '../../core/basics/plain-text';
import type { ShownTotals } from '../../core/views/report';
import type { CallView } from '../../core/views/call';
import { colors } from '../colors';
import { columns, estimatedUsd, heading, wrap } from '../terminal';

const DIFF_LEAD_CHARS = 24;

/** The row under the window, and its key. `tokensAt` is the token in the middle of each column. */
export function cacheRowLines(
  call: CallView,
  tokensAt: number[],
  columnOf: (tokenOffset: number) => number,
): string[] {
  const { cacheReadTokens, cacheWriteTokens, inputTokens, cacheBreak } = call;
  const { basis, markers } = call.cache;
  if (!basis) return [colors.dim('  What this call read from cache is unknown.')];
  const storedTokens = cacheReadTokens + cacheWriteTokens;
  const row: string[] = tokensAt.map((tokens) =>
    tokens < cacheReadTokens ? '━' : tokens < storedTokens ? '╍' : '┄',
  );
  for (const { tokenOffset } of markers) row[columnOf(tokenOffset)] = '╿';
  if (cacheBreak) row[columnOf(cacheBreak.tokenOffset)] = colors.yellow('x');
  const parts: [string, number][] = [
    ['━ read from cache', cacheReadTokens],
    ['╍ written', cacheWriteTokens],
    ['┄ paid in full', inputTokens - storedTokens],
  ];
  const key = parts.flatMap(([words, tokens]) =>
    tokens > 0 ? `${words} (${formatTokens(tokens, basis)})` : [],
  );
  return [
    `  ${row.join('')}`,
    ...wrap(
      [...(call.middle ? ['· the middle'] : []), ...key, ...(markers.length > 0 ? ['╿ marker'] : [])].join(
        ', ',
      ),
      '  ',
    ).map(colors.dim),
  ];
}

export function breakLines({ cacheBreak }: CallView, diff: CacheDiff | null): string[] {
  if (!cacheBreak) return [];
  const { cause, certainty, block, tokenOffset, lostTokens, evidence, extraCostUsd, basis } = cacheBreak;
  const extra = extraCostUsd === null ? '' : `, ${estimatedUsd(extraCostUsd)} extra`;
  const how = cause === 'unknown' ? '' : ` (${CERTAINTY_WORDS[certainty]})`;
  const where = !block ? '' : block.id === null ? ', in the unrecorded part' : `, at “${block.label}”`;
  const stopped =
    tokenOffset === 0
      ? 'Nothing was read.'
      : `Reading stopped at ${formatTokens(tokenOffset, basis)}${where}.`;
  return [
    ...wrap(
      `x ${CAUSE_NAMES[cause]}${how}: ${formatTokens(lostTokens, basis)} lost${extra}. ${evidence} ${stopped}`,
      '  ',
    ),
    ...(diff?.hasTexts ? diffLines(diff) : []),
  ];
}

function diffLines({ kind, position, before, after }: CacheDiff): string[] {
  const place = position ? `, at line ${position.line}, column ${position.column} of the block` : '';
  return [
    `    ${CHANGE_NAMES[kind]}${place}:`,
    colors.red(`    - ${excerpt(before)}`),
    colors.green(`    + ${excerpt(after)}`),
  ];
}

/** One row, which begins at the same character on both sides, shortly before they part. */
function excerpt({ pieces }: DiffSide): string {
  if (!pieces) return '(not in this request)';
  const start = pieces[0]?.isChanged === false ? Math.max(0, pieces[0].text.length - DIFF_LEAD_CHARS) : 0;
  const text = pieces
    .map((piece) => piece.text)
    .join('')
    .slice(start);
  const room = columns() - 10;
  return plainText(
    `${start > 0 ? '…' : ''}${text.slice(0, room).replaceAll('\n', '↵')}${text.length > room ? '…' : ''}`,
  );
}

export function cacheLines(
  summary: CacheSummary,
  totals: ShownTotals,
  { callCount, cache: { expiry } }: CallView,
): string[] {
  const { basis, costUsd, noCacheCostUsd, perfectCostUsd, losses, limits } = summary;
  const costs = `${formatQuantity(totals.cost)}, against ${estimatedUsd(noCacheCostUsd)} with no cache and ${estimatedUsd(perfectCostUsd)} with a perfect one.`;
  const rows = losses.map(({ cause, breaks, lostTokens, basis: lostBasis, extraCostUsd, largestAt }) => {
    const lost = `${formatTokens(lostTokens, lostBasis).padStart(7)} lost`;
    const where = largestAt.thread === 0 ? colors.dim(`  --call ${largestAt.call + 1}`) : '';
    return `  ${CAUSE_NAMES[cause].padEnd(23)}${plural(breaks, 'break').padEnd(11)}${lost} ${estimatedUsd(extraCostUsd).padStart(9)}${where}`;
  });
  const next = expiry && describeExpiry(expiry, Date.now());
  return [
    ...heading('CACHE'),
    ...(costUsd === null ? [] : wrap(`The run cost ${costs}`, '  ')),
    ...(rows.length > 0 || !basis || callCount < 2 ? rows : ['  The cache never broke.']),
    ...(next ? wrap(`${next.when} ${next.cost}`, '  ') : []),
    ...limits.flatMap((limit) => wrap(limit, '  ').map(colors.dim)),
  ];
}
