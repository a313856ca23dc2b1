import { describe, expect, test } from 'vitest';
import { statedAbove, unrecordedAgents } from '../../../src/core/analysis/cost/unrecorded';
import { DEFAULT_SETTINGS } from '../../../src/core/model/settings';
import { OpenTrace } from '../../../src/engine/read/open-trace';
import { ClaudeSession, text, toolUse } from '../../support/claude-session';
import { traceFile } from '../../support/files';
import { profileOf, reportOf } from '../../support/profile';

const started = (options = {}) => new ClaudeSession(options).user('Count the parcels.');
const traceOf = async (records, options = {}) => (await profileOf(records, options)).analysis.trace;

const codex = (type, payload) => ({ timestamp: '2026-10-05T09:00:00Z', type, payload });
const codexTurn = (inputTokens, totalTokens = inputTokens) => [
  codex('turn_context', { model: 'gpt-5.4' }),
  codex('response_item', { type: 'message', role: 'user', content: 'Count.' }),
  codex('response_item', { type: 'message', role: 'assistant', content: 'Nine.' }),
  codex('event_msg', {
    type: 'token_count',
    info: {
      last_token_usage: { input_tokens: inputTokens },
      total_token_usage: { input_tokens: totalTokens, total_tokens: totalTokens },
    },
  }),
];
const rollout = (id, ...turns) => [codex('session_meta', { id }), ...turns.flat()];

describe('a gateway that repeats one response id', () => {
  const relayed = { message: { id: 'relay' } };

  test('gives a call for each prompt and each round of tools, not for each block', async () => {
    const { records } = started()
      .reply([text('Looking.'), toolUse('t1', 'Bash')], relayed)
      .result('t1', 'nine')
      .reply('Nine.', relayed)
      .user('Again.')
      .reply('Nine.', relayed);
    expect((await reportOf(records)).totals.calls).toBe(3);
  });

  test('keeps one call where a result stands between the blocks of a response', async () => {
    const same = { ...relayed, read: 0, write: 9000 };
    const { records } = started()
      .reply([toolUse('t1', 'Bash')], same)
      .result('t1', 'nine')
      .reply([toolUse('t2', 'Bash')], same);
    expect((await reportOf(records)).totals.calls).toBe(1);
  });
});

describe('a declined attempt', () => {
  const attempt = (type, model, input, output) => ({
    type,
    model,
    input_tokens: input,
    output_tokens: output,
  });

  test.each([
    ['cyber', 0, 0.05],
    [null, 0, 0.05],
    ['bio', 0, 0.17],
    ['cyber', 200, 0.18],
  ])('in the category %s after %i tokens brings the call to $%d', async (category, output, costUsd) => {
    const iterations = [
      attempt('message', 'claude-fable-5', 12_000, output),
      attempt('fallback_message', 'claude-opus-4-8', 9000, 200),
    ];
    const block = { type: 'fallback', from: { model: 'claude-fable-5' }, trigger: { category } };
    const session = started({ model: 'claude-opus-4-8' }).reply([block, text('Nine.')], {
      usage: { iterations },
    });
    const [call] = (await reportOf(session.records)).threads[0].calls;
    expect(call.inputTokens).toBe(9000);
    expect(call.costUsd).toBeCloseTo(costUsd, 4);
  });

  test('is free with no fallback too', async () => {
    const message = { stop_reason: 'refusal', stop_details: { category: 'cyber' } };
    const { records } = started().reply('', { message, usage: { output_tokens: 0 } });
    expect((await reportOf(records)).totals.costUsd).toBe(0);
  });
});

