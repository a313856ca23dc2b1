import { expect, test } from 'vitest';
import { addQuantities, quantity } from '../../../src/core/model/quantity';
import { answer } from '../../../src/core/report/queries';
import { threadTotalsOf } from '../../../src/core/report/queries/thread-tree';
import { buildReplayView } from '../../../src/core/report/queries/replay-view';
import { summarize } from '../../../src/core/report/summary';
import { gapWords } from '../../../src/core/wording/gaps';
import { formatQuantity } from '../../../src/core/wording/quantities';
import { ClaudeSession, filler } from '../../support/claude-session';
import { ctxprof } from '../../support/cli';
import { jsonLines, traceFile } from '../../support/files';
import { profileOf, reportOf } from '../../support/profile';
import { analyze } from '../../../src/core/analysis/analyze';
import { DEFAULT_SETTINGS } from '../../../src/core/model/settings';

const run = () => new ClaudeSession().user('Count the parcels.').reply().user('Again.');
const withHouseModel = () => run().reply('Done.', { message: { model: 'house-model' } }).records;

test.each([
  [quantity('usd', 1.5, 'billed'), '$1.50'],
  [quantity('usd', 1.5, 'billed', true), '≥$1.50'],
  [quantity('usd', 1.5, 'estimated', true), '≈$1.50+'],
  [quantity('usd', 0.002, 'billed', true), '≥$0.0020'],
  [quantity('usd', 0.00049, 'billed', true), '≥$0.0004'],
  [quantity('usd', 0.000021, 'billed', true), '≥$0.00'],
  [quantity('usd', 1e-120, 'estimated', true), '≈$0.00+'],
  [quantity('usd', null, 'billed'), 'unpriced'],
  [quantity('tokens', null, 'billed'), 'unknown'],
  [quantity('share', 0.00268, 'billed', true), '≥0.26%'],
  [addQuantities(quantity('tokens', 5, 'billed'), quantity('tokens', null, 'billed')), '≥5'],
  [addQuantities(quantity('tokens', 5, 'billed'), quantity('tokens', 2, 'estimated')), '≈7'],
])('%j is written %s', (amount, text) => expect(formatQuantity(amount)).toBe(text));

test('one unpriced call leaves the others priced, and names its model and the remedy', async () => {
  const { totals, threads } = await reportOf(withHouseModel());
  expect(totals.costUsd).toBeNull();
  expect(totals.cost).toMatchObject({ state: 'atLeast', value: threads[0].calls[0].costUsd });
  expect(totals.gaps.map((gap) => gapWords(gap))).toEqual([
    'There is no price for house-model, so the cost leaves out 1 call. Give one under "models" in .ctxprof.json.',
  ]);
});

test('a replay of a partly priced run compares the priced calls, and no others', async () => {
  const profile = await profileOf(withHouseModel());
  expect((await buildReplayView(profile, {})).savedUsd).toBeCloseTo(0);
  expect((await buildReplayView(profile, { model: 'claude-haiku-4-5' })).savedUsd).toBeNull();
});

test('cache counts that nothing gives are unknown, and not 0', async () => {
  const { totals } = await reportOf([
    { request: { model: 'house', messages: [{ role: 'user', content: 'Go.' }] } },
  ]);
  for (const name of ['cost', 'cacheRead', 'cacheWrite', 'hitRate'])
    expect(totals[name].state).toBe('unknown');
});

async function totalsWith(facts, models = {}) {
  const { trace } = (await profileOf(run().reply().records)).analysis;
  return analyze({ ...trace, ...facts }, { ...DEFAULT_SETTINGS, models }).totals;
}

test('a sub-agent that is not recorded makes every sum a part', async () => {
  const totals = await totalsWith({
    launches: [{ threadId: 'a1', toolCallId: 't1', title: 'Find the depot' }],
  });
  expect(totals.isLowerBound).toBe(true);
  for (const name of ['cost', 'input', 'output', 'cacheRead']) expect(totals[name].state).toBe('atLeast');
});

test("a trace's own cost makes ours a part where it is over 2% higher, at the same prices", async () => {
  const { costUsd } = await totalsWith({});
  const under = (times, models) => totalsWith({ stated: { costUsd: costUsd * times } }, models);
  expect((await under(1.015)).gaps).toEqual([]);
  expect(await under(1.025)).toMatchObject({ cost: { state: 'atLeast' }, input: { state: 'known' } });
  expect((await under(1, { 'claude-sonnet-4-6': { input: 0.5 } })).gaps).toEqual([]);
});

