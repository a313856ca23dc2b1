import { expect, test } from 'vitest';
import { ctxprof } from '../support/cli';
import { jsonLines, scratch, traceFile } from '../support/files';
import { started } from '../support/findings';
import { checkLimits } from '../../src/core/report/limits';
import { analyze as analyzeTrace } from '../../src/core/analysis/analyze';
import { DEFAULT_SETTINGS } from '../../src/core/model/settings';
import { loadSettings } from '../../src/engine/settings/settings-file';
import { ClaudeSession, filler } from '../support/claude-session';
import { profileOf } from '../support/profile';

/** Windows of 10,000 and 30,000 tokens, a quarter of it all read from cache. */
function analyze(args, model = 'claude-sonnet-4-6') {
  const session = started({ model })
    .reply('One.', { read: 0, write: 10_000 })
    .user('Go on.')
    .reply('Two.', { read: 10_000, write: 20_000 });
  return ctxprof(['analyze', traceFile(session.records), ...args]);
}

test.for([
  ['--max-peak', '30k', '29999', 'is 30000; the most allowed is 29999'],
  ['--min-hit-rate', '25%', '0.3', 'hit rate is 25%; the least allowed is 30%'],
  ['--max-cost', '0.12', '0.10', 'cost is $0.12; the most allowed is $0.10'],
  ['--max-share', 'user=5%', 'unrecorded=50%', 'Unrecorded in the peak window is >99%'],
])('%s passes at %s and fails at %s', ([option, met, passed, message]) => {
  expect(analyze([option, met]).status).toBe(0);
  expect(analyze([option, passed])).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});

test('the JSON is whole, and lists the limits', () => {
  const { status, stdout } = analyze(['--max-peak', '20k', '--json']);
  expect(status).toBe(1);
  expect(JSON.parse(stdout).limits).toMatchObject([
    { name: 'peak-tokens', limit: 20_000, value: 30_000, isMet: false },
  ]);
});

test('what is unknown does not pass', () => {
  expect(analyze(['--max-cost', '100'], 'depot-1')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('cost is unknown'),
  });
  expect(analyze(['--max-share', 'tools=90%']).status).toBe(1);
});

test.for([
  ['--min-hit-rate', '80'],
  ['--max-share', 'boxes=10%'],
  ['--max-cost', '-1'],
])('refuses %s %s', (args) => {
  expect(analyze(args).status).toBe(2);
});

const LOOSE = { maxPeak: 1e6, maxShare: [['user', 1]], minHitRate: 0, maxCost: 100 };
const twoCalls = () => new ClaudeSession().user('Go.').reply().user('Go on.').reply();
const verdictsOf = async (content, limits = LOOSE) =>
  checkLimits((await profileOf(content)).analysis, limits);

test.for([
  ['a skipped line', '{oops}\n', '1 line or file was skipped'],
  ['a half-written last line', '{"type":"assis', 'last line is incomplete'],
])('no limit is met with %s', async ([, ending, reason]) => {
  const clean = jsonLines(twoCalls().records);
  expect((await verdictsOf(clean)).map(({ isMet }) => isMet)).toEqual([true, true, true, true]);
  for (const result of await verdictsOf(clean + ending))
    expect(result).toMatchObject({ isMet: false, message: expect.stringContaining(reason) });
});

test.for([
  [{ outputTokens: 50 }, 'only a part of the input'],
  [{}, 'neither a bill nor the whole'],
])(
  "no limit is met where an agent's input is neither billed nor recorded whole: %j",
  async ([counts, reason]) => {
    const event = (type, data) => ({ type, id: type, timestamp: '2026-10-05T09:00:00Z', data });
    const results = await verdictsOf([
      event('session.start', {
        sessionId: 's1',
        copilotVersion: '1.0.60',
        selectedModel: 'claude-sonnet-4.6',
      }),
      event('user.message', { content: 'Go.' }),
      event('assistant.message', { messageId: 'm1', content: 'Done.', toolRequests: [], ...counts }),
    ]);
    expect(results).toHaveLength(4);
    for (const result of results)
      expect(result).toMatchObject({ isMet: false, message: expect.stringContaining(reason) });
  },
);

