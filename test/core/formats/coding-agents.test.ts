import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeToolCall } from '../../../src/core/messages/tools';
import { CODEX_RUN, put } from '../../support/agent-homes';
import { scratch } from '../../support/files';
import { FIXTURES } from '../../support/format-fixtures';
import { profileFile, profileOf, reportFrom, reportOf, windowAt } from '../../support/profile';

// What the fixtures' dumps do not show. All records are made up.

const linesOf = (path) =>
  readFileSync(join(FIXTURES, path), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const callsOf = async (records) => (await reportOf(records)).threads[0].calls;

describe('Codex', () => {
  const PARENT = 'rollout-items-019a0000-2000-7000-8000-000000000003.jsonl';
  const FORK = 'rollout-fork-019a0000-3000-7000-8000-000000000004.jsonl';
  const line = (type, payload, second = 0) => ({
    timestamp: new Date(Date.UTC(2026, 10, 3, 9, 0, second)).toISOString(),
    type,
    payload,
  });
  const said = (role, text, second = 0) =>
    line('response_item', { type: 'message', role, content: [{ type: 'input_text', text }] }, second);
  const count = (total, input, cached, second = 0) => {
    const last = { input_tokens: input, cached_input_tokens: cached, output_tokens: 5 };
    const info = { total_token_usage: { total_tokens: total }, last_token_usage: last };
    return line('event_msg', { type: 'token_count', info }, second);
  };
  const turn = (effort) => line('turn_context', { model: 'gpt-5.6-sol', effort });

  test('a count that repeats its total is no new request', async () => {
    const records = [
      turn('low'),
      said('user', 'Hello.'),
      said('assistant', 'Hello.'),
      count(9005, 9000, 0),
      count(9005, 9000, 0),
    ];
    expect((await reportOf(records)).totals).toMatchObject({ calls: 1, inputTokens: 9000 });
  });

  test('a fork without turn ids bills only what follows the copy of its parent', async () => {
    const copy = [
      line('session_meta', { id: 'b', forked_from_id: 'a' }),
      turn('low'),
      said('user', 'Hello.'),
      said('assistant', 'Hello.'),
      count(9005, 9000, 0),
    ];
    const profile = await profileOf([
      ...copy,
      said('user', 'Go on.', 20),
      said('assistant', 'Yes.', 22),
      count(18_030, 9020, 8960, 22),
    ]);
    expect(reportFrom(profile).totals).toMatchObject({ calls: 1, inputTokens: 9020 });
    expect((await windowAt(profile)).map(({ text }) => text)).toEqual(['', 'Hello.', 'Hello.', 'Go on.']);
  });

  test('a new reasoning effort is named as the cause of a break', async () => {
    const first = [
      turn('low'),
      said('user', 'Hello.'),
      said('assistant', 'Hello.'),
      count(20_005, 20_000, 15_360),
    ];
    const second = [
      turn('high'),
      said('user', 'Think harder.', 9),
      said('assistant', 'Yes.', 12),
      count(40_030, 20_020, 0, 12),
    ];
    expect((await callsOf([...first, ...second]))[1].cacheBreak).toMatchObject({
      cause: 'settings-changed',
      evidence: expect.stringContaining('effort'),
    });
  });

  test('a fork finds its parent under another day, and says so when it is missing', async () => {
    const sessions = join(scratch(), 'sessions');
    const fork = put(join(sessions, '2027/01/01', FORK), linesOf(`codex/${FORK}`));
    expect(reportFrom(await profileFile(fork)).problems).toMatchObject([
      { message: expect.stringContaining('whose file is missing') },
    ]);
    copyFileSync(join(FIXTURES, 'codex', PARENT), put(join(sessions, '2026/12/31', PARENT), ''));
    const texts = (await windowAt(await profileFile(fork))).map(({ text }) => text);
    expect(texts.slice(-2)).toEqual(['The timer fires twice.', 'Try the pump instead.']);
  });

  test("what the editor adds to a prompt is not the person's", async () => {
    const prompt =
      '# Context from my IDE setup:\n\n## Active file: pots.js\n\n## My request for Codex:\nCount the pots.';
    const window = await windowAt(
      await profileOf([turn('low'), said('user', prompt), said('assistant', 'Nine.')]),
    );
    expect(window).toMatchObject([{ layer: 'retrieved' }, { layer: 'user', label: 'Count the pots.' }]);
  });

  test('the output of codex exec is refused with the place of its rollout', async () => {
    await expect(reportOf([{ type: 'thread.started', thread_id: 'a' }])).rejects.toThrow('.codex/sessions');
  });

  test('the window is the one that the rollout states, broken down by source', async () => {
    const { windowTokens, layers } = (await callsOf(linesOf(CODEX_RUN)))[1];
    expect(windowTokens).toBe(258_400);
    expect(Object.keys(layers)).toEqual([
      'unrecorded',
      'system',
      'memory',
      'user',
      'assistant',
      'thinking',
      'retrieved',
      'toolResults',
    ]);
  });
});

describe('Copilot Chat', () => {
  const request = (promptTokens) => ({
    requestId: `q${promptTokens}`,
    modelId: 'copilot/claude-sonnet-4.6',
    message: { text: 'Count the pots.' },
    result: { metadata: { promptTokens, outputTokens: 4, toolCallRounds: [{ response: 'Nine.' }] } },
  });
  const selectedModel = {
    identifier: 'copilot/claude-sonnet-4.6',
    metadata: { maxInputTokens: 168_000, maxOutputTokens: 32_000 },
  };
  const session = {
    creationDate: 1,
    inputState: { selectedModel },
    requests: [request(20_000), request(20_020)],
  };

  test('the window is the chosen one, and the room for the reply is not counted as used', async () => {
    expect((await callsOf([session]))[0]).toMatchObject({
      windowTokens: 168_000,
      inputTokens: 20_000,
      basis: 'billed',
    });
  });

  test('a size without cache counts gives no hit rate and no break', async () => {
    const { analysis } = await profileOf([session]);
    expect([analysis.totals.cacheHitRate, analysis.threads[0].calls[1].cacheBreak]).toEqual([null, null]);
  });
});

test('Gemini CLI: imported messages are history, and are not billed again', async () => {
  const reply = (id, timestamp, input) => ({
    id,
    timestamp,
    type: 'gemini',
    content: 'Nine.',
    model: 'gemini-3.5-flash',
    tokens: { input },
  });
  const calls = await callsOf([
    { sessionId: 's', projectHash: '0f', startTime: '2026-11-03T10:00:00Z' },
    { id: 'import-1', type: 'info', content: '' },
    reply('old', '2026-11-03T09:00:00Z', 9000),
    reply('new', '2026-11-03T10:01:00Z', 9010),
  ]);
  expect(calls).toMatchObject([{ id: 'new', layers: { assistant: expect.any(Number) } }]);
});

describe('stream-json', () => {
  const usage = {
    input_tokens: 9,
    cache_read_input_tokens: 39_900,
    cache_creation_input_tokens: 20_220,
    output_tokens: 500,
  };
  const result = {
    type: 'result',
    session_id: 's1',
    usage,
    modelUsage: { 'claude-sonnet-4-6[1m]': { contextWindow: 1_000_000 } },
  };

  test("the result gives the true output and the window's size, and is no call", async () => {
    const calls = await callsOf([...linesOf('claude-stream-json/print.jsonl'), result]);
    expect(calls.map(({ windowTokens }) => windowTokens)).toEqual([1e6, 1e6, 1e6]);
    expect(calls.reduce((sum, { outputTokens }) => sum + outputTokens, 0)).toBe(500);
  });

  test('a result alone is refused with the option that gives the messages', async () => {
    await expect(reportOf([result])).rejects.toThrow('--output-format stream-json');
  });
});

test.each([
  [
    'exec',
    { input: 'text(await tools.exec_command({ cmd: "grep \\"fern\\" pots.txt" }))' },
    { tool: { command: 'grep "fern" pots.txt' } },
  ],
  [
    'exec',
    { input: 'await tools.apply_patch(p); await tools.exec_command({ cmd: "ls" })' },
    { tool: { command: undefined } },
  ],
  ['apply_patch', { input: '*** Begin Patch\n*** Update File: src/pots.js\n' }, { path: 'src/pots.js' }],
  ['grep', { pattern: 'fern', path: 'src' }, { path: undefined, label: 'grep fern' }],
  ['update_plan', { plan: [] }, { kind: 'plan' }],
])('describes a call of %s', (name, input, expected) => {
  expect(describeToolCall(name, input)).toMatchObject(expected);
});

test.each([
  'claude-code/session.jsonl',
  'claude-stream-json/print.jsonl',
  'codex/usage-first.jsonl',
  'gemini-cli/replaced-history.jsonl',
  'copilot-chat/changes.jsonl',
  'copilot-cli/events.jsonl',
  'pi/tree.jsonl',
])('%s gives the same totals as one JSON array', async (path) => {
  const [lines, list] = [
    await reportOf(linesOf(path)),
    await reportOf(JSON.stringify(linesOf(path), null, 2)),
  ];
  expect([list.format, list.totals]).toEqual([lines.format, lines.totals]);
});

test.each([
  ['codex/usage-first.jsonl', '"response_item"'],
  ['gemini-cli/document.json', '"gemini"'],
  ['opencode/export.json', '"step-finish"'],
  ['pi/tree.jsonl', '"compaction"'],
])('%s reads the same with %s in capitals', async (path, keyword) => {
  const text = readFileSync(join(FIXTURES, path), 'utf8');
  expect(await reportOf(text.replaceAll(keyword, keyword.toUpperCase()))).toEqual(await reportOf(text));
});
