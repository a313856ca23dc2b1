import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Document } from '../../../src/core/prompts/document';
import { countSyntaxErrors, grammarFor, treeOf } from '../../../src/core/prompts/source/syntax';

const repeated = (part) => Array.from({ length: 60 }, (_, n) => part(n)).join('');
const FILES = {
  'a.ts': repeated(
    (n) => `function p${n}(a: Shelf) {\n  if (a) a++;\n  return \`Count \${a} crates.\`;\n}\n`,
  ),
  'a.py': repeated(
    (n) => `def p${n}(a):\n    if a:\n        a += 1\n    return f"""Count {a} crates."""\n\n`,
  ),
};
const TYPED = ['', 'x', ' ', '\n', '    ', '`', '"""', '{', '}', '(', '#', '/*', '//'];

function nodesOf(document, grammar) {
  const nodes = [];
  treeOf(document, grammar).iterate({ enter: ({ name, from, to }) => void nodes.push(name + from + to) });
  return nodes.join();
}

test.each(Object.entries(FILES))(
  'edits of %s, and their undoing, give the tree of a fresh parse',
  async (file, text) => {
    const grammar = await grammarFor(file);
    const property = fc.property(
      fc.nat(text.length),
      fc.nat(4),
      fc.constantFrom(...TYPED),
      (at, cut, typed) => {
        let document;
        for (const version of [text, text.slice(0, at) + typed + text.slice(at + cut), text]) {
          document = new Document(file, version, document);
          const fresh = new Document(file, version);
          const nodes = nodesOf(document, grammar);
          if (countSyntaxErrors(fresh, grammar) === 0) expect(nodes).toBe(nodesOf(fresh, grammar));
        }
      },
    );
    fc.assert(property, { numRuns: 40 });
  },
);

test('what an edit leaves alone is not parsed again', async () => {
  const grammar = await grammarFor('a.ts');
  const before = new Document('a.ts', FILES['a.ts'].repeat(10));
  const partsOf = (tree) => [tree, ...(tree.children ?? []).flatMap(partsOf)];
  const old = new Set(partsOf(treeOf(before, grammar)));
  const after = new Document('a.ts', `x;${before.text}`, before);
  expect(partsOf(treeOf(after, grammar)).some((part) => old.has(part))).toBe(true);
});
