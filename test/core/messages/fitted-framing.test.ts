import { expect, test } from 'vitest';
import { profileOf, windowAt } from '../../support/profile';

// The size of each block of one made-up request, so that no fitted constant of the framing changes unnoticed.

const schema = { type: 'object', properties: { van: { type: 'string' } } };
const IDS = ['c1', 'c2'];
const ASK = { role: 'user', content: 'Weigh both.' };
const TOOL = { name: 'weigh', description: 'Weighs a van.' };
const INPUT = { van: 'red' };

const REQUESTS = {
  messages: {
    system: 'Be brief.',
    tools: [{ ...TOOL, input_schema: schema }],
    thinking: { type: 'enabled', budget_tokens: 2000 },
    output_config: { format: { type: 'json_schema', schema } },
    messages: [
      ASK,
      {
        role: 'assistant',
        content: [
          { type: 'thinking', thinking: 'Two vans.', signature: 'c2ln' },
          ...IDS.map((id) => ({ type: 'tool_use', id, name: 'weigh', input: INPUT })),
        ],
      },
      {
        role: 'user',
        content: IDS.map((id) => ({
          type: 'tool_result',
          tool_use_id: id,
          content: 'No',
          is_error: id === 'c2',
        })),
      },
    ],
  },
  chat: {
    tools: [{ type: 'function', function: { ...TOOL, parameters: schema } }],
    tool_choice: { type: 'function', function: { name: 'weigh' } },
    response_format: { type: 'json_schema', json_schema: { name: 'weight', schema } },
    messages: [
      ASK,
      {
        role: 'assistant',
        tool_calls: IDS.map((id) => ({ id, function: { name: 'weigh', arguments: JSON.stringify(INPUT) } })),
      },
      ...IDS.map((id) => ({ role: 'tool', tool_call_id: id, content: 'No' })),
    ],
  },
  responses: {
    tools: [{ type: 'function', ...TOOL, parameters: schema }],
    tool_choice: 'required',
    text: { format: { type: 'json_schema', name: 'weight', schema } },
    input: [
      ASK,
      ...IDS.map((id) => ({
        type: 'function_call',
        call_id: id,
        name: 'weigh',
        arguments: JSON.stringify(INPUT),
      })),
      ...IDS.map((id) => ({ type: 'function_call_output', call_id: id, output: 'No' })),
    ],
  },
};

test('the blocks of a request with tools, parallel calls and an output schema keep their fitted sizes', async () => {
  const lines = [];
  for (const [api, model] of [
    ['messages', 'claude-sonnet-4-6'],
    ['messages', 'claude-opus-4-7'],
    ['messages', 'claude-opus-5'],
    ['chat', 'gpt-4o'],
    ['chat', 'gpt-5.2'],
    ['responses', 'gpt-4o'],
    ['responses', 'gpt-5.2'],
  ]) {
    const window = await windowAt(await profileOf([{ request: { model, ...REQUESTS[api] } }]));
    lines.push(`${api} ${model}: ${window.map(({ tokens }) => tokens).join(' ')}`);
  }
  expect(lines).toMatchInlineSnapshot(`
    [
      "messages claude-sonnet-4-6: 497 46 4 144 33 8 18 74 44 18 23",
      "messages claude-opus-4-7: 675 59 6 185 35 11 20 103 56 16 19",
      "messages claude-opus-5: 286 59 6 185 33 8 20 83 39 13 19",
      "chat gpt-4o: 16 19 9 24 3 8 33 14 5 5",
      "chat gpt-5.2: 98 19 24 1 9 38 18 6 6",
      "responses gpt-4o: 10 19 9 22 3 8 19 19 5 5",
      "responses gpt-5.2: 15 19 22 1 9 24 24 6 6",
    ]
  `);
});
