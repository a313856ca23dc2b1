import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { usageOf } from '../../../src/core/messages/usage';
import { buildCacheDiff } from '../../../src/core/report/queries/cache-diff';
import { factsAt } from '../../../src/core/report/queries/call-view';
import { filler } from '../../support/claude-session';
import { profileOf, reportOf, windowAt } from '../../support/profile';

const totalsOf = async (records) => (await reportOf(records)).totals;
const gapKinds = ({ gaps }) => gaps.map(({ kind }) => kind);
const ASKED = [{ role: 'user', content: 'Count.' }];

test.each([
  ['the cache is inside', { input: 900, cacheRead: 500, cacheWrite: 300, total: 950 }, 900, 50],
  ['the total shows it beside', { input: 900, cacheRead: 500, cacheWrite: 300, total: 1750 }, 1700, 50],
  ['the input is too small for the reads', { input: 4, cacheRead: 500, cacheWrite: 300 }, 804, 50],
  ['the reasoning is inside', { input: 900, reasoning: 30, total: 950 }, 900, 50],
  ['the total shows the reasoning beside', { input: 900, reasoning: 30, total: 980 }, 900, 80],
  ['the output is too small for the reasoning', { input: 900, reasoning: 70 }, 900, 120],
  ['both are beside', { input: 900, cacheRead: 500, reasoning: 30, total: 1480 }, 1400, 80],
])('counts in which %s', (_, counts, inputTokens, outputTokens) => {
  expect(usageOf({ output: 50, ...counts }).usage).toMatchObject({ inputTokens, outputTokens });
});

describe('Copilot CLI', () => {
  const model = 'claude-sonnet-4.6';
  const event = (type, data) => ({ type, data });
  const start = event('session.start', { sessionId: 's1', selectedModel: model });
  const ask = event('user.message', { content: 'Count.' });
  const answer = (extra = {}) => event('assistant.message', { content: 'Nine.', ...extra });
  const used = (inputTokens, extra = {}) =>
    event('session.usage_record', { usage: { model, inputTokens, outputTokens: 5, ...extra } });
  const exit = (count, inputTokens) =>
    event('session.shutdown', {
      modelMetrics: {
        [model]: {
          requests: { count },
          usage: { inputTokens, cacheReadTokens: inputTokens / 2, outputTokens: 30 * count },
        },
      },
    });

  test.each([
    ['before', [ask, used(9000), answer(), ask, used(9100), answer()]],
    ['after', [ask, answer(), used(9000), ask, answer(), used(9100)]],
    [
      'with one id',
      [
        ask,
        used(9000, { apiCallId: 'x' }),
        answer({ apiCallId: 'x' }),
        ask,
        used(9100, { apiCallId: 'x' }),
        answer({ apiCallId: 'x' }),
      ],
    ],
  ])('bills a call by the usage record %s its message, and not again at the exit', async (_, events) => {
    expect(await totalsOf([start, ...events, exit(2, 18_100)])).toMatchObject({
      calls: 2,
      inputTokens: 18_100,
      basis: 'billed',
    });
  });

  test('shares a closing total among the calls, as an estimate that shows no cache break', async () => {
    const { totals, threads } = await reportOf([
      start,
      ask,
      answer({ outputTokens: 20 }),
      ask,
      answer({ outputTokens: 40 }),
      exit(2, 40_000),
    ]);
    expect(totals).toMatchObject({
      inputTokens: 40_000,
      cacheReadTokens: 20_000,
      cacheHitRate: 0.5,
      basis: 'estimated',
    });
    expect(threads[0].calls).toMatchObject([
      { outputTokens: 20, cacheBreak: null },
      { outputTokens: 40, cacheBreak: null },
    ]);
  });

  test.each([
    ['counts on', exit(2, 50_000)],
    ['starts again', exit(1, 30_000)],
  ])('adds up a resumed session whose total %s', async (_, second) => {
    expect((await totalsOf([start, ask, answer(), exit(1, 20_000), ask, answer(), second])).inputTokens).toBe(
      50_000,
    );
  });

  test("takes a message's count of output where there is no other", async () => {
    expect((await totalsOf([start, ask, answer({ outputTokens: 700 })])).outputTokens).toBe(700);
  });

  test.each([[[]], [[used(7000, { interactionType: 'conversation-compaction' })]]])(
    'bills a compaction once',
    async (record) => {
      const compacted = event('session.compaction_complete', {
        summaryContent: 'Nine.',
        compactionTokensUsed: { inputTokens: 7000 },
      });
      expect(await totalsOf([start, ask, used(9000), answer(), ...record, compacted])).toMatchObject({
        calls: 2,
        inputTokens: 16_000,
      });
    },
  );
});

