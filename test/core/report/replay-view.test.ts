import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { leverWords } from '../../../src/core/wording/best-changes';
import { contextManagementOf } from '../../../src/core/views/replay';
import { leftOutOfRequest } from '../../../src/core/wording/replay';
import { buildReplayView } from '../../../src/core/report/queries/replay-view';
import { suggestClearing } from '../../../src/core/report/queries/suggest-clearing';
import { paperRun, steps } from '../../support/paper-run';
import { profileFile } from '../../support/profile';

const clear = (triggerTokens, keep, more = {}) => ({
  clear: { triggerTokens, keep, clearAtLeastTokens: 0, excludeTools: [], ...more },
});
const usd = (read, write, output) => (read * 0.3 + write * 3.75 + output * 15) / 1e6;

function expectBill({ after }, read, write, output, costUsd = usd(read, write, output)) {
  expect(after).toMatchObject({
    cacheReadTokens: read,
    cacheWriteTokens: write,
    outputTokens: output,
    basis: 'estimated',
  });
  expect(after.costUsd).toBeCloseTo(costUsd, 9);
}

// Three steps give windows of 3,000, 13,100, 23,200 and 33,300 tokens.
const threeSteps = paperRun(steps(3));

describe('with no policy', () => {
  test('the run is as it was', async () => {
    expectBill(await buildReplayView(threeSteps, {}), 3000 + 13_100 + 23_200, 33_300, 400);
  });

  test('the example, with its breaks, its compaction and its sub-agent, costs what was billed', async () => {
    const { before, after } = await buildReplayView(
      await profileFile('media/examples/invoice-rounding.jsonl'),
      {},
    );
    expect(after.costUsd).toBeCloseTo(before.costUsd, 9);
    expect(after.peakTokens).toBe(before.peakTokens);
  });

  test('a break that no rule explains stays, at the size of the replayed window', async () => {
    const run = paperRun([{}, {}, { read: 2000 }]);
    expectBill(await buildReplayView(run, {}), 3000 + 2000 + 23_200, 3000 + 10_100 + 21_200 + 10_100, 400);
    // Windows of 3,000, 4,100, 5,200 and 6,300.
    expectBill(
      await buildReplayView(run, { caps: [{ tool: 'Bash', tokens: 1000 }] }),
      3000 + 2000 + 5200,
      3000 + 1100 + 3200 + 1100,
      400,
    );
  });
});

