import { expect, test } from 'vitest';
import { findingsOf, started, work } from '../../../support/findings';

const check = (trace) => findingsOf('loose-json', trace);

const crates = Array.from({ length: 150 }, (_, id) => ({ id, shelf: { row: id % 7, name: 'north  wall' } }));
const returned = (name, input, json) => work(started().tool(name, input, json), 10).reply();

test('indented JSON from a tool', async () => {
  const [finding] = await check(returned('mcp__stock__list', {}, JSON.stringify(crates, null, 2)));
  expect(finding.message).toMatch(/≈[2-5]\d% is white space/);
});

test('compact JSON is fine, and a file must be shown as it is', async () => {
  expect(await check(returned('mcp__stock__list', {}, JSON.stringify(crates)))).toEqual([]);
  expect(
    await check(returned('Read', { file_path: '/depot/crates.json' }, JSON.stringify(crates, null, 2))),
  ).toEqual([]);
});
