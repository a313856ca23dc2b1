import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareTexts } from '../../../src/core/analysis/cache/text-change';
import { describeExpiry } from '../../../src/core/wording/cache-expiry';
import { excerptDiff } from '../../../src/core/report/queries/excerpt-diff';
import { answer } from '../../../src/core/report/queries';
import { ClaudeSession } from '../../support/claude-session';
import { ctxprof } from '../../support/cli';
import { traceFile } from '../../support/files';
import { at, cacheOf, claude, messagesOf, RULES_TEXT, tool } from '../../support/requests';

const SECOND_CALL = { at: { thread: 0, call: 1 } };
const changedText = (pieces) => pieces.flatMap(({ text, isChanged }) => (isChanged ? text : [])).join('|');
const stamped = (time) => ({ system: `You sort parcels.\nNow: ${time}\n${RULES_TEXT}` });
const STAMPED = [claude(0, stamped('09:00:07')), claude(1, stamped('09:00:41'))];

async function diffOf(before, after) {
  return answer((await cacheOf([claude(1, before), claude(2, after)])).profile, 'cacheDiff', SECOND_CALL);
}

test.each([
  ['timestamp', 'Now: 2026-10-05T09:00:07.120Z.', 'Now: 2026-10-05T09:00:41.007Z.'],
  ['timestamp', 'Today is Monday, October 5, 2026.', 'Today is Tuesday, October 6, 2026.'],
  ['timestamp', 'at 1791190807', 'at 1791190841'],
  ['id', 'Run 0b1c2d3e-1111-4222-8333-444455556666', 'Run 9f1c2d3e-1111-4222-8333-444455556666'],
  ['id', 'session sess_8Kq2LmZp41', 'session sess_0Tt7WwXa93'],
  ['key-order', '{"a": 1, "b": {"c": 2, "d": 3}}', '{"b": {"d": 3, "c": 2}, "a": 1}'],
  ['key-order', 'Config: {"a":1,"b":2}\nGo.', 'Config: {"b":2,"a":1}\nGo.'],
  ['line-order', '- van\n- shelf', '- shelf\n- van'],
  ['spacing', 'one\r\ntwo', 'one\ntwo '],
  ['text', '[1, 2]', '[2, 1]'],
  ['text', 'On 2026-10-05, keep 3.', 'On 2026-10-05, keep 4.'],
  ['text', 'It is defaced.', 'It is effaced.'],
])('%s: %j against %j', (kind, before, after) => {
  expect(compareTexts(before, after).kind).toBe(kind);
});

test('the offset is that of the first differing character, and short sides are shown whole', () => {
  const words = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', 'é', '😀', '😁'), maxLength: 30 });
  fc.assert(
    fc.property(words, words, words, words, (head, was, is, tail) => {
      const [before, after] = [head + was + tail, head + is + tail];
      fc.pre(before !== after);
      const { charOffset } = compareTexts(before, after);
      expect(before.slice(0, charOffset)).toBe(after.slice(0, charOffset));
      expect(before.codePointAt(charOffset)).not.toBe(after.codePointAt(charOffset));
      const sides = excerptDiff(before, after);
      expect(sides.map((pieces) => pieces.map(({ text }) => text).join(''))).toEqual([before, after]);
    }),
  );
});

test('a long text is cut around the difference, and the cut shows no change of its own', () => {
  const sides = excerptDiff(
    `${RULES_TEXT} old ${RULES_TEXT} end`,
    `${RULES_TEXT} much newer ${RULES_TEXT} stop`,
  );
  expect(sides.map((pieces) => changedText(pieces).trim())).toEqual(['old', 'much|newer']);
  expect(JSON.stringify(sides).length).toBeLessThan(4000);
});

test('a timestamp is placed at its character, on both sides', async () => {
  const diff = await diffOf(stamped('09:00:07'), stamped('09:00:41'));
  expect(diff).toMatchObject({ kind: 'timestamp', position: { charOffset: 29, line: 2, column: 12 } });
  expect([diff.before, diff.after].map(({ pieces, line }) => [changedText(pieces), line])).toEqual([
    ['07', 1],
    ['41', 2],
  ]);
});