describe('clearing', () => {
  test('loses money when the run ends before the rewrite has paid off', async () => {
    const view = await buildReplayView(threeSteps, clear(30_000, 2));
    // The last call leaves 20 tokens of the first result, and reads only the first call's entry.
    expect(view.replayed.inputTokens).toEqual([3000, 13_100, 23_200, 23_320]);
    expectBill(view, 3000 + 13_100 + 3000, 23_200 + 20_320, 400);
    expect(view.edits).toEqual([3]);
    expect(view.verdict).toMatch(/^It loses ≈\$0.03 \(23%\): rewriting the cache costs ≈\$0.04/);
  });

  test('saves when many calls follow', async () => {
    const view = await buildReplayView(
      paperRun([...steps(3), ...steps(20, { tokens: 100 })]),
      clear(30_000, 1),
    );
    expect(view.replayed.inputTokens[3]).toBe(33_300 - 2 * 9980);
    // Call 4 reads 20,200 fewer and writes 240 more. Twenty later calls each read 19,960 fewer.
    expect(view.savedUsd).toBeCloseTo(usd(20_200 + 20 * 19_960, -240, 0), 9);
  });

  test('waits for clear_at_least, and spares excluded tools', async () => {
    expect((await buildReplayView(threeSteps, clear(30_000, 2, { clearAtLeastTokens: 9981 }))).edits).toEqual(
      [],
    );
    expect((await buildReplayView(threeSteps, clear(30_000, 2, { clearAtLeastTokens: 9980 }))).edits).toEqual(
      [3],
    );
    const view = await buildReplayView(
      paperRun([{ tool: 'Read' }, {}, {}]),
      clear(30_000, 0, { excludeTools: ['Bash'] }),
    );
    expect(view.replayed.inputTokens.at(-1)).toBe(33_300 - 9980);
  });

  test('the suggestion saves what it says, and there is none for a short run', async () => {
    const run = paperRun(steps(60, { tokens: 3000 }));
    const suggestion = await suggestClearing(run, {});
    expect(suggestion.savedUsd).toBeGreaterThan(0);
    expect((await buildReplayView(run, { clear: suggestion.clear })).savedUsd).toBeCloseTo(
      suggestion.savedUsd,
      9,
    );
    expect((await suggestClearing(threeSteps, {})).clear).toBeNull();
  });

  test('the suggestion is never dearer than the settings that were given', async () => {
    const run = paperRun(steps(60, { tokens: 3000 }));
    const owns = [];
    for (const triggerTokens of [24_000, 45_000, 55_000, 65_000, 150_000]) {
      const given = clear(triggerTokens, 3, { clearAtLeastTokens: triggerTokens - 12_000 });
      const { savedUsd, isOwn } = await suggestClearing(run, given);
      expect(savedUsd + 1e-9).toBeGreaterThan((await buildReplayView(run, given)).savedUsd);
      owns.push(isOwn);
    }
    expect(new Set(owns)).toEqual(new Set([true, false]));
  });

  test('a compaction that is too early for the API is left out of the request, with a word on why', async () => {
    const viewAt = async (triggerTokens) => {
      const policy = { compact: { triggerTokens, summaryTokens: 1 } };
      const view = await buildReplayView(threeSteps, policy);
      return [view.request, leftOutOfRequest(policy, view)];
    };
    expect(await viewAt(49_999)).toEqual([null, expect.stringContaining('cannot hold this compaction')]);
    expect(await viewAt(50_000)).toEqual([{ context_management: expect.anything() }, '']);
  });

  test('is copied as Anthropic spells it', () => {
    const policy = {
      ...clear(60_000, 4, { clearAtLeastTokens: 9000, excludeTools: ['memory'] }),
      compact: { triggerTokens: 90_000, summaryTokens: 1 },
    };
    expect(contextManagementOf(policy).edits).toEqual([
      {
        type: 'clear_tool_uses_20250919',
        trigger: { type: 'input_tokens', value: 60_000 },
        keep: { type: 'tool_uses', value: 4 },
        clear_at_least: { type: 'input_tokens', value: 9000 },
        exclude_tools: ['memory'],
      },
      { type: 'compact_20260112', trigger: { type: 'input_tokens', value: 90_000 } },
    ]);
  });
});

describe('compaction', () => {
  const compact = (triggerTokens) => ({ compact: { triggerTokens, summaryTokens: 2000 } });

  test('pays for a summary and for reading again half of what it dropped, and keeps the front cached', async () => {
    const view = await buildReplayView(paperRun(steps(2)), compact(22_000));
    // The front and the summary take 4,000. Half of the other 18,000 comes back in three calls.
    expect(view.replayed.inputTokens).toEqual([3000, 13_100, 13_000]);
    expectBill(view, 3000 + 13_100 + 2000 + 4000 + 7000 + 10_000, 23_200 + 2000 + 9000, 300 + 2000 + 300);
    expect(view.after.calls).toBe(7);
  });

  test('of a large window brings back what was measured, and its saving is a range around that', async () => {
    const view = await buildReplayView(paperRun(steps(30)), compact(200_000));
    expect(view.replayed.inputTokens[view.edits[0]]).toBeCloseTo(4000 + 22_000, -1);
    // Each token more is written once, and read by the 10 calls that follow and once on average while it comes back.
    const perTokenUsd = usd(11, 1, 0);
    expect(view.savedRangeUsd[0]).toBeCloseTo(view.savedUsd - 37_000 * perTokenUsd, 3);
    expect(view.savedRangeUsd[1]).toBeCloseTo(view.savedUsd + 14_000 * perTokenUsd, 3);
    expect(view.verdict).toContain('It is a trade-off');
  });
});

