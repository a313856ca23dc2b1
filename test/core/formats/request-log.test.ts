import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { profileOf, reportOf, windowAt } from '../../support/profile';

const user = (content) => ({ role: 'user', content });
const assistant = (content) => ({ role: 'assistant', content });
const line = (id, messages, more = {}) => ({
  request: { model: 'claude-sonnet-4-5', system: 'Be brief.', messages, ...more },
  response: { id, usage: { input_tokens: 20 * messages.length, output_tokens: 3 } },
});
const messagesOf = (name, turn) => [
  user(`Task ${name}`),
  ...Array.from({ length: turn }, (_, index) => [assistant(`${name} step ${index}`), user('Go on.')]).flat(),
];
const idsByThread = ({ threads }) => threads.map(({ calls }) => calls.map(({ id }) => id));

describe('threads', () => {
  test('conversations are told apart, however they are interleaved', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.constantFrom('a', 'b', 'c'), { minLength: 1, maxLength: 14 }),
        async (names) => {
          const expected = new Map();
          const lines = names.map((name) => {
            const ids = expected.get(name) ?? [];
            expected.set(name, [...ids, `${name}${ids.length}`]);
            return line(`${name}${ids.length}`, messagesOf(name, ids.length));
          });
          const threads = [...expected.values()];
          const found = idsByThread(await reportOf(lines));
          expect(new Set(found)).toEqual(new Set(threads));
          // A lone call that opens the log gives way to the first conversation.
          expect(found[0]).toEqual(threads.find((ids) => ids.length > 1) ?? threads[0]);
        },
      ),
    );
  });

  test.each([
    ['its first message', (messages) => line('last', [user('Task a, at 10:42'), ...messages.slice(1)])],
    ['its system prompt', (messages) => line('last', messages, { system: 'Be kind.' })],
    ['its model', (messages) => line('last', messages, { model: 'gpt-5' })],
    ['its oldest turn', (messages) => line('last', messages.slice(2))],
  ])('a conversation goes on after a change of %s', async (_, change) => {
    const lines = [line('first', messagesOf('a', 3)), change(messagesOf('a', 4))];
    expect(idsByThread(await reportOf(lines))).toEqual([['first', 'last']]);
  });

  test('a task that is run again starts a thread', async () => {
    const lines = [0, 1, 0].map((turn, index) => line(`r${index}`, messagesOf('a', turn)));
    expect(idsByThread(await reportOf(lines))).toEqual([['r0', 'r1'], ['r2']]);
  });

  test('history that every line repeats is held once', async () => {
    const { analysis } = await profileOf(
      Array.from({ length: 50 }, (_, turn) => line(`r${turn}`, messagesOf('a', turn))),
    );
    expect(analysis.trace.blocks.filter(({ kind }) => kind !== 'framing')).toHaveLength(1 + 1 + 49 * 2);
  });
});

describe('history on the server', () => {
  const output = [{ type: 'message', role: 'assistant', content: 'At noon.' }];
  const first = {
    request: { model: 'gpt-4.1', input: 'High tide?' },
    response: { id: 'r1', output, usage: { input_tokens: 10, output_tokens: 3 } },
  };
  const second = {
    request: { model: 'gpt-4.1', previous_response_id: 'r1', input: 'And low?' },
    response: { id: 'r2', output: [], usage: { input_tokens: 500, output_tokens: 3 } },
  };

  test('is joined where the log has it', async () => {
    const texts = (await windowAt(await profileOf([first, second]))).map(({ text }) => text);
    expect(texts.filter(Boolean)).toEqual(['High tide?', 'At noon.', 'And low?']);
  });

  test('is unrecorded where not', async () => {
    const [call] = (await reportOf([second])).threads[0].calls;
    expect(call.layers.unrecorded).toBeGreaterThan(480);
  });
});

describe('what counts as a call', () => {
  test('not a failed request, a count of tokens or an embedding', async () => {
    const good = line('good', [user('Hello')]);
    const report = await reportOf([
      { ...good, response: { type: 'error', error: { type: 'overloaded_error' } } },
      { ...good, url: '/v1/messages/count_tokens?beta=true' },
      { request: { model: 'text-embedding-3-small', input: 'Hello' } },
      good,
    ]);
    expect(idsByThread(report)).toEqual([['good']]);
    expect(report.problems.map((problem) => problem.line)).toEqual([1]);
  });

  test('a list of lines in one document, and bodies that are written as text', async () => {
    const { request, response } = line('r', [user('Hello')]);
    const text = JSON.stringify(
      [{ request: JSON.stringify(request), response: JSON.stringify(response) }],
      null,
      2,
    );
    expect((await reportOf(text)).totals).toMatchObject({ calls: 1, inputTokens: 20, basis: 'billed' });
  });
});

describe('sizes that other tools get wrong', () => {
  const tools = (count, more = {}) =>
    Array.from({ length: count }, (_, index) => ({
      name: `tool_${index}`,
      description: 'Reads a gauge.',
      input_schema: { type: 'object' },
      ...more,
    }));
  const layersOf = async (request) =>
    (await reportOf([{ request: { model: 'claude-sonnet-4-5', messages: [user('Hello')], ...request } }]))
      .threads[0].calls[0].layers;

  test('sixty tools share one preamble', async () => {
    const [one, two, sixty] = await Promise.all(
      [1, 2, 60].map(async (count) => (await layersOf({ tools: tools(count) })).tools),
    );
    expect(sixty).toBeLessThan(one + 59 * (two - one + 2));
    expect(two - one).toBeLessThan(one / 4);
  });

  test('deferred tools are not in the window', async () => {
    const loaded = (await layersOf({ tools: tools(1) })).tools;
    const withDeferred = await layersOf({ tools: [...tools(1), ...tools(428, { defer_loading: true })] });
    expect(withDeferred.tools).toBeLessThan(loaded * 2);
  });

  // The header of a PNG of 200 × 100 pixels, and then far more characters than it costs tokens.
  const header = Buffer.from('89504e470d0a1a0a0000000d49484452000000c80000006408060000', 'hex');
  const data = Buffer.concat([header, Buffer.alloc(90_000, 7)]).toString('base64');

  test.each([
    [
      'an Anthropic tool result',
      { type: 'tool_result', content: [{ type: 'image', source: { type: 'base64', data } }] },
    ],
    ['OpenAI', { type: 'image_url', image_url: { url: `data:image/png;base64,${data}` } }],
    ['OpenTelemetry', { type: 'blob', modality: 'image', content: data }],
    ['the AI SDK', { type: 'image', image: data }],
    [
      'an AI SDK tool result',
      {
        type: 'tool-result',
        output: { type: 'content', value: [{ type: 'media', data, mediaType: 'image/png' }] },
      },
    ],
    ['LangChain', { type: 'image', base64: data, mime_type: 'image/png' }],
    ['Bedrock', { image: { format: 'png', source: { bytes: data } } }],
  ])('an image in the form of %s is sized by its pixels', async (_, part) => {
    const window = await windowAt(await profileOf(JSON.stringify([user([part]), assistant('A gull.')])));
    expect(window.map(({ label }) => label)).toContain('Image, 200 × 100');
    expect(window.reduce((sum, { tokens }) => sum + tokens, 0)).toBeLessThan(500);
  });
});
