import { expect, test } from 'vitest';

/** Each row names a limit, says how to see its effect at some size, and gives `[size, effect]` on each side of it. */
export function testBothSides(rows) {
  test.each(rows)('%s', async (_, effectAt, ...sides) => {
    const seen = [];
    for (const [size] of sides) seen.push([size, await effectAt(size)]);
    expect(seen).toEqual(sides);
  });
}

export const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

/** A word of letters alone, which no stemming makes equal to that of another number. */
export const wordFor = (n) => `${[1, 8, 64].map((unit) => 'bdfklmpt'[Math.floor(n / unit) % 8]).join('o')}ux`;

/** So many rules, each about another folder. */
export const bans = (count) => times(count, (n) => `Never edit src/${wordFor(n)}.`).join('\n');
