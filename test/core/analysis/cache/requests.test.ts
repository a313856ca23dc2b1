import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { filler } from '../../../support/claude-session';
import {
  at,
  cacheOf,
  claude,
  gpt,
  marked,
  MARKER,
  messagesOf,
  RULES_TEXT,
  tool,
} from '../../../support/requests';

const breakAfter = async (changes, base = {}) =>
  (await cacheOf([claude(2, base), claude(3, { ...base, ...changes })])).last.cacheBreak;

const edited = (index, content) => messagesOf(3).with(index, { role: 'user', content });

describe('requests without usage', () => {
  test('a conversation that appends reads all that the call before sent', async () => {
    const { calls, findings } = await cacheOf([claude(0), claude(1), claude(2)]);
    expect(calls.map((call) => call.cacheReadTokens)).toEqual([
      0,
      calls[0].inputTokens,
      calls[1].inputTokens,
    ]);
    expect(calls.map((call) => call.cacheBasis)).toEqual(['estimated', 'estimated', 'estimated']);
    expect(findings).toEqual([]);
  });

  test.each([
    ['tools-changed', 'tools-reordered', { tools: [tool('shelf'), tool('parcel')] }],
    ['tools-changed', 'tool-added', { tools: [tool('parcel'), tool('shelf'), tool('van')] }],
    ['tools-changed', 'tool-removed', { tools: [tool('shelf')] }],
    [
      'tools-changed',
      'tool-edited',
      { tools: [tool('parcel'), tool('shelf', { description: 'Finds it.' })] },
    ],
    ['system-changed', 'block-edited', { system: `Be brief.\n${RULES_TEXT}` }],
    [
      'system-changed',
      'block-inserted',
      { system: [RULES_TEXT, 'Be brief.'].map((text) => ({ type: 'text', text })) },
    ],
    ['settings-changed', 'setting', { tool_choice: { type: 'any' } }],
    ['settings-changed', 'setting', { thinking: { type: 'adaptive' } }],
    ['model-changed', 'model', { model: 'claude-opus-4-8' }],
    ['history-edited', 'block-edited', { messages: edited(2, filler(79, 'parcel of round 0')) }],
    ['history-edited', 'block-cleared', { messages: edited(2, '[cleared]') }],
    ['history-edited', 'window-slid', { messages: messagesOf(3).slice(2) }],
    ['history-edited', 'window-slid', { messages: messagesOf(3).toSpliced(1, 2) }],
  ])('%s: %s', async (cause, change, changes) => {
    expect(await breakAfter(changes)).toMatchObject({
      cause,
      change,
      certainty: 'proven',
      basis: 'estimated',
    });
  });

  test.each([
    ['a default that is spelled out', { tool_choice: { type: 'auto' }, output_config: { effort: 'high' } }],
    ['a parameter outside the prompt', { max_tokens: 9, temperature: 0 }],
    ['a string written as one block', { system: [{ type: 'text', text: RULES_TEXT }] }],
    ['a new marker', { system: marked(RULES_TEXT) }],
    ['a deferred tool', { tools: [tool('parcel'), tool('shelf'), tool('van', { defer_loading: true })] }],
  ])('%s breaks nothing', async (_, changes) => {
    expect(await breakAfter(changes)).toBeNull();
  });

  test('each change loses its own level and those after it', async () => {
    const tools = [tool('parcel', { description: filler(100), cache_control: MARKER })];
    const base = { tools, system: marked(RULES_TEXT) };
    const { layers } = (await cacheOf([claude(2, base)])).last;
    const offsetAfter = async (changes) => (await breakAfter(changes, base)).tokenOffset;
    expect(await offsetAfter({ tools: [tool('van'), ...tools] })).toBe(0);
    expect(await offsetAfter({ speed: 'fast' })).toBe(layers.tools);
    expect(
      await offsetAfter({ tools: [{ type: 'web_search_20250305', name: 'web_search' }, ...tools] }),
    ).toBe(layers.tools);
    expect(await offsetAfter({ output_config: { effort: 'low' } })).toBeCloseTo(
      layers.tools + layers.system,
      -2,
    );
  });

  test('a request that drops its markers says so', async () => {
    expect(await breakAfter({ cache_control: undefined })).toMatchObject({
      cause: 'settings-changed',
      evidence: expect.stringContaining('no cache marker'),
    });
  });

  test('twenty new blocks pass the look-back, and twenty parallel tool calls do not', async () => {
    const ids = Array.from({ length: 20 }, (_, n) => `toolu_${n}`);
    const after = (assistant, user) => ({
      messages: [
        ...messagesOf(2),
        { role: 'assistant', content: ids.map(assistant) },
        { role: 'user', content: ids.map(user) },
      ],
    });
    const words = (text) => ({ type: 'text', text });
    expect(await breakAfter(after(words, words))).toMatchObject({
      cause: 'lookback-exceeded',
      certainty: 'proven',
    });
    const use = (id) => ({ type: 'tool_use', id, name: 'parcel', input: {} });
    expect(
      await breakAfter(after(use, (id) => ({ type: 'tool_result', tool_use_id: id, content: 'Found.' }))),
    ).toBeNull();
  });

  test('a pause just past the lifetime is given to the second', async () => {
    const { last } = await cacheOf([claude(0), claude(1, {}, 312)]);
    expect(last.cacheBreak.evidence).toBe(
      "The call came 5 min 12 s after the one before, past the cache's lifetime of 5 min.",
    );
  });

  test('the same pause loses nothing under the 1-hour lifetime, which costs more to write', async () => {
    const long = { cache_control: { ...MARKER, ttl: '1h' } };
    const { calls } = await cacheOf([claude(0, long), claude(1, long, 312)]);
    expect(calls[1].cacheBreak).toBeNull();
    expect(calls[0].costUsd).toBeCloseTo((calls[0].inputTokens * 6) / 1e6, 9);
  });

  test('OpenAI caches unasked, and loses all to a new effort', async () => {
    const { calls } = await cacheOf([
      gpt('gpt-5', 0),
      gpt('gpt-5', 1),
      gpt('gpt-5', 2, { reasoning_effort: 'low' }),
    ]);
    expect(calls[1].cacheReadTokens).toBe(calls[0].inputTokens - (calls[0].inputTokens % 128));
    expect(calls[2].cacheBreak).toMatchObject({ cause: 'settings-changed', tokenOffset: 0 });
  });

  test('whatever is sent, reads and writes fit the window and the costs are in order', async () => {
    const changes = fc.constantFrom(
      {},
      {},
      { system: marked('Be brief.') },
      { tools: [] },
      { cache_control: undefined },
    );
    const steps = fc.array(fc.tuple(changes, fc.constantFrom(5, 400)), { minLength: 1, maxLength: 4 });
    const holds = async (list) => {
      let seconds = 0;
      const { calls, report } = await cacheOf(
        list.map(([change, pause], turn) => claude(turn, change, (seconds += pause))),
      );
      for (const { cacheReadTokens, cacheWriteTokens, inputTokens, cacheBreak } of calls) {
        expect(cacheReadTokens + cacheWriteTokens).toBeLessThanOrEqual(inputTokens);
        expect(cacheBreak?.cause).not.toBe('unknown');
      }
      const { costUsd, perfectCostUsd, losses } = report.cache;
      const lostUsd = losses.reduce((total, loss) => total + loss.extraCostUsd, 0);
      expect(perfectCostUsd).toBeLessThanOrEqual(costUsd - lostUsd + 1e-9);
    };
    await fc.assert(fc.asyncProperty(steps, holds), { numRuns: 25 });
  });
});

