import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { withJsonValue } from '../../../src/core/agents/json-edit';

test.each([
  ['', '{\n  "b": 2\n}\n'],
  ['// none yet', '// none yet\n{\n  "b": 2\n}\n'],
  ['{"a":1}', '{"a":1, "b": 2}'],
  ['{\n    "a": 1, // one\n}', '{\n    "a": 1, // one\n    "b": 2\n}'],
  ['{\n  "b": /* old */ 1\n}', '{\n  "b": /* old */ 2\n}'],
])('a key is set in %j', (before, after) => {
  expect(withJsonValue(before, ['b'], 2)).toBe(after);
});

test('a new key only adds to the text, however that is laid out', () => {
  const gap = fc.constantFrom('', ' ', '\n  ', '\r\n\t', ' // a, }\n', '/* , */');
  const texts = fc
    .tuple(fc.array(gap, { minLength: 6, maxLength: 6 }), fc.constantFrom('', ','))
    .map(([[a, b, c, d, e, f], comma]) => `${a}{${b}"a":${c}[1]${d}${comma}${e}}${f}`);
  fc.assert(
    fc.property(texts, (before) => {
      const after = withJsonValue(before, ['b'], { c: ['"'] });
      const errors = [];
      expect([parse(after, errors, { allowTrailingComma: true }), errors]).toEqual([
        { a: [1], b: { c: ['"'] } },
        [],
      ]);
      let at = 0;
      for (const character of before) expect((at = after.indexOf(character, at) + 1)).toBeGreaterThan(0);
    }),
  );
});
