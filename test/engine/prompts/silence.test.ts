import { expect, test } from 'vitest';
import { withIgnored } from '../../../src/engine/prompts/silence';

test.each([
  ['', '{\n  "ignore": [\n    NEW\n  ]\n}\n'],
  ['// Ours', '// Ours\n{\n  "ignore": [\n    NEW\n  ]\n}\n'],
  ['{ "ignore": [{ "file": "a" }] }', '{ "ignore": [{ "file": "a" }, NEW] }'],
  ['{\n\t"rules": {} // Why\n}', '{\n\t"rules": {}, // Why\n\t"ignore": [\n\t\tNEW\n\t]\n}'],
  [
    '{\r\n  "ignore": [\r\n    {"file":"a"} // Vendored\r\n  ]\r\n}',
    '{\r\n  "ignore": [\r\n    {"file":"a"}, // Vendored\r\n    NEW\r\n  ]\r\n}',
  ],
  ['{ "ignore": [\n {}, /* a, b */\n // Last\n] }', '{ "ignore": [\n {}, /* a, b */\n NEW,\n // Last\n] }'],
  ['{ "ignore": [\n {} // a, b\n] }', '{ "ignore": [\n {}, // a, b\n NEW\n] }'],
])('an entry is added to %j, and nothing else changes', (before, after) => {
  const entry = '{ "file": "new" }';
  expect(withIgnored(before, entry)).toBe(after.replace('NEW', entry));
});

test.each(['{ "rules": { "a', '[]', '{ "ignore": 1 }'])('settings such as %j are refused', (text) => {
  expect(() => withIgnored(text, '{}')).toThrow('nothing was silenced');
});
