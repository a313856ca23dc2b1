import { expect, test } from 'vitest';
import { findingsOf, requestLog, toolNamed } from '../../../support/findings';

const check = (trace) => findingsOf('overlapping-tools', trace);

test('tools whose definitions prove an overlap', async () => {
  const tools = [
    toolNamed('weigh', 'Gives the weight of a crate.'),
    toolNamed('mass', 'Gives the weight of a crate.'),
    toolNamed('label'),
  ];
  expect((await check(requestLog({ tools })))[0].message).toContain('mass has the same description as weigh');
  expect(await check(requestLog({ tools: tools.slice(1) }))).toEqual([]);
});
