import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layerCostsOf } from '../../../src/core/analysis/cost/carry-cost';
import { windowOf } from '../../../src/core/analysis/window';
import { sum } from '../../../src/core/basics/sums';
import { inputCostUsd } from '../../../src/core/providers/costs';
import { arbitraryRecords } from '../../support/arbitrary-session';
import { ClaudeSession, filler } from '../../support/claude-session';
import { profileOf, windowAt } from '../../support/profile';

const forEveryCall = (check) =>
  fc.assert(
    fc.asyncProperty(arbitraryRecords, async (records) => {
      for (const { calls } of (await profileOf(records)).analysis.threads) calls.forEach(check);
    }),
    { numRuns: 60 },
  );

test('layers and blocks are whole numbers that add up to the input at every call', () =>
  forEveryCall((facts) => {
    const window = windowOf(facts);
    expect(facts.inputTokens).toBe(facts.call.usage?.inputTokens ?? facts.inputTokens);
    expect(sum(Object.values(facts.layers))).toBe(facts.inputTokens);
    expect(window.every(({ tokens }) => Number.isInteger(tokens) && tokens >= 0)).toBe(true);
    for (const [layer, tokens] of Object.entries(facts.layers))
      expect(sum(window.filter((placed) => placed.layer === layer).map((placed) => placed.tokens))).toBe(
        tokens,
      );
  }));

test("the layers' costs add up to what the input cost", () =>
  forEveryCall((facts) => {
    expect(sum(Object.values(layerCostsOf(facts)))).toBeCloseTo(inputCostUsd(facts.usage, facts.rates), 3);
  }));

test('a block keeps its size from call to call', async () => {
  const session = new ClaudeSession().user('Go.').tool('Bash', { command: 'make' }, filler(90)).reply();
  const profile = await profileOf(session.user('On.').reply('Ok.', { write: 31 }).records);
  const earlier = await windowAt(profile, 1);
  expect((await windowAt(profile, 2)).slice(1, earlier.length)).toEqual(earlier.slice(1));
});

test('a block is written to the cache once, then read at each later call', async () => {
  const session = new ClaudeSession().user('Go.').tool('Bash', { command: 'make' }, filler(200));
  const profile = await profileOf(session.reply().user('A.').reply().user('B.').reply().records);
  const { tokens, costUsd } = profile.analysis.threads[0].carried.find(
    ({ block }) => block.kind === 'toolResult',
  );
  // Sonnet 4.6: $3.75 a million to write, and $0.30 to read.
  expect(costUsd).toBeCloseTo((tokens * (3.75 + 2 * 0.3)) / 1e6, 6);
});

test('a drop in the bill comes out of old tool results, and leaves what the person wrote', async () => {
  const session = new ClaudeSession().user(filler(50));
  for (let n = 0; n < 6; n++) session.tool('Bash', { command: `make ${n}` }, filler(300, `crate ${n}`));
  session
    .reply()
    .user('On.')
    .reply('Ok.', { read: 21_000, write: session.storedTokens - 21_000 - 12_000 });
  const [before, after] = (await profileOf(session.records)).analysis.threads[0].calls.slice(-2);
  expect(after.silentLoss).toMatchObject({ from: 'toolResults' });
  expect(before.layers.toolResults - after.layers.toolResults).toBeGreaterThan(11_000);
  expect(after.layers.user).toBeGreaterThanOrEqual(before.layers.user);
});

test('a clearing that frees more than the results it names does not shrink the unrecorded part', async () => {
  const session = new ClaudeSession().user('Go.');
  for (let n = 0; n < 4; n++) session.tool('Bash', { command: `make ${n}` }, filler(300, `crate ${n}`));
  const microcompactMetadata = { compactedToolIds: ['toolu_r2'] };
  session.reply().add({ type: 'system', subtype: 'microcompact_boundary', microcompactMetadata });
  session.user('On.').reply('Ok.', { read: 9000, write: session.storedTokens - 9000 - 13_000 });
  const [before, after] = (await profileOf(session.records)).analysis.threads[0].calls.slice(-2);
  expect(Math.abs(after.layers.unrecorded - before.layers.unrecorded)).toBeLessThan(100);
  expect(after.cacheBreak.cause).toBe('compaction');
});