describe('a sub-agent', () => {
  const input = { subagent_type: 'Explore', description: 'Find it', prompt: 'Find the depot.' };
  const launching = (options) => started().tool('Agent', input, 'North.', options).reply().records;
  const withId = launching({ toolUseResult: { agentId: 'a1' } });

  test('is not recorded until its file is there', async () => {
    expect(unrecordedAgents(await traceOf(withId))).toMatchObject([{ title: 'Explore: Find it', line: 3 }]);
    const own = new ClaudeSession({ name: 'a', isSidechain: true, agentId: 'a1' }).user(input.prompt).reply();
    const sideFiles = { 's1/subagents/agent-a1.jsonl': own.records };
    expect(unrecordedAgents(await traceOf(withId, { sideFiles }))).toEqual([]);
  });

  test('that was refused was never started', async () => {
    expect((await traceOf(launching({ isError: true }))).launches).toEqual([]);
  });

  test('of Codex is not recorded without its rollout', async () => {
    const spawned = codex('response_item', {
      type: 'function_call_output',
      call_id: 'c1',
      output: '{"agent_id":"a1"}',
    });
    expect(unrecordedAgents(await traceOf(rollout('r1', codexTurn(9000), [spawned])))).toHaveLength(1);
  });
});

describe('a stated total', () => {
  test.each([
    [1.01, {}],
    [1.03, { costUsd: 1.03 }],
  ])('of $%d against $1 gives %j', async (totalCostUSD, above) => {
    const trace = await traceOf([...started().reply().records, { type: 'cost-state', totalCostUSD }]);
    expect(statedAbove(trace, { costUsd: 1 })).toEqual(above);
  });

  test('has no cost where the agent guessed a price', async () => {
    const state = { type: 'cost-state', totalCostUSD: 5, hasUnknownModelCost: true };
    expect((await traceOf([...started().reply().records, state])).stated.costUsd).toBe(0);
  });

  test("shows a call that Codex's rollout lacks", async () => {
    const trace = await traceOf(rollout('r1', codexTurn(9000), codexTurn(11_000, 30_000)));
    expect(statedAbove(trace, { inputTokens: 20_000 })).toEqual({ inputTokens: 30_000 });
  });
});

test("Codex's service tier holds for later turns, until it is taken back", async () => {
  const tier = (name) => [
    codex('event_msg', { type: 'thread_settings_applied', thread_settings: { service_tier: name } }),
  ];
  const records = rollout(
    'r1',
    tier('priority'),
    codexTurn(1e5),
    codexTurn(1e5, 2e5),
    tier('default'),
    codexTurn(1e5, 3e5),
  );
  const { calls } = (await reportOf(records)).threads[0];
  expect(calls.map(({ costUsd }) => costUsd.toFixed(2))).toEqual(['0.50', '0.50', '0.25']);
});

describe('sessions in one file', () => {
  const first = started().reply().records;
  const other = () => new ClaudeSession({ name: 'b', sessionId: 's2' });
  const second = other().user('Count again.').reply().user('More.').reply().records;
  const asStream = ({ type, message, sessionId }) => ({ type, message, session_id: sessionId });

  test.each([
    ['transcripts', [...first, ...second]],
    ['streams', [...first, ...second].map(asStream)],
    [
      'rollouts',
      [...rollout('r1', codexTurn(9000)), ...rollout('r2', codexTurn(9000), codexTurn(9500, 18_500))],
    ],
  ])('are runs of their own, as %s', async (_, records) => {
    const file = traceFile(records);
    const runs = await Promise.all([1, 2].map((run) => new OpenTrace(file, run).profile(DEFAULT_SETTINGS)));
    expect(runs.map(({ analysis }) => analysis.totals.calls)).toEqual([1, 2]);
    expect(runs[0].analysis.trace.runs.titles).toHaveLength(2);
  });

  test.each([
    [
      'follows',
      other()
        .user('Go on.', { parentUuid: first.at(-1).uuid })
        .reply().records,
    ],
    ['repeats', started({ sessionId: 's2' }).reply().user('Go on.').reply().records],
  ])('are one run where the second %s the first', async (_, resumed) => {
    const { analysis } = await profileOf([...first, ...resumed]);
    expect([analysis.totals.calls, analysis.trace.runs]).toEqual([2, undefined]);
  });

  test("name another agent's lines once", async () => {
    const { problems } = await reportOf([...first, ...rollout('r1', codexTurn(9000))]);
    expect(problems).toMatchObject([{ line: 3, message: expect.stringContaining('Codex') }]);
  });
});
