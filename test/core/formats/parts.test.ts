import fc from 'fast-check';
import { expect, test } from 'vitest';
import { partAt } from '../../../src/core/formats/reader/parts';

function recordOf(text) {
  const bytes = Buffer.from(text);
  const source = { file: 'f', line: 1, byteOffset: 0, byteLength: bytes.length };
  return { value: JSON.parse(text.replace('\uFEFF', '')), source, bytes };
}

function expectTruePlaces(record, all) {
  const { value, source } = record;
  const own = all.toString('utf8', source.byteOffset, source.byteOffset + source.byteLength);
  expect(JSON.parse(own.replace(/^\uFEFF/, ''))).toEqual(value);
  expect(source.line).toBe(all.toString('utf8', 0, source.byteOffset).split('\n').length);
  if (typeof value !== 'object' || value === null) return;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value))
    expectTruePlaces(partAt(record, key), all);
}

test('every part of a document has its own bytes and line', () => {
  const layout = fc.record({
    indent: fc.constantFrom(0, 2, '\t'),
    lineEnd: fc.constantFrom('\n', '\r\n'),
    mark: fc.constantFrom('', '\uFEFF'),
  });
  const awkward = ['a"b\\', '{[,:]}', 'é😀'];
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'grapheme' }), layout, (value, { indent, lineEnd, mark }) => {
      const text = JSON.stringify({ awkward, value }, null, indent).replaceAll('\n', lineEnd);
      const record = recordOf(mark + text);
      expectTruePlaces(record, record.bytes);
    }),
  );
});

test('parts after a large container, which is passed over, keep their lines', () => {
  const large = { rows: ['x'.repeat(70_000), { inner: ['y'.repeat(70_000)] }, 1] };
  const record = recordOf(JSON.stringify({ large, again: [large], last: [true] }, null, 2));
  expectTruePlaces(record, record.bytes);
});

test('a key that is written twice gives the value that JSON keeps', () => {
  const part = partAt(recordOf('{\n"a": 1,\n"\\u0061": 2\n}'), 'a');
  expect([part.value, part.source.line]).toEqual([2, 3]);
});