test('another model is a trade-off, down to half as much work again, and a lifetime is none', async () => {
  const { savedUsd, savedRangeUsd, after, advice } = await buildReplayView(threeSteps, {
    model: 'claude-haiku-4-5',
  });
  expect(leverWords(advice)).toContain('a trade-off: another model may do worse');
  expect(savedRangeUsd).toEqual([expect.closeTo(savedUsd - after.costUsd / 2, 9), savedUsd]);
  expect(await buildReplayView(threeSteps, { cacheTtl: '1h' })).toMatchObject({
    savedRangeUsd: null,
    advice: { isTradeOff: false },
  });
});

test('a filter shrinks logs, and leaves other output', async () => {
  const log = Array(100).fill('test_the_shelf_holds PASSED').join('\n');
  const view = await buildReplayView(paperRun([{ text: log }, { text: 'words '.repeat(500) }]), {
    filterTools: ['Bash'],
  });
  // Five closing lines of a hundred: 139 of 2,799 characters.
  expect(view.replayed.inputTokens).toEqual([3000, 3100 + 497, 13_200 + 497]);
});

describe('tools', () => {
  const run = paperRun([{}, { tool: 'mcp__maps__route' }], {
    tools: { Bash: 500, mcp__maps__route: 1000, mcp__mail__send: 4000 },
  });

  test('unused ones are dropped from every call', async () => {
    expectBill(await buildReplayView(run, { dropTools: ['unused'] }), 4500 + 14_600, 24_700, 300);
  });

  test('a deferred one costs a round, and then joins the history', async () => {
    const view = await buildReplayView(run, { deferTools: ['mcp__*'] });
    expect(view.replayed.inputTokens).toEqual([3500, 13_600 + 1050, 23_700 + 1050]);
    expectBill(view, 3500 + 13_600 + 14_650, 24_750, 350);
  });
});

test('a sub-agent starts cold, and only its report stays', async () => {
  const view = await buildReplayView(paperRun(steps(4)), { subAgent: { firstCall: 1, lastCall: 2 } });
  // The sub-agent sends 2,300, 12,400 and 22,500. The parent goes on from 13,100 with a brief of 300 and a report of 1,500.
  expect(view.replayed.inputTokens).toEqual([3000, 13_100, 13_100, 14_900, 25_000]);
  expectBill(view, 3000 + 13_100 + 14_900 + (2300 + 12_400), 25_000 + 22_500, 500 + 300 + 1500);
});

describe('the cache', () => {
  test('the longer lifetime bridges a pause, and costs more to write', async () => {
    const view = await buildReplayView(paperRun([{}, {}, { afterMinutes: 20, read: 0 }]), { cacheTtl: '1h' });
    expectBill(view, 39_300, 33_300, 400, (39_300 * 0.3 + 33_300 * 6 + 400 * 15) / 1e6);
    expect((await buildReplayView(threeSteps, { cacheTtl: '1h' })).verdict).toMatch(/^It loses [^:]*$/);
  });

  test('a lifetime turns caching on', async () => {
    expectBill(
      await buildReplayView(paperRun(steps(3), { isCached: false }), { cacheTtl: '5m' }),
      39_300,
      33_300,
      400,
    );
  });

  test('a stable prefix mends a changed system prompt, but no expiry', async () => {
    const changed = paperRun([{}, {}, { changesSystem: true, read: 0 }]);
    expectBill(await buildReplayView(changed, { stablePrefix: true }), 39_300, 33_300, 400);
    const expired = paperRun([{}, {}, { afterMinutes: 20, read: 0 }]);
    expect((await buildReplayView(expired, { stablePrefix: true })).savedUsd).toBeCloseTo(0, 9);
  });

  test('a provider that promises no hits keeps those of the real run', async () => {
    const { after } = await buildReplayView(threeSteps, { model: 'gemini-4-neon' });
    expect(after).toMatchObject({ cacheReadTokens: 13_100 + 23_200 + 3000, cacheWriteTokens: 0 });
  });

  test('another model has its own prices and its own minimum', async () => {
    // Haiku 4.5 caches nothing under 4,096 tokens, so the first call is plain input.
    const costUsd = (3000 * 1 + 36_300 * 0.1 + 33_300 * 1.25 + 400 * 5) / 1e6;
    expectBill(
      await buildReplayView(threeSteps, { model: 'claude-haiku-4-5' }),
      36_300,
      33_300,
      400,
      costUsd,
    );
  });
});