describe('requests with usage', () => {
  const billed = (line, read, write) => ({
    ...line,
    response: {
      type: 'message',
      usage: {
        input_tokens: 3,
        cache_read_input_tokens: read,
        cache_creation_input_tokens: write,
        output_tokens: 9,
      },
    },
  });
  const billedGpt = (line, input, read) => ({
    ...line,
    response: {
      usage: { prompt_tokens: input, completion_tokens: 9, prompt_tokens_details: { cached_tokens: read } },
    },
  });

  test('a bill that read everything wins over a changed request', async () => {
    const { last } = await cacheOf([
      billed(claude(0), 0, 6000),
      billed(claude(1, { speed: 'fast' }), 6000, 1800),
    ]);
    expect([last.cacheBasis, last.cacheReadTokens, last.cacheBreak]).toEqual(['billed', 6000, null]);
  });

  test('a miss between equal requests has no cause', async () => {
    const { last } = await cacheOf([billed(claude(0), 0, 6000), billed(claude(1), 0, 7800)]);
    expect(last.cacheBreak).toMatchObject({ cause: 'unknown', change: null, lostTokens: 6000 });
    expect(last.cacheBreak.extraCostUsd).toBeCloseTo((6000 * (3.75 - 0.3)) / 1e6, 4);
  });

  test('markers that a gateway adds are not missed', async () => {
    const off = { cache_control: undefined };
    const { last, findings } = await cacheOf([
      billed(claude(0, off), 0, 6000),
      billed(claude(1, off), 0, 7800),
    ]);
    expect([last.cacheBreak.cause, findings.length]).toEqual(['unknown', 1]);
  });

  test('a change in a part that was read all the same is not blamed', async () => {
    const reordered = { tools: [tool('shelf'), tool('parcel')] };
    const { last } = await cacheOf([billed(claude(1), 0, 7800), billed(claude(2, reordered), 6000, 3600)]);
    expect(last.cacheBreak).toMatchObject({ cause: 'unknown', change: null });
  });

  test('a change is the cause where the call reads an older entry of its new form', async () => {
    const reordered = { tools: [tool('shelf'), tool('parcel')] };
    const lines = [
      billed(claude(0), 0, 6000),
      billed(claude(1, reordered), 0, 7800),
      billed(claude(2), 6000, 3600),
    ];
    expect((await cacheOf(lines)).last.cacheBreak.cause).toBe('tools-changed');
    const switched = billed(claude(2, { model: 'claude-opus-4-6' }), 4000, 5600);
    expect((await cacheOf([lines[0], switched])).last.cacheBreak.cause).toBe('model-changed');
  });

  test('OpenAI never reading is a break only where the request shows why', async () => {
    const lines = (system) => [
      billedGpt(gpt('gpt-5', 0), 5000, 0),
      billedGpt(gpt('gpt-5', 1, { system }), 6500, 0),
    ];
    expect((await cacheOf(lines(RULES_TEXT))).last.cacheBreak).toBeNull();
    expect((await cacheOf(lines(`New.\n${RULES_TEXT}`))).last.cacheBreak).toMatchObject({
      cause: 'system-changed',
      lostTokens: 4992,
    });
  });

  test('a late edit does not explain OpenAI missing from the start', async () => {
    const messages = [{ role: 'system', content: RULES_TEXT }, ...edited(4, filler(80, 'crate'))];
    const lines = [billedGpt(gpt('gpt-5', 2), 8200, 6400), billedGpt(gpt('gpt-5', 3, { messages }), 9800, 0)];
    expect((await cacheOf(lines)).last.cacheBreak.cause).toBe('unknown');
  });
});