test('output that was logged short counts from 5% of all output', async () => {
  const kinds = async (loggedTokens) => {
    const session = run().reply(filler(20), { usage: { output_tokens: 1 } });
    session.user('More.').reply('Done.', { usage: { output_tokens: loggedTokens } });
    return (await reportOf(session.records)).totals.gaps.map(({ kind }) => kind);
  };
  expect([await kinds(5000), await kinds(12_000)]).toEqual([['shortOutput'], []]);
});

test('a request that failed loses no bill', async () => {
  const request = { model: 'gpt-5.4', messages: [{ role: 'user', content: 'Go.' }] };
  const { totals, problems } = await reportOf([
    { request, response: { error: { message: 'Busy' } } },
    { request },
  ]);
  expect([problems.length, totals.gaps]).toEqual([1, []]);
});

test('every command and export says that lines were skipped', () => {
  const file = traceFile(`${jsonLines(run().reply().records)}{"type": oops}\n`);
  const exports = [['--markdown'], ['--markdown', '--include-text']].map((flags) => [
    'analyze',
    file,
    ...flags,
  ]);
  for (const args of [
    ['analyze', file],
    ['window', file],
    ['simulate', file],
    ['compare', file, file],
    ...exports,
  ]) {
    const { stdout, stderr } = ctxprof(args);
    expect(stdout + stderr, args.join(' ')).toContain('1 line or file was skipped');
  }
  const withTool = traceFile(`${jsonLines(run().tool('Bash', {}, 'ok').reply().records)}{oops}\n`);
  expect(JSON.parse(ctxprof(['ceiling', withTool, '--json']).stdout).skipped).toHaveLength(1);
  expect(JSON.parse(ctxprof(['analyze', file, '--export-json']).stdout).totals.isLowerBound).toBe(true);
});

test("the JSON of compare keeps each cost's plain number, which is null once a call has no price", () => {
  const { a, b } = JSON.parse(
    ctxprof(['compare', traceFile(run().reply().records), traceFile(withHouseModel()), '--json']).stdout,
  );
  expect([a.layers[0].costUsd, a.outputCostUsd]).toEqual([a.layers[0].cost.value, a.outputCost.value]);
  expect([b.layers[0].costUsd, b.outputCostUsd, b.layers[0].cost.state]).toEqual([null, null, 'atLeast']);
});

test('one unpriced call leaves the costs with no cache and with a perfect one as parts', async () => {
  const [whole, part] = [await reportOf(run().records), await reportOf(withHouseModel())];
  expect(whole.cache.noCacheCost).toMatchObject({ state: 'known', value: whole.cache.noCacheCostUsd });
  expect(part.cache).toMatchObject({
    noCacheCost: { state: 'atLeast', value: whole.cache.noCacheCostUsd },
    perfectCost: { state: 'atLeast', value: whole.cache.perfectCostUsd },
    noCacheCostUsd: null,
  });
});

test("a call's view has no cache counts where nothing gives them", async () => {
  const profile = await profileOf([
    { request: { model: 'house', messages: [{ role: 'user', content: 'Go.' }] } },
  ]);
  expect((await answer(profile, 'call', { at: { thread: 0, call: 0 } })).cache.counts).toBeNull();
});

test('a skipped line marks the rows of its thread and of the tasks beside it, and no others', async () => {
  const session = new ClaudeSession().user('Count.').reply().user('Weigh.').reply().user('Ship.').reply();
  const helper = new ClaudeSession({ name: 'h', isSidechain: true, agentId: 'h1' }).user('Look.').reply();
  const { records } = session;
  const profile = await profileOf(`${jsonLines(records.slice(0, 4))}{oops}\n${jsonLines(records.slice(4))}`, {
    sideFiles: { 's1/subagents/agent-h1.jsonl': jsonLines(helper.records) },
  });
  const statesOf = (rows) => rows.map((row) => (row.spend ?? row).totals.cost.state);
  const tasks = (await answer(profile, 'tasks', { isRanked: false, count: 9 })).items;
  expect(statesOf(tasks.filter(({ number }) => number))).toEqual(['known', 'atLeast', 'atLeast']);
  expect(statesOf((await answer(profile, 'agents', { count: 9 })).items)).toEqual(['atLeast', 'known']);
  expect(statesOf(threadTotalsOf(profile.analysis))).toEqual(['atLeast', 'known']);
});

test('a share of nearly all has one mark, not two', async () => {
  const { analysis } = await profileOf(run().records);
  expect(summarize(analysis).verdict).toContain('largest part (>99%)');
});