test('an unpriced call fails the limit on cost, and no other', async () => {
  const results = await verdictsOf(
    twoCalls()
      .user('More.')
      .reply('No.', { message: { model: 'depot-1' } }).records,
  );
  expect(results.map(({ isMet }) => isMet)).toEqual([true, true, true, false]);
  expect(results[3].message).toMatch(/is ≥\$0\.08.*no price for depot-1/);
});

test('output that was logged short is estimated, and the limit is held against that', async () => {
  const { records } = new ClaudeSession({ unrecordedTokens: 0 })
    .user('Go.')
    .reply(filler(1000), { usage: { output_tokens: 1 } });
  const [[tight], [loose]] = [
    await verdictsOf(records, { maxCost: 0.1 }),
    await verdictsOf(records, { maxCost: 1 }),
  ];
  expect([tight.isMet, loose.isMet, loose.basis]).toEqual([false, true, 'estimated']);
  expect(loose.message).toContain('logs less output');
});

test("a trace's own totals stand in for the calls that it leaves out", async () => {
  const { trace, totals } = (await profileOf(twoCalls().records)).analysis;
  const valuesWith = (stated) =>
    checkLimits(analyzeTrace({ ...trace, stated }, DEFAULT_SETTINGS), LOOSE).map(({ value }) => value);
  const inputTokens = totals.inputTokens + 100_000;
  expect(valuesWith({ inputTokens })).toEqual([
    100_000,
    null,
    totals.cacheReadTokens / inputTokens,
    expect.closeTo(totals.costUsd + 0.3),
  ]);
  expect(valuesWith({ costUsd: 7 })[3]).toBe(7);
});

test('a limit holds for every run of a file, unless one is chosen', () => {
  const talk = (lines) => ({
    messages: [
      { role: 'user', content: filler(lines) },
      { role: 'assistant', content: 'Done.' },
    ],
  });
  const gate = (...args) => ctxprof(['analyze', traceFile([5, 500, 50].map(talk)), '--max-peak', ...args]);
  expect(gate('6k')).toMatchObject({ status: 1, stderr: expect.stringContaining('failed: Run 2 of 3') });
  expect(gate('60k')).toMatchObject({ status: 0, stderr: expect.stringContaining('met: Run 2 of 3') });
  expect(gate('6k', '--run', '3').status).toBe(0);
});

test('lint fails on a file that it could not check, unless that is ignored', () => {
  const files = { 'CLAUDE.md': Buffer.from('# Depot', 'utf16le') };
  const ignoring = { ...files, '.ctxprof.json': '{ "ignore": [{ "file": "CLAUDE.md" }] }' };
  expect([files, ignoring].map((own) => ctxprof(['lint'], { cwd: scratch(own) }).status)).toEqual([1, 0]);
});

test('a misspelt rule or tool gets a warning', () => {
  const settings = {
    rules: { 'noisy-log': 'off', 'broken-import': 'error', 'noisy-logs': 'off' },
    ignore: [{ file: '*', rule: 'vage-tool' }],
  };
  const cwd = scratch({
    'sub/.ctxprof.json': [settings],
    'sub/run.jsonl': twoCalls().tool('Bash', {}, 'ok').reply().records,
  });
  const quoted = ({ stderr }) => stderr.match(/(?<=")[\w-]+(?=")/g);
  expect(quoted(ctxprof(['lint', 'sub'], { cwd }))).toEqual(['noisy-logs', 'vage-tool']);
  const replay = ctxprof(['simulate', 'run.jsonl', '--exclude-tools', 'Bash,Bsh'], { cwd: `${cwd}/sub` });
  expect([replay.status, quoted(replay)]).toEqual([0, ['noisy-logs', 'vage-tool', 'Bsh']]);
});

test.for([
  [{ input: -1 }, 'negative'],
  [{ input: 0.0009 }, 'per million tokens'],
  [{ output: 2001 }, 'per million tokens'],
  [{ input: 1, cacheRead: 1.1 }, 'more than input'],
])('the price %j is refused', ([house, cause]) =>
  expect(() => loadSettings(undefined, { models: { house } })).toThrow(cause),
);

test('a model may be free, very cheap or very dear', () => {
  const models = { free: { input: 0, output: 0 }, odd: { input: 0.001, cacheRead: 0.001, output: 2000 } };
  expect(loadSettings(undefined, { models }).models).toEqual(models);
});
