import { expect, test } from 'vitest';
import { filler } from '../../../support/claude-session';
import { findingsOf, started } from '../../../support/findings';

const check = (trace) => findingsOf('buried-best-chunk', trace);

function found(scoresAt) {
  const chunks = Array.from({ length: 12 }, (_, n) => ({ ...scoresAt(n), text: filler(10, `chunk ${n}`) }));
  return started().tool('search_manuals', { query: 'tare' }, JSON.stringify(chunks)).reply();
}

test('the best score in the middle of the list', async () => {
  expect((await check(found((n) => ({ score: n === 5 ? 0.91 : 0.5 }))))[0].title).toBe(
    'The best chunk is buried: number 6 of 12',
  );
  expect(await check(found((n) => ({ distance: n === 6 ? 0.1 : 0.5 })))).toHaveLength(1);
});

test.for([
  ['in order', (n) => ({ score: 0.95 - n / 100 })],
  ['reranked', (n) => ({ score: n === 5 ? 0.91 : 0.5, rerank_score: 0.95 - n / 100 })],
  ['votes', (n) => ({ score: n === 5 ? 900 : 4 })],
])('not buried: %s', async ([, scoresAt]) => {
  expect(await check(found(scoresAt))).toEqual([]);
});
