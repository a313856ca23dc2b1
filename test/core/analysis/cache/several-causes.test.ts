import { describe, expect, test } from 'vitest';
import { filler } from '../../../support/claude-session';
import { cacheOf, claude, marked, messagesOf, RULES_TEXT, tool } from '../../../support/requests';

const timed = (second) => `Now: 09:00:0${second}\n${RULES_TEXT}`;
const REORDERED = { tools: [tool('shelf'), tool('parcel')] };

test('reordered tools and a timestamp are both named, and neither remedy saves anything alone', async () => {
  const { last, findings } = await cacheOf([
    claude(0, { system: timed(0) }),
    claude(1, { ...REORDERED, system: timed(1) }),
  ]);
  expect(last.cacheBreak).toMatchObject({
    cause: 'tools-changed',
    otherCauses: ['system-changed'],
    savedAloneUsd: 0,
  });
  expect(last.cacheBreak.extraCostUsd).toBeGreaterThan(0);
  expect(findings).toMatchObject([
    {
      costUsd: 0,
      message: expect.stringMatching(/reordered.*system prompt.*timestamp.*alone saves/),
      remedy: expect.stringMatching(/Sort the tools.*Send the time/),
    },
  ]);
});

test('with a later edit behind it, a remedy saves up to the last marker ahead of that edit', async () => {
  const system = marked(RULES_TEXT);
  const messages = messagesOf(3).with(2, { role: 'user', content: '[cleared]' });
  const { last } = await cacheOf([claude(2, { system }), claude(3, { ...REORDERED, system, messages })]);
  const { cause, otherCauses, savedAloneUsd } = last.cacheBreak;
  expect([cause, otherCauses]).toEqual(['tools-changed', ['history-edited']]);
  expect(savedAloneUsd).toBeCloseTo(((last.layers.tools + last.layers.system) * (3.75 - 0.3)) / 1e6, 3);
});

test('a single cause saves all that it cost', async () => {
  const { cacheBreak } = (await cacheOf([claude(0), claude(1, REORDERED)])).last;
  expect(cacheBreak).toMatchObject({ otherCauses: [], savedAloneUsd: cacheBreak.extraCostUsd });
});

test('each setting and each kind of change to the tools is named', async () => {
  const tools = [tool('van'), tool('parcel'), tool('shelf', { description: 'Finds it.' })];
  const changes = { tools, speed: 'fast', tool_choice: { type: 'any' } };
  expect((await cacheOf([claude(0), claude(1, changes)])).last.cacheBreak.evidence).toMatch(
    /“van” was added.*“shelf” changed.*speed.*tool_choice/,
  );
});

const id = (n) => `550e8400-e29b-41d4-a716-44665544000${n}`;
const messageOf = async (changesOf, turn = 0) =>
  (await cacheOf([0, 1].map((n) => claude(turn + n, changesOf(n))))).findings[0].message;

test.each([
  ['one block', (n) => `${timed(n)}\nVisit: ${id(n)}`],
  ['two blocks', (n) => [timed(n), `Visit: ${id(n)}`].map((text) => ({ type: 'text', text }))],
])('a timestamp and an id in %s of the system prompt are both named', async (_, system) => {
  expect(await messageOf((n) => ({ system: system(n) }))).toMatch(/A timestamp changed.*An id changed/);
});

test('a timestamp behind an edited line is named', async () => {
  const system = (n) => `Be ${n ? 'brief' : 'kind'}.\n${timed(n)}`;
  expect(await messageOf((n) => ({ system: system(n) }))).toMatch(/first difference.*A timestamp changed/);
});

test.each([
  [9, true],
  [10, false],
])('behind %i timestamps, an id is named: %s', async (count, isNamed) => {
  const system = (n) => `${`Now: 09:00:0${n}\n`.repeat(count)}Visit: ${id(n)}\n${RULES_TEXT}`;
  expect((await messageOf((n) => ({ system: system(n) }))).includes('An id changed')).toBe(isNamed);
});

test('a cleared message, an edited one and removed ones are each named', async () => {
  const messages = messagesOf(7)
    .with(2, { role: 'user', content: '[cleared]' })
    .with(5, { role: 'assistant', content: 'It is lost.' })
    .toSpliced(7, 2);
  const { last } = await cacheOf([claude(6), claude(7, { messages })]);
  expect(last.cacheBreak.evidence).toMatch(/was cleared.*was edited.*was removed/);
});

test('of four edited messages, three are named', async () => {
  const messages = messagesOf(9).map((message, at) =>
    [1, 3, 5, 7].includes(at) ? { ...message, content: `${message.content} Or not.` } : message,
  );
  const { last } = await cacheOf([claude(8), claude(9, { messages })]);
  expect(last.cacheBreak.evidence.match(/was edited/g)).toHaveLength(3);
});

test('across conversations, an id behind reordered tools is found, and saves nothing alone', async () => {
  const opening = (n, changes) =>
    claude(0, { messages: messagesOf(0, `van ${n}`), system: marked(timed(n)), ...changes }, n * 30);
  expect((await cacheOf([opening(0, {}), opening(1, REORDERED)])).findings).toMatchObject([
    { rule: 'cache-volatile-prefix', costUsd: 0, message: expect.stringContaining('reordered') },
  ]);
});

describe('a provider without cache rules', () => {
  const billed = (turn, changes, inputTokens = 5000) => ({
    ...claude(turn, { model: 'depot-1', ...changes }),
    response: {
      type: 'message',
      role: 'assistant',
      content: [],
      usage: { input_tokens: inputTokens + turn, output_tokens: 5, cache_read_input_tokens: 0 },
    },
  });
  const breakIn = async (changesOf, inputTokens?) =>
    (await cacheOf([0, 1].map((turn) => billed(turn, changesOf(turn), inputTokens)))).last.cacheBreak;

  test('has its requests compared, and the loss is an estimate', async () => {
    expect(await breakIn((turn) => ({ system: timed(turn) }))).toMatchObject({
      cause: 'system-changed',
      certainty: 'proven',
      basis: 'estimated',
    });
  });

  test("is sent Claude Code's billing line, which Anthropic takes out", async () => {
    const system = (turn) => [
      { type: 'text', text: `x-anthropic-billing-header: cch=${turn}` },
      ...marked(RULES_TEXT),
    ];
    expect((await breakIn((turn) => ({ system: system(turn) }))).cause).toBe('system-changed');
    expect(
      (await cacheOf([0, 1].map((turn) => claude(turn, { system: system(turn) })))).last.cacheBreak,
    ).toBeNull();
  });

  test('has no break without a difference, or without a sign of a cache', async () => {
    expect(await breakIn(() => ({}))).toBeNull();
    expect(await breakIn((turn) => ({ system: timed(turn), cache_control: undefined }))).toBeNull();
  });

  test('is taken to store a window from 1,024 tokens on', async () => {
    const small = (turn) => ({
      system: `Now: 09:00:0${turn}\n${filler(5)}`,
      messages: [
        { role: 'user', content: 'Count.' },
        ...messagesOf(turn)
          .slice(1)
          .map(({ role }) => ({ role, content: 'Yes.' })),
      ],
    });
    expect(await breakIn(small, 1023)).toBeNull();
    expect(await breakIn(small, 1024)).not.toBeNull();
  });
});
