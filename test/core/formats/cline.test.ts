import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { filler } from '../../support/claude-session';
import { scratch } from '../../support/files';
import { profileFile, reportFrom, windowAt } from '../../support/profile';

const T0 = 1_793_696_400_000;
const ENVIRONMENT = '<environment_details>\n<model>claude-sonnet-4-6</model>\n</environment_details>';
const said = (role, seconds, texts, more = {}) => ({
  role,
  ts: T0 + seconds * 1000,
  content: [texts].flat().map((text) => ({ type: 'text', text })),
  ...more,
});
const task = said('user', 1, ['<task>\nWater.\n</task>', ENVIRONMENT]);
const request = (seconds, counts, more = {}) => ({
  ts: T0 + seconds * 1000,
  type: 'say',
  say: 'api_req_started',
  text: JSON.stringify({ tokensOut: 5, ...counts }),
  ...more,
});

function folderOf(messages, entries, edits) {
  const files = {
    'api_conversation_history.json': messages,
    'ui_messages.json': entries,
    'context_history.json': edits,
    'task_metadata.json': {},
  };
  return scratch(
    Object.fromEntries(
      Object.entries(files).flatMap(([name, value]) => (value ? [[name, JSON.stringify(value)]] : [])),
    ),
  );
}
const callsOf = (profile) => reportFrom(profile).threads[0].calls;
const textsAt = async (profile, call = -1) =>
  (await windowAt(profile, call)).flatMap(({ text }) => (text && text !== ENVIRONMENT ? text : []));

describe("Roo Code's task", () => {
  const turns = [
    said('assistant', 2, 'One.'),
    said('user', 3, 'Two.'),
    said('assistant', 4, 'Three.'),
    said('user', 5, 'Four.'),
  ];
  const requests = [0, 3, 7].map((seconds) =>
    request(seconds, { apiProtocol: 'anthropic', tokensIn: 9000, cacheReads: 8000 }),
  );
  const last = said('assistant', 8, 'Five.');

  test('opens by its folder, with the model and an input that holds the cache', async () => {
    const profile = await profileFile(folderOf([task, ...turns, last], requests));
    expect([profile.analysis.trace.format.name, profile.analysis.trace.problems]).toEqual(['Roo Code', []]);
    expect(callsOf(profile)[2]).toMatchObject({
      model: 'claude-sonnet-4-6',
      inputTokens: 9000,
      cacheReadTokens: 8000,
    });
  });

  test('of an older version has the cache beside the input in every call, if one shows that', async () => {
    const entries = [
      request(0, { tokensIn: 4, cacheWrites: 900 }),
      request(3, { tokensIn: 5000, cacheReads: 900 }),
    ];
    const profile = await profileFile(folderOf([task, ...turns.slice(0, 3)], entries));
    expect(callsOf(profile).map(({ inputTokens }) => inputTokens)).toEqual([904, 5900]);
  });

  test('starts afresh from a summary', async () => {
    const summary = said('user', 6, 'So far.', { isSummary: true, condenseId: 'c' });
    expect(await textsAt(await profileFile(folderOf([task, ...turns, summary, last], requests)))).toEqual([
      'So far.',
    ]);
  });

  test('keeps what follows an older summary, from the time when that was made', async () => {
    const messages = [
      task,
      turns[0],
      said('assistant', 2, 'So far.', { isSummary: true }),
      ...turns.slice(1),
      last,
    ];
    for (const entries of [
      [...requests.slice(0, 2), { ts: T0 + 6000, type: 'say', say: 'condense_context' }, requests[2]],
      undefined,
    ]) {
      const profile = await profileFile(folderOf(messages, entries));
      expect(await textsAt(profile, 1)).toEqual(['Water.', 'One.', 'Two.']);
      expect(await textsAt(profile)).toEqual(['Water.', 'So far.', 'Two.', 'Three.', 'Four.']);
    }
  });

  test('hides what a truncation tags', async () => {
    const hidden = turns.slice(0, 2).map((message) => ({ ...message, truncationParent: 't' }));
    const marker = said('user', 4, '[Sliding window truncation]', {
      isTruncationMarker: true,
      truncationId: 't',
    });
    const noted = {
      ts: T0 + 6000,
      type: 'say',
      say: 'sliding_window_truncation',
      contextTruncation: { truncationId: 't' },
    };
    const profile = await profileFile(
      folderOf([task, ...hidden, marker, ...turns.slice(2), last], [...requests, noted]),
    );
    expect(await textsAt(profile, 1)).toEqual(['Water.', 'One.', 'Two.']);
    expect(await textsAt(profile)).toEqual(['Water.', '[Sliding window truncation]', 'Three.', 'Four.']);
  });
});

