import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyze } from '../../../src/core/analysis/analyze';
import { DEFAULT_SETTINGS } from '../../../src/core/model/settings';
import { arbitraryRecords } from '../../support/arbitrary-session';
import { ClaudeSession, filler, text, thinking, toolUse } from '../../support/claude-session';
import { profileOf } from '../../support/profile';
import { claude, gpt } from '../../support/requests';

// Each guess that steers a size, from both sides.

const callsOf = async (records) => (await profileOf(records)).analysis.threads[0].calls;
const billOf = (inputTokens, outputTokens = 5) => ({
  inputTokens,
  outputTokens,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  longCacheWriteTokens: 0,
});

/** The calls of a trace under other bills. */
function callsUnder({ trace }, usageOf) {
  const threads = trace.threads.map((thread) => ({
    ...thread,
    calls: thread.calls.map((call, index) => ({ ...call, usage: usageOf(call, index) })),
  }));
  return analyze({ ...trace, threads }, DEFAULT_SETTINGS).threads.flatMap(({ calls }) => calls);
}

/** Whether the second call's new blocks take up a billed growth of `times` their estimate, plus `extraTokens`. */
async function isGrowthShared(records, times, extraTokens) {
  const { analysis } = await profileOf(records);
  const [first, second] = analysis.threads[0].calls;
  const growthTokens = Math.round((second.estimatedTokens - first.estimatedTokens) * times) + extraTokens;
  const firstTokens = first.estimatedTokens * 3;
  const [before, after] = callsUnder(analysis, (_, index) => billOf(firstTokens + index * growthTokens));
  return after.layers.unrecorded === before.layers.unrecorded;
}

const TRANSCRIPT = new ClaudeSession().user(filler(200)).reply().user(filler(80)).reply().records;

test.each([
  ['transcript', 1.2, 59, true],
  ['transcript', 1.2, 61, false],
  ['transcript', 0.5, 1, true],
  ['transcript', 0.5, -1, false],
  ['request log', 1.6, 59, true],
  ['request log', 1.6, 61, false],
])(
  'in a %s, a growth of %f times the estimate and %i more goes to the new blocks: %s',
  async (kind, times, extra, isShared) => {
    const records = kind === 'transcript' ? TRANSCRIPT : [claude(0), claude(1)];
    expect(await isGrowthShared(records, times, extra)).toBe(isShared);
  },
);

/** What the third call's bill is taken to have lost, where it is `lostOf(thinkingTokens)` under the estimate. */
async function lossOf(lostOf) {
  const session = new ClaudeSession()
    .user('Count.')
    .reply([thinking(filler(300)), toolUse('t1', 'Bash')])
    .result('t1', filler(900))
    .tool('Bash', {}, 'ok');
  const { analysis } = await profileOf(session.reply().records);
  const estimates = analysis.threads[0].calls.map(({ estimatedTokens }) => estimatedTokens);
  const lostTokens = Math.round(lostOf(analysis.threads[0].calls[1].layers.thinking));
  const usageOf = (_, index) => billOf(estimates[index] - (index === 2 ? lostTokens : 0));
  return callsUnder(analysis, usageOf)[2].silentLoss?.from;
}

test('a drop in the bill is put down to blocks from 2,000 tokens on', async () => {
  expect([await lossOf(() => 1999), await lossOf(() => 2000)]).toEqual([undefined, 'toolResults']);
});

test.each([
  [1.14, 'thinking'],
  [1.16, 'toolResults'],
  [0.86, 'thinking'],
  [0.84, 'toolResults'],
])('where the thinking is %f times a drop in the bill, that came out of %s', async (times, from) => {
  expect(await lossOf((thinkingTokens) => thinkingTokens / times)).toBe(from);
});

test.each([
  [-1, true],
  [1, false],
])('an output count %i from half of the reply less 50 tokens is short: %s', async (offset, isShort) => {
  const { analysis } = await profileOf(new ClaudeSession().user('Go.').reply([text(filler(40))]).records);
  const replyTokens = analysis.threads[0].calls[0].call.reply[0].size.claudeOld;
  const [call] = callsUnder(analysis, () => billOf(100, Math.round((replyTokens - 50) / 2) + offset));
  expect(call.unloggedOutputTokens > 0).toBe(isShort);
});

test.each([
  [1e9, 'billed'],
  [1e9 + 1, 'estimated'],
])('a call that logs %i tokens of input is %s', async (write, basis) => {
  const [call] = await callsOf(new ClaudeSession().user('Go.').reply('Done.', { write }).records);
  expect(call.basis).toBe(basis);
});

test('scaling the billed input changes no estimate', () =>
  fc.assert(
    fc.asyncProperty(arbitraryRecords, fc.constantFrom(0.1, 0.7, 3), async (records, times) => {
      const scale = (key, value) => (key.endsWith('input_tokens') ? Math.ceil(value * times) : value);
      const estimatesOf = async (own) =>
        (await profileOf(own)).analysis.threads.map(({ calls }) => calls.map((call) => call.estimatedTokens));
      expect(await estimatesOf(JSON.parse(JSON.stringify(records, scale)))).toEqual(
        await estimatesOf(records),
      );
    }),
    { numRuns: 30 },
  ));

test("OpenAI's text is counted exactly, with a bill or without", async () => {
  const usage = { prompt_tokens: 9000, completion_tokens: 5 };
  const [plain] = await callsOf([gpt('gpt-5.2', 1)]);
  const [billed] = await callsOf([{ ...gpt('gpt-5.2', 1), response: { choices: [], usage } }]);
  expect([plain.basis, billed.basis]).toEqual(['counted', 'billed']);
  expect(billed.estimatedTokens).toBe(plain.inputTokens);
});
