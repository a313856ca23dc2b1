import fc from 'fast-check';
import { expect, test } from 'vitest';
import { emptying } from '../../src/engine/read/unused-member';
import { ClaudeSession } from '../support/claude-session';
import { jsonLines } from '../support/json-lines';
import { reportOf } from '../support/profile';

const shorten = (text) => emptying({ name: 'copy', unlessHolding: 'id' })(Buffer.from(text)).toString();
const PADDING = 'x'.repeat(3000);
const tricky = fc.string({
  unit: fc.constantFrom('"', '\\', '{', '}', '[', ']', ',"copy":{', 'é', 'a'.repeat(20)),
});

test('only the member is emptied, whatever its strings and its neighbours hold', () =>
  fc.assert(
    fc.property(tricky, fc.array(tricky), tricky, (before, inside, after) => {
      const record = { before, PADDING, copy: { inside, nested: { inside } }, after: { after } };
      expect(JSON.parse(shorten(JSON.stringify(record)))).toEqual({ ...record, copy: {} });
    }),
  ));

test('a member that holds the wanted key is kept', () => {
  const line = JSON.stringify({ PADDING, copy: { id: 7 } });
  expect(shorten(line)).toBe(line);
});

test('a line that is cut short, with the next one run into it, is still damaged', () => {
  const line = JSON.stringify({ PADDING, copy: { text: 'a } b " c \\', list: [{}, '}'] }, end: 1 });
  for (let end = PADDING.length; end < line.length; end++)
    expect(() => JSON.parse(shorten(line.slice(0, end) + line))).toThrow(SyntaxError);
});

test.each([
  [999, 0],
  [1000, 1],
])('%i levels inside the member give %i problems', async (levels, problemCount) => {
  const toolUseResult = JSON.parse(`${'{"a":'.repeat(levels)}1${'}'.repeat(levels)}`);
  const session = new ClaudeSession().user('Go.').tool('Bash', { command: 'ls' }, 'ok', { toolUseResult });
  expect((await reportOf(jsonLines(session.reply().records))).problems).toHaveLength(problemCount);
});
