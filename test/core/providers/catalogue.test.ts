import { expect, test } from 'vitest';
import { Catalogue } from '../../../src/core/providers/catalogue';
import { costUsd } from '../../../src/core/providers/costs';
import { ClaudeSession } from '../../support/claude-session';
import { reportOf } from '../../support/profile';

const WHEN_MS = Date.UTC(2026, 9, 5);
const ratesOf = (model, overrides = {}, inputTokens = 1000) =>
  new Catalogue(overrides).rates(model, WHEN_MS, inputTokens);

test('a call is priced by its plain input, reads, both kinds of write, and output', () => {
  const usage = {
    inputTokens: 100_000,
    cacheReadTokens: 60_000,
    cacheWriteTokens: 30_000,
    longCacheWriteTokens: 10_000,
    outputTokens: 2000,
  };
  expect(costUsd(usage, ratesOf('claude-sonnet-4-6'))).toBeCloseTo(0.03 + 0.018 + 0.075 + 0.06 + 0.03, 9);
});

test.each([
  'anthropic/claude-sonnet-4.6',
  'global.anthropic.claude-sonnet-4-6-v1:0',
  'Claude-Sonnet-4-6[1m]',
])('%s has the price of the plain name', (model) =>
  expect(ratesOf(model)).toEqual(ratesOf('claude-sonnet-4-6')),
);

test('a long-context price applies to the whole request', () => {
  expect(ratesOf('gemini-2.5-pro', {}, 300_000).input).toBeCloseTo(2 * ratesOf('gemini-2.5-pro').input, 12);
});

test("a user's own input price moves the cache prices with it", () => {
  const rates = ratesOf('claude-sonnet-4-6', { 'claude-sonnet-4-6': { input: 1 } });
  expect([rates.input, rates.cacheRead, rates.cacheWrite].map((rate) => +(rate * 1e6).toFixed(6))).toEqual([
    1, 0.1, 1.25,
  ]);
});

test('one unknown model leaves the total unpriced, until the user prices it', async () => {
  const session = new ClaudeSession().user('One.').reply().user('Two.');
  const { records } = session.reply('Hi.', { message: { model: 'house-model' } });
  const report = await reportOf(records);
  expect(report.totals.costUsd).toBeNull();
  expect(report.threads[0].calls[1]).toMatchObject({ costUsd: null, windowTokens: null });
  const models = { 'house-model': { input: 1, output: 2, windowTokens: 64_000 } };
  const priced = await reportOf(records, { settings: { models } });
  expect(priced.totals.costUsd).toBeGreaterThan(0);
  expect(priced.threads[0].calls[1].windowTokens).toBe(64_000);
});

test('a price that follows the time of day is that of the call', () => {
  const catalogue = new Catalogue();
  const inputAt = (hour) => catalogue.rates('deepseek-chat', Date.UTC(2026, 0, 5, hour), 1000).input * 1e6;
  expect([inputAt(12), inputAt(20)]).toEqual([expect.closeTo(0.27), expect.closeTo(0.135)]);
});

test.each(['gemini-3.1-pro-preview', 'gemini-3.8-flash', 'gemini-2.5-pro'])(
  '%s has its whole window',
  (model) => expect(new Catalogue().windowTokens(model, undefined, 0)).toBe(1_048_576),
);

test.each([
  ['claude-opus-4-6', 6],
  ['claude-opus-5-5', 2],
])('fast mode on %s costs %d times as much', async (model, times) => {
  const costAt = async (speed) =>
    (await reportOf(new ClaudeSession({ model }).user('One.').reply('Hi.', { usage: { speed } }).records))
      .totals.costUsd;
  expect(await costAt('fast')).toBeCloseTo(times * (await costAt('standard')), 9);
});

test.each([
  ['gpt-5-mini', 'priority', 1.8],
  ['gpt-5-mini', 'flex', 0.5],
  ['gpt-6.2-sol', 'flex', 0.5],
])('%s in the tier %s costs %d times as much', async (model, tier, times) => {
  const costIn = async (service_tier) => {
    const response = {
      object: 'response',
      model,
      service_tier,
      output: [],
      usage: { input_tokens: 900, output_tokens: 40 },
    };
    return (await reportOf([{ request: { model, input: 'When is the last boat?' }, response }])).totals
      .costUsd;
  };
  expect((await costIn(tier)) / (await costIn('default'))).toBeCloseTo(times, 9);
});