describe("Cline's task", () => {
  const modelInfo = { modelId: 'gpt-5', providerId: 'openai' };
  const reply = (seconds, prompt) =>
    said('assistant', seconds, 'Next.', {
      modelInfo,
      metrics: { tokens: { prompt, completion: 2, cached: 0 } },
    });
  const result = (n) =>
    said('user', 2 * n + 1, `[read_file for 'bed${n}'] Result:\n${filler(100, `bed ${n}`)}`);

  test('loses no bill to the spelling of a role', async () => {
    const messages = [task, reply(2, 900), result(1), { ...reply(4, 2900), role: 'Assistant.' }];
    expect(callsOf(await profileFile(folderOf(messages))).map(({ inputTokens }) => inputTokens)).toEqual([
      900, 2900,
    ]);
  });

  test('follows an edit from the request after its time', async () => {
    const entries = [0, 3, 5].map((seconds, n) =>
      request(seconds, { tokensIn: 900 }, { conversationHistoryIndex: 2 * n - 1 }),
    );
    const edits = [[2, [2, [[0, [[T0 + 3000, 'text', ['Read again below.'], []]]]]]]];
    const profile = await profileFile(
      folderOf([task, reply(2), result(1), reply(4), result(2), reply(6)], entries, edits),
    );
    expect((await textsAt(profile, 1))[2]).toContain('bed1');
    expect((await textsAt(profile))[2]).toBe('Read again below.');
  });

  test("from the chat view's file alone has every bill, and what was shown", async () => {
    const shown = { ts: T0 + 1000, type: 'say', say: 'text', text: 'Looking.' };
    const entries = [
      request(0, { tokensIn: 900, request: '<task>\nWater.\n</task>' }),
      shown,
      request(3, { tokensIn: 950, request: 'Go on.' }),
    ];
    const profile = await profileFile(join(folderOf(undefined, entries), 'ui_messages.json'));
    expect(callsOf(profile).map(({ inputTokens }) => inputTokens)).toEqual([900, 950]);
    expect(await textsAt(profile)).toEqual(['Water.', 'Looking.', 'Go on.']);
  });

  test.each([
    [8100, 5],
    [5600, 2],
    [7900, 3],
  ])(
    'from its messages alone, with a bill that goes from 10,000 to %i, keeps %i results',
    async (prompt, kept) => {
      const turns = [2000, 4000, 6000, 8000, 10_000].flatMap((tokens, n) => [
        reply(2 * n + 2, tokens),
        result(n + 1),
      ]);
      const window = await windowAt(await profileFile(folderOf([task, ...turns, reply(20, prompt)])));
      expect(window.filter(({ layer }) => layer === 'retrieved')).toHaveLength(kept);
    },
  );

  test('is a lower bound with the bill of sub-agents that left no messages', async () => {
    const usage = { ...request(3, { tokensIn: 50_000 }), say: 'subagent_usage' };
    const { analysis } = await profileFile(
      folderOf([task, reply(2)], [request(0, { tokensIn: 900 }), usage]),
    );
    expect([analysis.trace.stated.inputTokens, analysis.totals.inputTokens]).toEqual([50_900, 900]);
  });
});
