import { detached } from '../basics/detached';
import { FILE_NAME_AT_END } from '../basics/file-name';
import type { Basis } from '../model/tokens';
import type { Quantity, Unit } from '../model/quantity';

// Every screen writes quantities through these, so that one quantity reads the same everywhere.

const MARKS: Record<Basis, string> = { billed: '', counted: '', estimated: '≈' };

const FORMATS: Record<Unit, (value: number, basis: Basis) => string> = {
  count: formatWholeTokens,
  tokens: formatTokens,
  usd: formatUsd,
  share: formatShare,
};

export function formatQuantity(amount: Quantity): string {
  if (amount.state === 'unknown') return amount.unit === 'usd' ? formatUsd(null) : 'unknown';
  const { unit, value, basis } = amount;
  const text = FORMATS[unit](value, basis);
  if (amount.state === 'known' || text.startsWith('>')) return text;
  // "Less than a cent" would be false of a lower bound.
  if (text.startsWith('<'))
    return withMarks(amount, unit === 'usd' ? formatUnderCent(value) : formatUnderPercent(value));
  return atLeast(text);
}

/** Two marks in a row are hard to read, so an estimate is followed by a plus. */
export function atLeast(figure: string): string {
  return figure.startsWith(MARKS.estimated) ? `${figure}+` : `≥${figure}`;
}

/** Rounded down, as a lower bound must be. Four decimals fit a column of costs. */
function formatUnderCent(usd: number): string {
  const steps = Math.floor(usd * 1e4);
  return steps === 0 ? '$0.00' : `$${(steps / 1e4).toFixed(4)}`;
}

function formatUnderPercent(share: number): string {
  return `${Math.floor(share * 1e4) / 100}%`;
}

export function withMarks(amount: Exclude<Quantity, { state: 'unknown' }>, digits: string): string {
  const figure = MARKS[amount.basis] + digits;
  return amount.state === 'atLeast' ? atLeast(figure) : figure;
}

export function formatTokens(tokens: number, basis: Basis = 'billed'): string {
  const mark = MARKS[basis];
  if (tokens < 1000) return `${mark}${Math.round(tokens)}`;
  if (tokens < 999_950) return `${mark}${Number((tokens / 1e3).toFixed(1))}k`;
  if (tokens < 999_995_000) return `${mark}${Number((tokens / 1e6).toFixed(2))}M`;
  return `${mark}${Number((tokens / 1e9).toFixed(2))}B`;
}

/** How full a window is. */
export function formatFill(call: { inputTokens: number; basis: Basis; windowTokens: number | null }): string {
  const { inputTokens, basis, windowTokens } = call;
  const rest = windowTokens
    ? ` of ${formatTokens(windowTokens)} (${formatShare(inputTokens / windowTokens)})`
    : '';
  return formatTokens(inputTokens, basis) + rest;
}

/** To the token, for where the count itself is the answer. */
export function formatWholeTokens(tokens: number, basis: Basis): string {
  return `${MARKS[basis]}${withCommas(tokens)}`;
}

export function formatUsd(usd: number | null, basis: Basis = 'billed'): string {
  if (usd === null) return 'unpriced';
  if (usd < 0) return `-${formatUsd(-usd, basis)}`;
  if (usd > 0 && usd < 0.005) return '<$0.01';
  return `${MARKS[basis]}$${usd.toFixed(2).replace(/^\d+/, (dollars) => withCommas(Number(dollars)))}`;
}

export function formatShare(share: number, basis: Basis = 'billed'): string {
  if (share > 0 && share < 0.005) return '<1%';
  if (share < 1 && share >= 0.995) return '>99%';
  return `${MARKS[basis]}${Math.round(share * 100)}%`;
}

export function formatDuration(ms: number): string {
  const minutes = ms / 60_000;
  if (minutes < 1) return `${Math.round(ms / 1000)} s`;
  if (minutes < 120) return `${Math.round(minutes)} min`;
  if (minutes < 48 * 60) return `${Math.round(minutes / 60)} h`;
  return `${Math.round(minutes / 1440)} days`;
}

export function plural(count: number, noun: string): string {
  return `${withCommas(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Room for a tool's name. */
const LEAST_START_CHARS = 8;
const UNEVEN_SPACE = /^ | $| {2}|[^\S ]/;

/** The start of a text, on one line. Where a short text ends in a path, the file's name stays. */
export function preview(text: string, maxChars = 80): string {
  if (text.length <= maxChars && !UNEVEN_SPACE.test(text)) return text;
  const line = text
    .slice(0, maxChars * 3)
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
  const isWhole = line.length <= maxChars && text.length <= maxChars * 3;
  const fileName = isWhole || text.length > maxChars * 3 ? '' : (FILE_NAME_AT_END.exec(line)?.[0] ?? '');
  const end = fileName.length < maxChars - LEAST_START_CHARS ? fileName : '';
  const start = line.slice(0, maxChars - 1 - end.length).replace(/[\s\uD800-\uDBFF]$/, '');
  return detached(isWhole ? line : `${start}…${end}`);
}

/** For a block or a passage, whose size no bill gives. */
export function aboutTokens(tokens: number): string {
  return `${formatTokens(tokens, 'estimated')} tokens`;
}

export function quote(text: string, maxChars = 70): string {
  return `“${preview(text, maxChars)}”`;
}

export function withCommas(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function formatAge(ms: number): string {
  return ms < 60_000 ? 'now' : formatDuration(ms);
}

export function formatBytes(bytes: number): string {
  return bytes < 999_500 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
