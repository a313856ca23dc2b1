import { expect, test } from 'vitest';
import { buildOutputUse } from '../../../src/core/report/queries/output-use';
import { started } from '../../support/findings';
import { profileOf } from '../../support/profile';

const names = (stem, count) => Array.from({ length: count }, (_, n) => `${stem}_shelf_${n + 10}`).join(' ');

async function shareAfter(reply, count = 10) {
  const session = started()
    .tool('Bash', { command: './north' }, names('north', count))
    .tool('Bash', { command: './south' }, names('south', count));
  return (await buildOutputUse(await profileOf(session.reply(reply).records))).share;
}

test('a result counts as used from two of its words, and where it has fewer than ten to judge by', async () => {
  expect(await shareAfter(names('north', 1))).toBe(0);
  expect(await shareAfter(names('north', 2))).toBeCloseTo(0.5, 1);
  expect(await shareAfter('Done.', 9)).toBe(1);
});

test('a run without tool output has no such figure', async () => {
  expect(await buildOutputUse(await profileOf(started().reply().records))).toBeNull();
});