describe('pi', () => {
  const header = (id) => ({ type: 'session', id, timestamp: 0, cwd: '/depot' });
  const turn = (usage) => [
    { type: 'message', message: ASKED[0] },
    {
      type: 'message',
      message: { role: 'assistant', model: 'claude-sonnet-4-6', content: 'Nine.', stopReason: 'stop', usage },
    },
  ];

  test.each([{ cacheWrite1h: 1e5 }, { cttl: { ephemeral1h: 1e5 } }])(
    "prices an hour's writes, as %j",
    async (lifetime) => {
      expect((await totalsOf([header('a'), ...turn({ cacheWrite: 1e5, ...lifetime })])).costUsd).toBeCloseTo(
        0.6,
      );
    },
  );

  test('bills summaries and the warming of the cache', async () => {
    const warming = {
      type: 'usage',
      kind: 'cache_warm',
      model: 'claude-sonnet-4-6',
      usage: { cacheRead: 1e5 },
    };
    const compaction = { type: 'compaction', summary: 'Nine.', usage: { input: 1e5 } };
    const totals = await totalsOf([header('a'), ...turn({ input: 1e5 }), warming, compaction]);
    expect([totals.calls, totals.costUsd.toFixed(2)]).toEqual([3, '0.63']);
  });

  test.each([
    [0.6, ['statedTotals']],
    [0.3, []],
    [0.28, []],
    [0.26, ['lowerStatedCost']],
  ])('holds a stated $%d against our $0.30', async (total, kinds) => {
    expect(gapKinds(await totalsOf([header('a'), ...turn({ input: 1e5, cost: { total } })]))).toEqual(kinds);
  });

  test('reads two sessions as two runs', async () => {
    expect(
      (await totalsOf([header('a'), ...turn({ input: 900 }), header('b'), ...turn({ input: 900 })])).calls,
    ).toBe(1);
  });
});

describe('OpenCode', () => {
  const reply = (tokens, ...parts) => [
    {
      info: { id: 'm1', sessionID: 's1', role: 'assistant', modelID: 'gpt-5.4' },
      parts: [...parts, { type: 'step-finish', tokens }],
    },
  ];

  test.each([
    [{ output: 500, total: 1500 }, 500],
    [{ output: 500, total: 1700 }, 700],
    [{ output: 500 }, 500],
  ])('with 200 tokens of reasoning and %j has %i of output', async (counts, outputTokens) => {
    expect((await totalsOf(reply({ input: 1000, reasoning: 200, ...counts }))).outputTokens).toBe(
      outputTokens,
    );
  });

  test('has no calls of a sub-agent', async () => {
    const task = {
      type: 'tool',
      tool: 'task',
      callID: 'c1',
      state: { status: 'completed', input: { description: 'Look' } },
    };
    expect((await totalsOf(reply({ input: 1000 }, task))).gaps).toContainEqual({
      kind: 'unrecordedAgents',
      titles: ['Look'],
    });
  });
});

