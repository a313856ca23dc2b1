import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonPieces } from '../../src/cli/json-pieces';

test('the pieces of any value join to its JSON', () => {
  const long = fc
    .tuple(fc.jsonValue({ maxDepth: 1 }), fc.nat(1200))
    .map(([item, length]) => Array.from({ length }, () => item));
  const field = fc.oneof(fc.jsonValue(), long, fc.constant(undefined));
  fc.assert(
    fc.property(
      fc.dictionary(fc.string(), fc.oneof(field, fc.array(fc.record({ calls: field })))),
      (value) => {
        expect([...jsonPieces(value)].join('')).toBe(JSON.stringify(value));
      },
    ),
  );
});
