import { expect, test } from 'vitest';
import { compareTexts } from '../../../../src/core/analysis/cache/text-change';
import { ClaudeSession, filler } from '../../../support/claude-session';
import { cacheOf, claude, gpt, marked, messagesOf, RULES_TEXT, tool } from '../../../support/requests';

// Each guess that steers a break or a finding, from both sides.

const breakOf = async (records) => (await cacheOf(records)).last.cacheBreak;
const rulesOf = async (records) => (await cacheOf(records)).findings.map(({ rule }) => rule);

const billed = (line, read, write, plain = 0) => ({
  ...line,
  response: {
    type: 'message',
    role: 'assistant',
    content: [],
    usage: {
      input_tokens: plain,
      output_tokens: 5,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: write,
    },
  },
});

const stored = (tokens) => new ClaudeSession().user('Count.').reply('Nine.', { read: 0, write: tokens });

/** The first call of a conversation of its own. */
const opening = (n, seconds, changes = {}) =>
  claude(
    0,
    { messages: messagesOf(0, `van ${n}`), system: marked(RULES_TEXT), cache_control: undefined, ...changes },
    seconds,
  );

test.each([
  [20_000, 1024, false],
  [20_000, 1025, true],
  [100_000, 2000, false],
  [100_000, 2001, true],
  [1200, 600, false],
  [1200, 601, true],
])('of %i stored tokens, missing %i is a break: %s', async (tokens, lost, isBreak) => {
  const { records } = stored(tokens)
    .user('On.')
    .reply('Ten.', { read: tokens - lost, write: lost + 20 });
  expect((await breakOf(records)) !== null).toBe(isBreak);
});

test.each([
  [21_150, 'system-changed'],
  [21_250, 'unknown'],
])('after an update, with messages from 20k on, reading to %i is %s', async (read, cause) => {
  const session = new ClaudeSession().user(filler(300)).reply().user('On.');
  expect(
    (await breakOf(session.reply('Ten.', { read, write: 9000, version: '2.1.201' }).records)).cause,
  ).toBe(cause);
});

test.each([
  [230, 'unknown'],
  [245, 'expired'],
])('a call that the provider has forgotten after %i s is %s', async (seconds, cause) => {
  const message = { diagnostics: { cache_miss_reason: { type: 'previous_message_not_found' } } };
  const { records } = stored(20_000)
    .wait(seconds)
    .user('On.')
    .reply('Ten.', { read: 0, write: 20_020, message });
  expect((await breakOf(records)).cause).toBe(cause);
});

test.each([
  [600, 'unknown'],
  [601, 'expired'],
])('a miss at OpenAI after %i s is %s', async (seconds, cause) => {
  const reading = (line, tokens) => ({
    ...line,
    response: {
      object: 'chat.completion',
      choices: [],
      usage: { prompt_tokens: 6000, completion_tokens: 5, prompt_tokens_details: { cached_tokens: tokens } },
    },
  });
  expect(
    (await breakOf([reading(gpt('gpt-5.2', 0), 5888), reading(gpt('gpt-5.2', 1, {}, seconds), 0)])).cause,
  ).toBe(cause);
});

test.each([
  [60, 0],
  [61, 1],
])('a call logged %i s before the one ahead of it draws %i notes on the clock', async (seconds, count) => {
  const { report } = await cacheOf([claude(0, {}, 100), claude(1, {}, 100 - seconds)]);
  expect(report.cache.limits.filter((limit) => limit.includes('backwards'))).toHaveLength(count);
});

test.each([
  [5000, 200, 'block-cleared'],
  [5000, 201, 'block-edited'],
  [301, 100, 'block-cleared'],
  [300, 100, 'block-edited'],
])('a message of %i bytes that becomes one of %i is %s', async (was, is, change) => {
  const messages = (turn, bytes) => messagesOf(turn).with(2, { role: 'user', content: 'x'.repeat(bytes) });
  expect(
    (await breakOf([claude(2, { messages: messages(2, was) }), claude(3, { messages: messages(3, is) })]))
      .change,
  ).toBe(change);
});

