import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FIXTURES } from '../../support/format-fixtures';
import { profileOf, reportOf } from '../../support/profile';

const span = (id, parent, attributes, trace = 't') => ({
  trace_id: trace,
  span_id: id,
  parent_span_id: parent,
  name: id,
  attributes,
});
const chat = (usage = {}) => ({
  'gen_ai.operation.name': 'chat',
  'gen_ai.usage.input_tokens': 100,
  ...usage,
});
const billsOf = ({ threads }) =>
  threads.map(({ parentId, calls }) => [
    parentId,
    calls.map(({ id, inputTokens, layers }) => [id, inputTokens, layers]),
  ]);

test.each(['otel/collector.jsonl', 'langsmith/posts-and-patches.jsonl'])(
  'the order of the lines of %s makes no difference',
  async (name) => {
    const text = readFileSync(join(FIXTURES, name), 'utf8');
    const lines = text.trim().split('\n');
    const expected = billsOf(await reportOf(text));
    const property = fc.asyncProperty(
      fc.shuffledSubarray(lines, { minLength: lines.length }),
      async (shuffled) => {
        expect(billsOf(await reportOf(shuffled.join('\n')))).toEqual(expected);
      },
    );
    await fc.assert(property, { numRuns: 20 });
  },
);

test.each([
  ['within the input', { 'gen_ai.usage.cache_read.input_tokens': 60 }, 100],
  [
    'beside an input too small to hold it',
    { 'gen_ai.usage.cache_read_input_tokens': 60, 'gen_ai.usage.cache_creation_input_tokens': 70 },
    230,
  ],
  [
    'beside the input, as the total shows',
    { 'gen_ai.usage.cache_read.input_tokens': 60, 'gen_ai.usage.total_tokens': 160 },
    160,
  ],
])('a cache that is counted %s', async (_, usage, inputTokens) => {
  expect((await reportOf([span('a', '', chat(usage))])).totals).toMatchObject({
    inputTokens,
    cacheReadTokens: 60,
  });
});

test("a count that leaves out Claude's cache is not taken for the window", async () => {
  const messages = [{ role: 'user', content: 'List every sailing of the week. '.repeat(300) }];
  const attributes = chat({ 'gen_ai.request.model': 'claude-sonnet-4-5', 'gen_ai.input.messages': messages });
  const { totals, problems } = await reportOf([span('a', '', attributes)]);
  expect(totals.basis).toBe('estimated');
  expect(totals.inputTokens).toBeGreaterThan(1500);
  expect(problems).toHaveLength(1);
});

test('a call that two instrumentations record side by side counts once', async () => {
  const attributes = chat({ 'gen_ai.response.id': 'r1' });
  expect((await reportOf([span('a', 'p', attributes), span('b', 'p', attributes)])).totals.calls).toBe(1);
});

test("a model's span is still a call when a tool within it calls another model", async () => {
  const spans = [
    span('outer', '', chat()),
    span('tool', 'outer', { 'gen_ai.operation.name': 'execute_tool' }),
    span('inner', 'tool', chat()),
  ];
  expect((await reportOf(spans)).threads.map(({ parentId, calls }) => [parentId, calls[0].id])).toEqual([
    [null, 'outer'],
    ['main', 'inner'],
  ]);
});

test('spans whose parents form a circle are read all the same', async () => {
  const spans = [span('x', 'y', {}), span('y', 'x', {}), span('a', 'x', chat()), span('b', 'b', chat())];
  expect((await reportOf(spans)).totals.calls).toBe(2);
  expect((await reportOf([span('a', 'b', chat()), span('b', 'a', chat())])).totals.calls).toBe(2);
});

test.each([
  ['traces of their own', 'p', () => ({}), 2],
  ['traces of one conversation', 'p', () => ({ 'gen_ai.conversation.id': 'c' }), undefined],
  ['lone calls', '', () => ({}), undefined],
])('%s are told into runs', async (_, parent, more, runCount) => {
  const { analysis } = await profileOf(['t1', 't2'].map((trace) => span(trace, parent, chat(more()), trace)));
  expect(analysis.trace.runs?.titles.length).toBe(runCount);
});
