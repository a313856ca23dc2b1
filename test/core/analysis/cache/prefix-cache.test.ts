import fc from 'fast-check';
import { expect, test } from 'vitest';
import { extendPrefix } from '../../../../src/core/analysis/cache/prefix';
import { PrefixCache } from '../../../../src/core/analysis/cache/prefix-cache';
import { cacheRulesOf } from '../../../../src/core/providers/cache-rules';

const MINUTE_MS = 60_000;

/** The prefixes of a window of blocks of 1,000 tokens each. */
function windowOf(contents) {
  let last = null;
  return contents.map((content) => (last = extendPrefix(last, content, 1000)));
}

const blocks = (count) => Array.from({ length: count }, (_, index) => index);

function sender(model) {
  const cache = new PrefixCache();
  /** `marks` maps a count of blocks to the lifetime of the marker after them. */
  return (minutes, contents, marks: object = { [contents.length]: null }, thread = 0) => {
    const window = windowOf(contents);
    const breakpoints = Object.entries(marks).map(([count, ttl]) => ({
      prefix: window[Number(count) - 1],
      ttl,
    }));
    const timeMs = minutes === null ? null : minutes * MINUTE_MS;
    const use = cache.send({ model, timeMs, breakpoints, thread });
    return use && [use.cacheReadTokens, use.cacheWriteTokens, use.longCacheWriteTokens];
  };
}

test.each([
  ['claude-opus-5-6', 512],
  ['claude-fable-5-2', 512],
  ['claude-opus-4-8', 1024],
  ['claude-opus-4-7', 2048],
  ['us.anthropic.claude-opus-4-5-20251101-v1:0', 4096],
  ['claude-sonnet-5', 1024],
  ['claude-sonnet-5-5', 512],
  ['claude-haiku-4-5-20251001', 4096],
  ['claude-3-5-haiku-20241022', 2048],
  ['gpt-6.2-sol', 1024],
  ['gemini-2.5-flash', 2048],
  ['gemini-4-argon', 4096],
  ['depot-model-1', undefined],
])('the least that %s caches is %s', (model, tokens) => {
  expect(cacheRulesOf(model)?.leastTokens).toBe(tokens);
});

test('only a prefix that was marked can be read', () => {
  const send = sender('claude-sonnet-4-6');
  expect(send(0, [1, 2, 3, 4])).toEqual([0, 4000, 0]);
  expect(send(1, [1, 2, 3, 9], { 2: null, 4: null })).toEqual([0, 4000, 0]);
  expect(send(2, [1, 2, 8, 9])).toEqual([2000, 2000, 0]);
});

test('a prefix under the minimum is neither written nor read', () => {
  const send = sender('claude-haiku-4-5');
  expect([send(0, blocks(4)), send(1, blocks(5)), send(2, blocks(5))]).toEqual([
    [0, 0, 0],
    [0, 5000, 0],
    [5000, 0, 0],
  ]);
});

test.each([
  [34, 15_000],
  [35, 0],
])('from a marker at block %i, an entry at block 15 gives %i tokens', (count, readTokens) => {
  const send = sender('claude-sonnet-4-6');
  send(0, blocks(15));
  expect(send(1, blocks(count))[0]).toBe(readTokens);
});

test('a read renews an entry, and a longer pause loses it', () => {
  const send = sender('claude-sonnet-4-6');
  expect([0, 4, 9, 14.1].map((minutes) => send(minutes, blocks(3))[0])).toEqual([0, 3000, 3000, 0]);
});

test('mixed lifetimes split the write, and the short part expires alone', () => {
  const send = sender('claude-sonnet-4-6');
  const marks = { 2: '1h', 5: '5m' };
  expect([0, 30, 100].map((minutes) => send(minutes, blocks(5), marks))).toEqual([
    [0, 5000, 2000],
    [2000, 3000, 0],
    [0, 5000, 2000],
  ]);
});

test('without times nothing expires', () => {
  const send = sender('claude-sonnet-4-6');
  expect([0, null, 600].map((minutes) => send(minutes, blocks(3))[0])).toEqual([0, 3000, 3000]);
});

test('threads that start together all miss, and a later one reads', () => {
  const send = sender('claude-sonnet-4-6');
  const reads = [0, 0.005, 1].map((minutes, thread) => send(minutes, blocks(3), { 3: null }, thread)[0]);
  expect(reads).toEqual([0, 0, 3000]);
});

test('from GPT-5.6 on, writes are reported and the long lifetime is 12 hours', () => {
  const send = sender('gpt-5.6-sol');
  expect([0, 700, 1500].map((minutes) => send(minutes, blocks(3), { 3: '12h' }))).toEqual([
    [0, 3000, 3000],
    [3000, 0, 0],
    [0, 3000, 3000],
  ]);
});

test('earlier GPT models read any shared prefix, rounded down to 128 tokens', () => {
  const send = sender('gpt-5');
  expect(send(0, [1, 2, 3, 4])).toEqual([0, 0, 0]);
  expect(send(20, [1, 2, 3, 9])).toEqual([2944, 0, 0]);
  expect(send(40, [1, 2, 8])).toEqual([1920, 0, 0]);
  expect(send(41, [1, 7])).toEqual([0, 0, 0]);
  expect(send(80, [1, 2, 8])).toEqual([0, 0, 0]);
});

test.each(['gemini-4-argon', 'depot-model-1'])('nothing is predicted for %s', (model) => {
  expect(sender(model)(0, blocks(9))).toBeNull();
});

test('no request reads more than it shares with an earlier one, or stores more than it sent', () => {
  const request = fc.record({
    contents: fc.array(fc.integer({ min: 0, max: 1 }), { minLength: 1, maxLength: 8 }),
    pause: fc.integer({ min: 0, max: 8 }),
    ttl: fc.constantFrom(null, '1h'),
  });
  const models = fc.constantFrom('claude-sonnet-4-6', 'gpt-5', 'gpt-6-sol');
  const shared = (a, b) => [...a, -1].findIndex((content, index) => content !== b[index]);
  fc.assert(
    fc.property(models, fc.array(request, { maxLength: 12 }), (model, requests) => {
      const send = sender(model);
      let minutes = 0;
      requests.forEach(({ contents, pause, ttl }, index) => {
        const [read, written, long] = send((minutes += pause), contents, { [contents.length]: ttl });
        const most = Math.max(
          0,
          ...requests.slice(0, index).map((earlier) => shared(contents, earlier.contents)),
        );
        expect(read).toBeLessThanOrEqual(most * 1000);
        expect(read + written).toBeLessThanOrEqual(contents.length * 1000);
        expect(long).toBeLessThanOrEqual(written);
      });
    }),
  );
});

test('prefixes of small neighbouring ids have distinct keys', () => {
  const keys = blocks(200).flatMap((a) => blocks(200).map((b) => windowOf([a, b])[1].key));
  expect(new Set(keys).size).toBe(40_000);
});