describe('a logged response', () => {
  const logged = (model, response, request = {}) => [
    { model, request: { messages: ASKED, ...request }, response },
  ];
  const usage = { prompt_tokens: 1e5, completion_tokens: 0 };

  test("bills what Gemini's tools read, outside the window", async () => {
    const { totals, threads } = await reportOf(
      logged('gemini-2.5-pro', { usageMetadata: { promptTokenCount: 300, toolUsePromptTokenCount: 7000 } }),
    );
    expect([totals.inputTokens, threads[0].calls[0].inputTokens]).toEqual([7300, 300]);
  });

  test("finds Gemini's thoughts in the total of OpenAI's shape", async () => {
    const response = {
      model: 'gemini-2.5-pro',
      usage: { prompt_tokens: 300, completion_tokens: 10, total_tokens: 500 },
    };
    expect((await totalsOf(logged('', response))).outputTokens).toBe(200);
  });

  test.each([
    ['gpt-5.4', 'priority', undefined, 0.5, []],
    ['gpt-5.4', 'priority', 'default', 0.25, []],
    ['gpt-5.4', undefined, 'flex', 0.125, []],
    ['gpt-6.2-sol', undefined, 'priority', 0.4, ['assumedPrice']],
  ])('of %s, asked for as %s and served as %s, costs $%d', async (model, asked, served, costUsd, kinds) => {
    const stream = [{ choices: [], service_tier: served, usage }];
    const totals = await totalsOf(logged(model, stream, { service_tier: asked }));
    expect([totals.costUsd, gapKinds(totals)]).toEqual([expect.closeTo(costUsd), kinds]);
  });

  test("pays for OpenAI's searches", async () => {
    const output = ['search', 'open_page'].map((type) => ({ type: 'web_search_call', action: { type } }));
    expect((await totalsOf(logged('gpt-5.4', { output, usage: { input_tokens: 1e5 } }))).costUsd).toBeCloseTo(
      0.26,
      4,
    );
  });

  test("keeps the request's region, which the response does not name", async () => {
    const totals = await totalsOf(
      logged('eu.anthropic.claude-sonnet-4-6', { model: 'claude-sonnet-4-6', usage }),
    );
    expect(totals.costUsd).toBeCloseTo(0.33, 4);
  });
});

describe('spans', () => {
  const run = (
    id,
    usage_metadata,
    { model = 'claude-sonnet-4-6', messages = ASKED, responseId = id } = {},
  ) => ({
    id,
    run_type: 'llm',
    inputs: { messages },
    outputs: {
      generations: [{ message: { role: 'assistant', content: 'Nine.', usage_metadata } }],
      llm_output: { model, id: responseId },
    },
  });

  test("add up LangChain's writes of both lifetimes", async () => {
    const input_token_details = {
      cache_creation: 0,
      ephemeral_5m_input_tokens: 4e4,
      ephemeral_1h_input_tokens: 6e4,
    };
    expect((await totalsOf([run('a', { input_tokens: 1e5, input_token_details })])).costUsd).toBeCloseTo(
      0.51,
      4,
    );
  });

  test("read LangChain's names under a service tier", async () => {
    const counts = { input_tokens: 1e5, input_token_details: { priority: 0, priority_cache_read: 1e5 } };
    expect((await totalsOf([run('a', counts, { model: 'gpt-5.4' })])).costUsd).toBeCloseTo(0.05, 4);
  });

  test('with one response id are one call only at one size', async () => {
    const runs = [900, 900, 950].map((input_tokens, n) =>
      run(`r${n}`, { input_tokens }, { responseId: 'relay' }),
    );
    expect((await totalsOf(runs)).inputTokens).toBe(1850);
  });

  test("open on the agent's thread, and take an observation for no prompt", async () => {
    const followed = [
      ...ASKED,
      { role: 'assistant', content: 'Nine.' },
      { role: 'user', content: 'Observation: nine' },
    ];
    const runs = [[{ role: 'user', content: 'Make a plan.' }], ASKED, followed].map((messages, n) =>
      run(`r${n}`, undefined, { messages }),
    );
    const [main] = (await reportOf(runs)).threads;
    expect([main.id, main.calls.length]).toEqual(['main', 2]);
    expect(main.calls[1].layers.toolResults).toBeGreaterThan(0);
  });
});

test('a call with counted output and part of its input makes the totals a lower bound', async () => {
  const attributes = {
    'gen_ai.request.model': 'claude-sonnet-4-6',
    'gen_ai.usage.input_tokens': 3,
    'gen_ai.usage.output_tokens': 90,
  };
  const totals = await totalsOf([{ traceId: 't', spanId: 'a', name: 'chat', attributes }]);
  expect(totals).toMatchObject({
    outputTokens: 90,
    isLowerBound: true,
    gaps: [{ kind: 'partialInput', calls: 1 }],
  });
});

