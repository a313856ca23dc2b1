import { expect, test } from 'vitest';
import { findingsOf, started } from '../../../support/findings';

const check = (trace) => findingsOf('summary-of-summary', trace);

function compacted(times) {
  const session = started().reply();
  for (let n = 0; n < times; n++) session.compact(`Summary number ${n}.`).reply();
  return session;
}

test('grows louder with each retelling', async () => {
  expect(await check(compacted(1))).toEqual([]);
  expect(await check(compacted(2))).toMatchObject([{ severity: 'info' }]);
  expect(await check(compacted(3))).toMatchObject([
    { severity: 'warning', title: 'The early history was summarised 3 times over' },
  ]);
});
