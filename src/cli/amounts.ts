import { InvalidArgumentError } from 'commander';

// Parsers for the values of options.

const TOKEN_UNITS: Record<string, number> = { '': 1, k: 1e3, m: 1e6 };

export function invalid(reason: string): never {
  throw new InvalidArgumentError(reason);
}

export function parseTokens(text: string): number {
  const [, digits, unit = ''] =
    /^(\d+(?:\.\d+)?(?=[km])|\d+)([km]?)$/.exec(text.toLowerCase()) ??
    invalid('Give tokens, as in 50000 or 50k.');
  return Math.round(Number(digits) * (TOKEN_UNITS[unit] ?? 1));
}

export function parseCount(text: string): number {
  return /^\d+$/.test(text) ? Number(text) : invalid('Give a whole number.');
}

export function parseShare(text: string): number {
  const share = text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text);
  return /^\.?\d/.test(text) && share <= 1 ? share : invalid('Give a share, as in 40% or 0.4.');
}

export function parseUsd(text: string): number {
  return /^\$?(?:\d+\.?\d*|\.\d+)$/.test(text)
    ? Number(text.replace('$', ''))
    : invalid('Give dollars, as in 2.50.');
}

/** For an option that may be repeated, and that takes a list with commas. */
export function collecting<Item>(
  parse: (text: string) => Item,
): (text: string, earlier: Item[] | undefined) => Item[] {
  return (text, earlier = []) => [...earlier, ...text.split(',').map((part) => parse(part.trim()))];
}
