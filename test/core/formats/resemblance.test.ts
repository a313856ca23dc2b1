import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session';
import { profileOf, reportOf } from '../../support/profile';

const problemsOf = async (records) =>
  (await reportOf(records)).problems.map(({ line, message }) => `${line}: ${message}`);
const ask = { role: 'user', content: 'Count the beds.' };

test('usage that no reader takes is flagged, at its line', async () => {
  const answer = (more) => ({ role: 'assistant', content: 'Six.', ...more });
  expect(await problemsOf([ask, answer({ stats: { tokens_in: 900 } })])).toEqual([
    expect.stringMatching(/^2: This states token usage.*only resemble the Message list/),
  ]);
  expect(await problemsOf([ask, answer({ usage: { prompt_tokens: 900, completion_tokens: 2 } })])).toEqual(
    [],
  );
  expect(await problemsOf([ask, answer({ stats: { tokens_in: 0 } })])).toEqual([]);
});

test('usage is looked for seven levels down, and not in what a tool was given', async () => {
  const nested = (levels) => (levels === 1 ? { input_tokens: 900 } : { inner: nested(levels - 1) });
  const countAt = async (more) =>
    (await problemsOf([ask, { role: 'assistant', content: 'Six.', ...more }])).length;
  expect([await countAt(nested(7)), await countAt(nested(8)), await countAt({ args: nested(1) })]).toEqual([
    1, 0, 0,
  ]);
});

test('a file most of whose messages go unread is flagged', async () => {
  const { records } = new ClaudeSession().user('Count the beds.').reply();
  const foreign = (count) => Array.from({ length: count }, () => ({ type: 'tool_output', output: 'Six.' }));
  expect(await problemsOf([...records, ...foreign(2)])).toEqual([]);
  expect(await problemsOf([...records, ...foreign(3)])).toEqual([
    expect.stringContaining('3 messages from here on'),
  ]);
});

test('traces are one run only where one continues the messages of another', async () => {
  const trace = (id, ...texts) => {
    const messages = texts.map((content, n) => ({ role: n % 2 ? 'assistant' : 'user', content }));
    const attributes = { 'gen_ai.operation.name': 'chat', 'gen_ai.input.messages': JSON.stringify(messages) };
    return {
      traceId: `t${id}`,
      spanId: `s${id}`,
      parentSpanId: 'root',
      name: 'chat',
      startTime: 1_790_000_000 + id,
      attributes,
    };
  };
  const { analysis } = await profileOf([
    trace(1, 'Beds?'),
    trace(2, 'Taps?'),
    trace(3, 'Beds?', 'Six.', 'Sure?'),
    trace(4, 'Beds?'),
  ]);
  expect([analysis.trace.threads[0].calls.map(({ id }) => id), analysis.trace.runs.titles.length]).toEqual([
    ['s1', 's3'],
    3,
  ]);
});
