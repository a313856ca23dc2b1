import type { CacheLoss, CacheSummary } from '../../core/model/cache';
import { describeExpiry } from '../../core/wording/cache-expiry';
import type { CacheDiff, DiffSide } from '../../core/views/cache';
import { CAUSE_NAMES, CERTAINTY_WORDS, CHANGE_NAMES } from '../../core/wording/cache';
import { cachePartsOf, describeLoss, describeStop, UNKNOWN_CACHE_USE } from '../../core/wording/cache-use';
import { formatQuantity, formatTokens, plural } from '../../core/wording/quantities';
import { plainText } from '../../core/basics/plain-text';
import type { ShownTotals } from '../../core/views/report';
import type { CallView } from '../../core/views/call';
import { colors } from '../colors';
import { columns, dimLines, heading, withEnding, wrap } from '../terminal';

const DIFF_LEAD_CHARS = 24;
const PART_MARKS = { read: '━', written: '╍', plain: '┄' };

/** The row under the window, and its key. `tokensAt` is the token in the middle of each column. */
export function cacheRowLines(
  call: CallView,
  tokensAt: number[],
  columnOf: (tokenOffset: number) => number,
): string[] {
  const { inputTokens, cacheBreak } = call;
  const { counts, markers } = call.cache;
  if (!counts) return [colors.dim(`  ${UNKNOWN_CACHE_USE}`)];
  const { basis, readTokens, writeTokens } = counts;
  const row = tokensAt.map(
    (tokens) =>
      PART_MARKS[tokens < readTokens ? 'read' : tokens < readTokens + writeTokens ? 'written' : 'plain'],
  );
  for (const { tokenOffset } of markers) row[columnOf(tokenOffset)] = '╿';
  if (cacheBreak) row[columnOf(cacheBreak.tokenOffset)] = colors.yellow('x');
  const key = cachePartsOf(counts, inputTokens).flatMap(({ kind, words, tokens }) =>
    tokens > 0 ? `${PART_MARKS[kind]} ${words} (${formatTokens(tokens, basis)})` : [],
  );
  return [
    `  ${row.join('')}`,
    ...dimLines(
      [...(call.middle ? ['· the middle'] : []), ...key, ...(markers.length > 0 ? ['╿ marker'] : [])].join(
        ', ',
      ),
      '  ',
    ),
  ];
}

export function breakLines({ cacheBreak }: CallView, diff: CacheDiff | null): string[] {
  if (!cacheBreak) return [];
  const { cause, certainty, evidence } = cacheBreak;
  const how = cause === 'unknown' ? '' : ` (${CERTAINTY_WORDS[certainty]})`;
  const { words, block } = describeStop(cacheBreak);
  return [
    ...wrap(
      `x ${describeLoss(cacheBreak)}${how}. ${evidence} ${words}${block ? ` “${block.label}”.` : ''}`,
      '  ',
    ),
    ...(diff?.hasTexts ? diffLines(diff) : []),
  ];
}

function diffLines({ kind, position, before, after }: CacheDiff): string[] {
  const place = position ? `, at line ${position.line}, column ${position.column} of the block` : '';
  return [
    ...wrap(`${CHANGE_NAMES[kind]}${place}:`, '    '),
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
  const { basis, noCacheCost, perfectCost, losses, limits } = summary;
  const costs = `${formatQuantity(totals.cost)}, against ${formatQuantity(noCacheCost)} with no cache and ${formatQuantity(perfectCost)} with a perfect one.`;
  const rows = losses.flatMap(lossLines);
  const next = expiry && describeExpiry(expiry, Date.now());
  return [
    ...heading('CACHE'),
    ...(perfectCost.state === 'unknown' ? [] : wrap(`The run cost ${costs}`, '  ')),
    ...(rows.length > 0 || !basis || callCount < 2 ? rows : ['  The cache never broke.']),
    ...(next ? wrap(`${next.when} ${next.cost}`, '  ') : []),
    ...dimLines(limits, '  '),
  ];
}

function lossLines({ cause, breaks, lostTokens, basis, extraCost, largestAt }: CacheLoss): string[] {
  const lost = `${formatTokens(lostTokens, basis).padStart(7)} lost`;
  const row = `  ${CAUSE_NAMES[cause].padEnd(23)}${plural(breaks, 'break').padEnd(11)}${lost} ${formatQuantity(extraCost).padStart(9)}`;
  return withEnding([row], largestAt.thread === 0 ? colors.dim(`--call ${largestAt.call + 1}`) : '');
}