describe('what a trace leaves out', () => {
  test('without timestamps nothing expires, and the report says so', async () => {
    const { last, report } = await cacheOf([0, 1].map((turn) => ({ request: claude(turn).request })));
    expect(last.cacheBreak).toBeNull();
    expect(report.cache.limits.join()).toContain('No time is recorded');
  });

  test.each([-9000, 9000])('one timestamp that is off by %i s expires nothing', async (seconds) => {
    const { calls, report } = await cacheOf([claude(0), { ...claude(1), timestamp: at(seconds) }, claude(2)]);
    expect(calls.map((call) => call.cacheBreak)).toEqual([null, null, null]);
    expect(report.cache.limits.join()).toContain('Time runs backwards');
  });

  test.each([
    ['depot-model-1', 'cache rules of the model are unknown'],
    ['gemini-4-argon', 'Gemini promises no cache hits'],
  ])('the cache of %s is unknown, not unused', async (model, reason) => {
    const { last, report } = await cacheOf([gpt(model, 0), gpt(model, 1)]);
    expect([last.cacheBasis, report.totals.cacheHitRate, report.cache.costUsd]).toEqual([null, null, null]);
    expect(report.cache.limits.join()).toContain(reason);
    expect(report.notApplicable.map(({ rule }) => rule)).toContain('cache-break');
  });
});