test.for([
  [clear(0, 3), 'trigger for clearing must be a whole number'],
  [clear(100, -1), 'results to keep must be'],
  [{ compact: { triggerTokens: 5000, summaryTokens: 3500 } }, 'alone take ≈6k'],
  [{ caps: [{ tool: 'Bosh', tokens: 10 }] }, 'no tool "Bosh" with a result. It has: Bash'],
  [{ dropTools: ['Bash'] }, 'The run calls Bash, so it cannot be dropped'],
  [{ subAgent: { firstCall: 5, lastCall: 2 } }, 'within calls 1 to 25'],
  [{ subAgent: { firstCall: 5, lastCall: 25 } }, 'within calls 1 to 25'],
  [{ cacheTtl: '12h' }, 'It has 5m and 1h'],
  [{ model: 'depot-1' }, 'no price for the model "depot-1"'],
  [{ model: 'claude-haiku-4-5' }, 'window holds 200k'],
])('an impossible policy is refused: %j', async ([policy, reason]) => {
  await expect(buildReplayView(paperRun(steps(25), { tools: { Bash: 500 } }), policy)).rejects.toThrow(
    reason,
  );
});

test('under any mix of policies the parts of a bill fit in its input, and a window only shrinks', async () => {
  const step = fc.record(
    { tokens: fc.integer({ min: 1, max: 20_000 }), read: fc.constantFrom(0, 2000), afterMinutes: fc.nat(9) },
    { requiredKeys: ['tokens'] },
  );
  const policy = fc.record(
    {
      clear: fc
        .tuple(fc.integer({ min: 1, max: 80_000 }), fc.nat(4))
        .map(([trigger, keep]) => clear(trigger, keep).clear),
      compact: fc.record({
        triggerTokens: fc.integer({ min: 9000, max: 80_000 }),
        summaryTokens: fc.constant(500),
      }),
      caps: fc.constant([{ tool: '*', tokens: 3000 }]),
      cacheTtl: fc.constantFrom('5m', '1h'),
      stablePrefix: fc.boolean(),
    },
    { requiredKeys: [] },
  );
  const holds = async (runSteps, chosen) => {
    const run = paperRun(runSteps);
    expect((await buildReplayView(run, {})).savedUsd).toBeCloseTo(0, 9);
    const { after, real, replayed } = await buildReplayView(run, chosen);
    expect(after.cacheReadTokens + after.cacheWriteTokens).toBe(after.inputTokens);
    expect(Math.min(after.cacheReadTokens, after.cacheWriteTokens)).toBeGreaterThanOrEqual(0);
    expect(replayed.inputTokens.filter((tokens, call) => tokens > real.inputTokens[call])).toEqual([]);
  };
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 30, size: 'max' }), policy, holds),
  );
});

test('a bill that shrinks with no record of why is replayed as it was', async () => {
  const step = fc.record(
    {
      tokens: fc.nat(5000),
      shrinksTo: fc.integer({ min: 1100, max: 9000 }),
      read: fc.constantFrom(0, 1050),
      afterMinutes: fc.nat(9),
    },
    { requiredKeys: ['tokens'] },
  );
  const holds = async (runSteps) => {
    expect((await buildReplayView(paperRun(runSteps), {})).savedUsd).toBeCloseTo(0, 9);
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 12, size: 'max' }), holds), {
    // The window falls below the front, and the next call reads more than the rules predict.
    examples: [[[{ tokens: 0, shrinksTo: 1500 }, { tokens: 5000 }, { tokens: 0, read: 1800 }]]],
  });
});