test("Copilot's debug export parts the person's request from what Copilot added", async () => {
  const texts = [
    '<environment_info>Linux</environment_info>',
    '<context>It is noon.</context><userRequest>Count.</userRequest>',
  ];
  const messages = texts.map((content) => ({ role: 1, content }));
  const logs = [{ kind: 'request', metadata: { model: 'gpt-5.4' }, requestMessages: { messages } }];
  const window = await windowAt(await profileOf([{ prompt: 'Count.', logs }]));
  expect(window.filter(({ layer }) => layer === 'user').map(({ text }) => text)).toEqual(['Count.']);
});

test("each side of a break's diff leads to its own request", async () => {
  const tools = ['parcel', 'shelf'].map((name) => ({ name, input_schema: {} }));
  const row = (sent, usage) => ({
    request: {
      model: 'claude-sonnet-4-6',
      cache_control: { type: 'ephemeral' },
      tools: sent,
      system: filler(300),
      messages: ASKED,
    },
    response: { usage },
  });
  const [written, read] = [{ cache_creation_input_tokens: 6000 }, { cache_read_input_tokens: 6000 }];
  const profile = await profileOf([row(tools, written), row(tools, read), row(tools.toReversed(), written)]);
  const { before, after } = await buildCacheDiff(profile, factsAt(profile.analysis, { thread: 0, call: 2 }));
  expect([before.line, after.line]).toEqual([2, 3]);
});

test("Gemini CLI's count for tools is billed input", async () => {
  const reply = {
    id: 'm1',
    type: 'gemini',
    model: 'gemini-2.5-pro',
    content: 'Nine.',
    tokens: { input: 300, tool: 7000 },
  };
  expect((await totalsOf([reply])).inputTokens).toBe(7300);
});

test("a Copilot turn's output is that of all its rounds, and is counted once", async () => {
  const metadata = {
    promptTokens: 9000,
    outputTokens: 40,
    toolCallRounds: [{ response: 'Looking.' }, { response: 'Nine.' }],
  };
  const { threads } = await reportOf([
    { requests: [{ requestId: 'r1', message: 'Count.', completionTokens: 100, result: { metadata } }] },
  ]);
  expect(threads[0].calls.map(({ outputTokens }) => outputTokens)).toEqual([60, 40]);
});

test.each([
  [['1h', '1h'], undefined, 0.6],
  [['1h', '5m'], undefined, 0.375],
  [['1h', '1h'], { ephemeral_5m_input_tokens: 100_000 }, 0.375],
])(
  'writes under markers of %j, with the lifetimes %j in the bill, cost $%f',
  async (ttls, lifetimes, usd) => {
    const content = ttls.map((ttl, n) => ({
      type: 'text',
      text: `Part ${n}.`,
      cache_control: { type: 'ephemeral', ttl },
    }));
    const request = { model: 'claude-sonnet-4-6', messages: [{ role: 'user', content }] };
    const usage = {
      input_tokens: 0,
      output_tokens: 0,
      cache_creation_input_tokens: 100_000,
      cache_creation: lifetimes,
    };
    expect((await reportOf([{ request, response: { content: [], usage } }])).totals.costUsd).toBeCloseTo(usd);
  },
);

test.each([
  ['claude-sonnet-4-6', 'estimated', ['assumedPrice']],
  ['gemini-2.5-pro', 'billed', []],
])('a Qwen Code chat has no cache writes, so its cost with %s is %s', async (model, basis, kinds) => {
  const records = readFileSync('test/fixtures/formats/qwen-code/chat.jsonl', 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line.replaceAll('qwen3-coder-plus', model)));
  const totals = await totalsOf(records);
  expect([totals.cost.basis, gapKinds(totals).filter((kind) => kind === 'assumedPrice')]).toEqual([
    basis,
    kinds,
  ]);
});
