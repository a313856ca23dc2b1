import { expect, test } from 'vitest';
import { toolUse } from '../../../support/claude-session';
import { findingsOf, started } from '../../../support/findings';

const check = (trace) => findingsOf('unused-retrieval', trace);

const page = (topic) =>
  Array.from({ length: 80 }, (_, n) => `The ${topic}_term${n} is kept on file.`).join('\n');

function answered(answer) {
  const session = started();
  for (const topic of ['cranes', 'pallets', 'forklifts', 'ramps', 'scales'])
    session.tool('WebFetch', { url: `https://example.com/${topic}` }, page(topic));
  return session.reply(answer);
}

test('gives the share that later text refers to', async () => {
  const [finding] = await check(answered('Use scales_term3 with scales_term4.'));
  expect(finding.title).toMatch(/≈(1[7-9]|2[0-3])% was referred to/);
  expect(finding.message).toContain('4 of the 5 retrieved items');
});

test('a third is enough', async () => {
  expect(await check(answered('Use scales_term3, scales_term4, ramps_term1 and ramps_term2.'))).toEqual([]);
});

test('a run that has not answered yet is still gathering', async () => {
  expect(await check(answered([toolUse('t', 'Bash', { command: 'ls' })]))).toEqual([]);
});
