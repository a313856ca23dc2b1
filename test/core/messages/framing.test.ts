import fc from 'fast-check';
import { computeChatCompletionTokenCount } from 'gpt-tokenizer/functionCalling';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, it } from 'vitest';
import { declarationOf } from '../../../src/core/messages/rendering/typescript-tools';
import { reportOf } from '../../support/profile';

const HELLO = [{ role: 'user', content: 'Hello' }];
const SCHEMA = {
  type: 'object',
  properties: { id: { type: 'string', description: 'Its number' } },
  required: ['id'],
};
const TOOL = { name: 'find_order', description: 'Finds one order', input_schema: SCHEMA };

const callOf = async (request) => (await reportOf([{ request }])).threads[0].calls[0];
const added = async (request, change) =>
  (await callOf({ ...request, ...change })).inputTokens - (await callOf(request)).inputTokens;

describe('Claude', () => {
  it.each([
    ['claude-haiku-4-5', 7, 3],
    ['claude-opus-4-7', 11, 5],
    ['claude-opus-5', 6, 2],
  ])('%s frames a request with %i tokens and a further turn with %i', async (model, request, turn) => {
    const say = (role) => ({ role, content: 'a' });
    expect((await callOf({ model, messages: [say('user')] })).inputTokens).toBe(request + 1);
    expect(
      await added({ model, messages: [say('user')] }, { messages: [say('user'), say('assistant')] }),
    ).toBe(turn + 1);
  });

  // The difference between the two preambles on Anthropic's pricing page.
  it.each([
    ['claude-sonnet-4-20250514', 315 - 313],
    ['claude-haiku-4-5-20251001', 588 - 496],
    ['claude-opus-4-7', 804 - 675],
    ['claude-sonnet-5', 474 - 354],
    ['claude-3-opus-20240229', 288 - 533],
  ])('%s charges %i for forcing a call', async (model, tokens) => {
    expect(await added({ model, messages: HELLO, tools: [TOOL] }, { tool_choice: { type: 'any' } })).toBe(
      tokens,
    );
  });

  it('pays for escapes in tool definitions only before 4.6', async () => {
    const change = { tools: [{ ...TOOL, description: 'Находит один заказ по номеру' }] };
    const cost = (model) => added({ model, messages: HELLO, tools: [TOOL] }, change);
    expect(await cost('claude-sonnet-4-5')).toBeGreaterThan(50);
    expect(await cost('claude-sonnet-4-6')).toBeLessThan(15);
  });

  it('adds the published size of the bash tool', async () => {
    const tools = [TOOL, { type: 'bash_20250124', name: 'bash' }];
    expect(await added({ model: 'claude-opus-5', messages: HELLO, tools: [TOOL] }, { tools })).toBe(325);
  });

  it('keeps the framing of a turn whose thinking is dropped', async () => {
    const answer = { type: 'text', text: 'Hi' };
    const talk = (...content) => ({ messages: [...HELLO, { role: 'assistant', content }, ...HELLO] });
    const thought = { type: 'thinking', thinking: 'A greeting.', signature: 'c2ln' };
    expect(await added({ model: 'claude-haiku-4-5', ...talk(answer) }, talk(thought, answer))).toBe(0);
  });
});

describe('OpenAI', () => {
  const definition = { name: TOOL.name, description: TOOL.description, parameters: SCHEMA };

  it("agrees with gpt-tokenizer's own count of a chat", async () => {
    const messages = [
      { role: 'system', content: 'Be brief' },
      ...HELLO,
      { role: 'assistant', content: 'Hi' },
      ...HELLO,
    ];
    const call = await callOf({ model: 'gpt-4o', messages });
    expect([call.basis, call.inputTokens]).toEqual([
      'counted',
      computeChatCompletionTokenCount({ messages }, countTokens),
    ]);
  });

  it('calls a request with tools an estimate, since their rendering is inferred', async () => {
    const tools = [{ type: 'function', function: definition }];
    const call = await callOf({ model: 'gpt-4o', messages: HELLO, tools });
    const peerTokens = computeChatCompletionTokenCount(
      { messages: HELLO, functions: [definition] },
      countTokens,
    );
    expect(call.basis).toBe('estimated');
    expect(Math.abs(call.inputTokens - peerTokens)).toBeLessThanOrEqual(2);
  });

  it("is not shown an output schema's required keys", async () => {
    const format = (schema) => ({ text: { format: { type: 'json_schema', name: 'order', schema } } });
    const request = { model: 'gpt-5', input: 'Hello', ...format(SCHEMA) };
    expect(await added(request, format({ ...SCHEMA, required: undefined }))).toBe(0);
    expect(await added(request, { text: undefined })).toBeLessThan(-20);
  });

  it('sees a tool as a TypeScript declaration', () => {
    const schema = {
      type: 'object',
      properties: {
        status: { title: 'Status', description: 'Which to list', enum: ['open', 'sent'] },
        limit: { type: ['integer', 'null'], default: 20 },
        shelves: { type: 'array', items: { $ref: '#/$defs/shelf' } },
      },
      required: ['status'],
      $defs: {
        shelf: { type: 'object', properties: { row: { type: 'number' }, above: { $ref: '#/$defs/shelf' } } },
      },
    };
    expect(
      declarationOf({ name: 'list', description: 'Lists orders.', schema, sent: {} }).split('\n'),
    ).toEqual([
      ' Lists orders.',
      'type list = (_: {',
      '// Status',
      '//',
      '// Which to list',
      'status: "open" | "sent",',
      'limit?: number | null, // default: 20',
      'shelves?: { row?: number, above?: any }[],',
      '}) => any;',
      '',
      '',
    ]);
  });

  it('stops writing out references that double at each level', () => {
    const pair = (level) => ({
      type: 'object',
      properties: { a: { $ref: `#/$defs/${level}` }, b: { $ref: `#/$defs/${level}` } },
    });
    const schema = {
      ...pair(0),
      $defs: Array.from({ length: 60 }, (_, level) => level).reduce(
        (all, level) => ({ ...all, [level]: pair(level + 1) }),
        {},
      ),
    };
    expect(declarationOf({ name: 'deep', schema, sent: {} }).length).toBeLessThan(1e6);
  });
});

it('sizes a tool of any schema, for every provider', async () => {
  const keyword = fc.constantFrom(
    'type',
    'properties',
    'items',
    'anyOf',
    'enum',
    '$ref',
    'required',
    'default',
    'title',
  );
  const { schema } = fc.letrec((tie) => ({
    schema: fc.dictionary(keyword, tie('value'), { maxKeys: 4 }),
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('object', 'array', '#', '#/items', null, 3),
      tie('schema'),
      fc.array(tie('schema'), { maxLength: 2 }),
    ),
  }));
  const model = fc.constantFrom('claude-haiku-4-5', 'gpt-5', 'gemini-2.0-flash', 'gemini-3-flash');
  await fc.assert(
    fc.asyncProperty(schema, model, async (parameters, id) => {
      const { layers } = await callOf({
        model: id,
        messages: HELLO,
        tools: [{ type: 'function', function: { name: 'any_tool', parameters } }],
      });
      expect(layers.tools).toBeGreaterThan(0);
    }),
    { numRuns: 40 },
  );
});
