import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseBytes } from '../../src/engine/read/large-json';

function outcomeOf(parse) {
  try {
    return JSON.stringify(parse());
  } catch {
    return 'refused';
  }
}

function expectSameInPieces(text) {
  const bytes = Buffer.from(text);
  expect(outcomeOf(() => parseBytes(bytes, 0))).toBe(
    outcomeOf(() => JSON.parse(new TextDecoder().decode(bytes))),
  );
}

const documents = fc
  .tuple(fc.jsonValue({ stringUnit: 'binary' }), fc.nat(2))
  .map(([value, indent]) => JSON.stringify([value, { value }], null, indent));

test('a document that is parsed in pieces has the same value', () =>
  fc.assert(fc.property(documents, (text) => expectSameInPieces(text))));

test('a damaged one is refused in pieces just when it is refused whole', () =>
  fc.assert(
    fc.property(
      documents,
      fc.nat(),
      fc.nat(2),
      fc.constantFrom('', ...'[]{},:"\\ 1é\uFEFF'.split('')),
      (text, at, cut, added) =>
        expectSameInPieces(text.slice(0, at % text.length) + added + text.slice((at % text.length) + cut)),
    ),
    { numRuns: 2000 },
  ));

test.each([
  '\uFEFF {"a": [1]}\r\n',
  '{"__proto__": {"a": 1}, "b": 2, "b": 3}',
  '[1][2]',
  '[1,]',
  '{"a" 1}',
  '{1: 2}',
  '[0,[1]1]',
])('and so with %j', (text) => expectSameInPieces(text));
