import { expect, test } from 'vitest';
import { labelOf } from '../../../src/core/messages/labels';
import { describeToolCall } from '../../../src/core/messages/tools';
import { preview } from '../../../src/core/wording/quantities';

test.each([
  ['exec_command', { cmd: "nl -ba /depot/src/crate.ts | sed -n '40,90p'" }, 'Read src/crate.ts:40-90'],
  ['Bash', { command: 'cat notes.md' }, 'Read notes.md'],
  ['Bash', { command: 'cat a.md > b.md' }, 'Bash cat a.md > b.md'],
  ['Bash', { command: "sed -n -i '1,2p' a.md" }, "Bash sed -n -i '1,2p' a.md"],
  ['exec_command', { cmd: 'cd /depot/src && make all' }, 'Run make all'],
  ['read_file', { file_path: '/depot/a.ts' }, 'Read a.ts'],
  ['mcp__scale__weigh', { query: 'crate 7' }, 'scale: weigh crate 7'],
  ['get_order', { query: '17' }, 'get_order 17'],
])('%s %j is called %s', (name, input, label) => {
  expect(describeToolCall(name, input, '/depot').label).toBe(label);
});

test.each([
  ['system', '<working_style># Working style\nBe brief.', 'System text: working style'],
  ['system', '## Depot rules\nBe brief.', 'System text: Depot rules'],
  ['system', 'Be brief.', 'Be brief.'],
  ['user', '<task>Count the crates.</task>', '<task>Count the crates.</task>'],
])('a %s text %j is called %s', (layer, text, label) => {
  expect(labelOf({ layer, kind: 'text', text })).toBe(label);
});

test("a label that is cut keeps its file's name", () => {
  expect(preview('Read packages/depot/src/labels/print.ts:1-9', 30)).toBe('Read packages/de…/print.ts:1-9');
  expect(preview('Bash make all the crates now 2>/dev/null', 20)).toBe('Bash make all the c…');
});
