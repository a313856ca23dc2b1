import { expect, test } from 'vitest';
import { findingsOf, requestLog, toolNamed } from '../../../support/findings';

const check = (trace) => findingsOf('too-many-tools', trace);

const log = (count) =>
  requestLog({ tools: Array.from({ length: count }, (_, n) => toolNamed(`shelf_${n}`)), calls: ['shelf_3'] });

test('more than fifty tools in one window', async () => {
  expect((await check(log(51)))[0].message).toMatch(/51 tool definitions.*called 1 of them/);
  expect(await check(log(50))).toEqual([]);
});