test("reordered keys are named in a schema and in a tool call's input", async () => {
  const { properties } = tool('parcel').input_schema;
  const swapped = tool('parcel', { input_schema: { properties, type: 'object' } });
  expect((await diffOf({}, { tools: [swapped, tool('shelf')] })).kind).toBe('key-order');
  const calling = (turns, input, id = 'toolu_1') => ({
    messages: messagesOf(turns).with(1, {
      role: 'assistant',
      content: [{ type: 'tool_use', id, name: 'parcel', input }],
    }),
  });
  expect((await diffOf(calling(1, { a: 1, b: 2 }), calling(2, { b: 2, a: 1 }))).kind).toBe('key-order');
  expect((await diffOf(calling(1, {}, 'toolu_01Xk29dLq'), calling(2, {}, 'toolu_01Pz77aBc'))).kind).toBe(
    'id',
  );
});

test('reordered tools are shown as two lists, and a removed one on its own side', async () => {
  const texts = ({ before, after }) =>
    [before, after].map(({ pieces }) => pieces && pieces.map(({ text }) => text).join(''));
  expect(texts(await diffOf({}, { tools: [tool('shelf'), tool('parcel')] }))).toEqual([
    'parcel\nshelf',
    'shelf\nparcel',
  ]);
  expect(texts(await diffOf({}, { tools: [tool('parcel')] }))).toEqual([
    expect.stringContaining('Finds a shelf'),
    null,
  ]);
});

test('without texts the diff keeps its kind and shows none', async () => {
  const { profile } = await cacheOf(STAMPED);
  const diff = await answer({ ...profile, textsOf: async () => new Map() }, 'cacheDiff', SECOND_CALL);
  expect(diff).toMatchObject({ kind: 'block-edited', hasTexts: false, position: null });
});

test('where nothing was read, no block is named', async () => {
  const { cacheBreak } = await answer((await cacheOf(STAMPED)).profile, 'call', SECOND_CALL);
  expect([cacheBreak.tokenOffset, cacheBreak.block]).toEqual([0, null]);
});

test('the run is priced with no cache and with a perfect one', async () => {
  const bill = (read, write) => ({ read, write, usage: { output_tokens: 0 } });
  const session = new ClaudeSession().user('Count.').reply('One.', bill(0, 100_000));
  session
    .user('On.')
    .reply('Two.', bill(100_000, 10_000))
    .wait(600)
    .user('On.')
    .reply('Three.', bill(0, 120_000));
  const overview = await answer((await cacheOf(session.records)).profile, 'cacheOverview', { thread: 0 });
  expect(overview.noCacheCostUsd).toBeCloseTo(0.33 * 3);
  expect(overview.costUsd).toBeCloseTo(0.23 * 3.75 + 0.1 * 0.3);
  expect(overview.perfectCostUsd).toBeCloseTo(0.12 * 3.75 + 0.21 * 0.3);
  expect(overview.hitRates).toEqual([0, 100 / 110, 0]);
  expect(overview.losses).toMatchObject([{ cause: 'expired', breaks: 1, lostTokens: 110_000 }]);
});

test('the last call tells when its cache expires, and what the next costs before and after', async () => {
  const session = new ClaudeSession()
    .user('Count.')
    .reply('One.', { write: 100_000, usage: { output_tokens: 0 } });
  const { cache } = await answer((await cacheOf(session.records)).profile, 'call', {
    at: { thread: 0, call: 0 },
  });
  const wordsAt = (seconds) => describeExpiry(cache.expiry, Date.parse(at(seconds)));
  expect(wordsAt(121)).toEqual({
    when: 'The cache expires in 3 min.',
    cost: 'Sending this window again costs ≈$0.03 until then, and up to ≈$0.38 after.',
  });
  expect(wordsAt(421).when).toBe('The cache expired 2 min ago.');
  // It expires at 301 s. That is told for an hour after, and up to 13 hours ahead.
  const isTold = (seconds) => wordsAt(301 + seconds) !== null;
  expect([3600, 3601, -46_800, -46_801].map(isTold)).toEqual([true, false, true, false]);
});

test('the terminal shows the diff and the loss by cause', () => {
  const { stdout } = ctxprof(['analyze', traceFile(STAMPED)]);
  expect(stdout).toMatch(
    /A timestamp, at line 2, column 12 of the block:\n +- .*09:00:07.*\n +\+ .*09:00:41/,
  );
  expect(stdout).toMatch(/System prompt changed +1 break/);
});
