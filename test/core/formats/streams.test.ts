import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wholeResponse } from '../../../src/core/formats/logs/streams';

const stream = (events) => events.map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`).join('');
const chunk = (delta) => ({ id: 'c', model: 'gpt-4.1', choices: [{ index: 0, delta }] });

test('a chat stream gives its text, its parallel calls and its usage, however it was cut', () => {
  fc.assert(
    fc.property(fc.array(fc.string(), { minLength: 1 }), (pieces) => {
      const events = [
        chunk({ tool_calls: ['a', 'b'].map((id, index) => ({ index, id, function: { name: id } })) }),
        ...pieces.map((text) =>
          chunk({ content: text, tool_calls: [{ index: 1, function: { arguments: text } }] }),
        ),
        { id: 'c', choices: [], usage: { prompt_tokens: 9 } },
      ];
      const text = pieces.join('');
      const tool_calls = [
        { id: 'a', function: { name: 'a' } },
        { id: 'b', function: { name: 'b', arguments: text } },
      ];
      const whole = {
        id: 'c',
        model: 'gpt-4.1',
        usage: { prompt_tokens: 9 },
        choices: [{ message: { content: text, tool_calls } }],
      };
      expect(wholeResponse(`${stream(events)}data: [DONE]`)).toEqual(whole);
      expect(wholeResponse(events)).toEqual(whole);
    }),
  );
});

test("Anthropic's input comes from the start of a stream, and its output from the end", () => {
  const events = [
    { type: 'message_start', message: { id: 'm', usage: { input_tokens: 40, output_tokens: 1 } } },
    { type: 'content_block_start', index: 0, content_block: { type: 'thinking', thinking: '' } },
    { type: 'content_block_delta', index: 0, delta: { thinking: 'Tides.' } },
    { type: 'content_block_delta', index: 0, delta: { signature: 's' } },
    { type: 'message_delta', usage: { output_tokens: 7 } },
    { type: 'message_delta', usage: { input_tokens: null, output_tokens: 30 } },
  ];
  expect(wholeResponse(stream(events))).toEqual({
    id: 'm',
    usage: { input_tokens: 40, output_tokens: 30 },
    content: [{ type: 'thinking', thinking: 'Tides.', signature: 's' }],
  });
});

test('a Responses stream whose last event lists no output has the items that were finished', () => {
  const item = { type: 'function_call', name: 'tide' };
  const events = [
    { type: 'response.created', response: { id: 'r', usage: null } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: 'r', output: [], usage: { input_tokens: 8 } } },
  ];
  expect(wholeResponse(stream(events))).toEqual({ id: 'r', output: [item], usage: { input_tokens: 8 } });
});

test('a stream that was cut off keeps what had arrived', () => {
  const text = stream([chunk({ content: 'High ' }), chunk({ content: 'tide' })]).slice(0, -15);
  expect(wholeResponse(text).choices[0].message.content).toBe('High ');
});