test.each([
  [19, true],
  [20, false],
])('behind %i added tools, a removed one is named: %s', async (count, isNamed) => {
  const added = Array.from({ length: count }, (_, n) => tool(`van${n}`));
  const { evidence } = await breakOf([claude(0), claude(1, { tools: [...added, tool('parcel')] })]);
  expect(evidence.includes('“shelf” was removed')).toBe(isNamed);
});

test.each([
  [100, 'settings-changed'],
  [101, 'unknown'],
])('a return to the settings of %i calls ago, which reads their entry, is %s', async (calls, cause) => {
  const line = (n, speed, read) => billed(claude(2, { speed }, n), read, 9000 - read);
  const between = Array.from({ length: calls }, (_, n) => line(n + 1, 'fast', 9000));
  expect((await breakOf([line(0, undefined, 0), ...between, line(calls + 1, undefined, 6000)])).cause).toBe(
    cause,
  );
});

test('an id is recognised around a difference in its last digit, wherever it stands', () => {
  const text = (digit) => `${'-'.repeat(500)} 550e8400-e29b-41d4-a716-44665544000${digit} ${'-'.repeat(500)}`;
  expect(compareTexts(text(1), text(2)).values.before).toBe('550e8400-e29b-41d4-a716-446655440001');
});

test.each([
  [0.9, false],
  [1.1, true],
])('an entry written %f s ago by another conversation is read: %s', async (seconds, isRead) => {
  expect((await cacheOf([opening(0, 0), opening(1, seconds)])).last.cacheReadTokens > 0).toBe(isRead);
});

test.each([
  [10, 0, true],
  [11, 0, false],
  [5, 0.75, true],
  [5, 0.85, false],
])(
  'a first call %i s after another, which reads %f of their prefix, wrote it in parallel: %s',
  async (seconds, share, isFound) => {
    const { inputTokens, cacheWriteTokens: tokens } = (await cacheOf([opening(0, 0)])).last;
    const read = Math.round(tokens * share);
    const lines = [
      billed(opening(0, 0), 0, tokens, inputTokens - tokens),
      billed(opening(1, seconds), read, tokens - read, inputTokens - tokens),
    ];
    expect((await rulesOf(lines)).includes('cache-parallel-writes')).toBe(isFound);
  },
);

const stamped = (n, extra = '') => ({ system: marked(`Now: 09:00:0${n}\n${RULES_TEXT}${extra}`) });

test.each([
  [32, true],
  [33, false],
])(
  'a system prompt that grows by %i bytes between conversations is searched for a timestamp: %s',
  async (bytes, isFound) => {
    const rules = await rulesOf([opening(0, 0, stamped(0)), opening(1, 30, stamped(1, 'x'.repeat(bytes)))]);
    expect(rules.includes('cache-volatile-prefix')).toBe(isFound);
  },
);

test('of four models with a timestamp in their prefix, three are reported', async () => {
  const models = ['claude-sonnet-4-6', 'claude-sonnet-5', 'claude-opus-4-8', 'claude-opus-5'];
  const lines = models.flatMap((model, index) =>
    [0, 1].map((n) => opening(index * 2 + n, index * 60 + n * 30, { ...stamped(n), model })),
  );
  expect((await rulesOf(lines)).filter((rule) => rule === 'cache-volatile-prefix')).toHaveLength(3);
});

test.each([
  [300, true],
  [301, false],
])(
  'without cache rules, conversations %i s apart could have shared a prefix: %s',
  async (seconds, isFound) => {
    const line = (n) => billed(opening(n, n * seconds, { ...stamped(n), model: 'depot-1' }), 0, 0, 5500);
    expect((await rulesOf([line(0), line(1)])).includes('cache-volatile-prefix')).toBe(isFound);
  },
);

test.each([
  [0.85, 'is too short'],
  [0.95, 'may be too short'],
])('an estimated prefix of %f of the minimum %s', async (share, words) => {
  const request = (rows) => [
    opening(0, 0, { system: marked(filler(rows)), tools: [], model: 'claude-haiku-4-5' }),
  ];
  const tokensPerRow = (await cacheOf(request(100))).last.layers.system / 100;
  const { findings } = await cacheOf(request(Math.round((4096 * share) / tokensPerRow)));
  expect(findings[0].title).toContain(words);
});
