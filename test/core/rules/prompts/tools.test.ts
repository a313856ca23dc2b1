import fc from 'fast-check';
import { expect, test } from 'vitest';
import { project, prose } from '../../../support/prompts';

const schema = (properties = {}) => ({ type: 'object', properties });
const tool = (name, extra = {}) => ({
  name,
  description: `Finds one ${name} by its number.`,
  inputSchema: schema(),
  ...extra,
});
const many = (count, extra = {}) => Array.from({ length: count }, (_, n) => tool(`t${n}`, extra));
const lint = async (value) =>
  (await project({ 'a.json': value }).lint('a.json'))
    .map(({ severity, rule }) => `${severity} ${rule}`)
    .join();
const long = 'word '.repeat(4000);

test.each([
  [{ tools: many(50) }, ''],
  [{ result: { tools: many(51) } }, 'info too-many-tools'],
  [many(101), 'info too-many-tools'],
  [
    many(101).map(({ inputSchema, ...rest }) => ({ ...rest, input_schema: inputSchema })),
    'warning too-many-tools',
  ],
  [{ tools: many(101, { defer_loading: true }) }, ''],
  [[tool('order'), tool('Order', { description: 'Another.' })], 'warning overlapping-tools'],
  [[{ type: 'function', function: { name: 'a', parameters: schema() } }], 'warning vague-tool'],
  [{ tools: [{ functionDeclarations: [{ name: 'a', parameters: schema() }] }] }, 'warning vague-tool'],
  [[tool('a', { inputSchema: schema({ data: { type: 'string' } }) })], 'warning vague-tool'],
  [[tool('a', { inputSchema: schema({ data: { description: 'CSV' }, id: { type: 'string' } }) })], ''],
  [[tool('a', { description: 'x'.repeat(4096) })], ''],
  [[tool('a', { description: 'x'.repeat(4097) })], 'info tool-description-cut'],
  [[tool('a', { description: 'x'.repeat(16_384) })], 'info tool-description-cut'],
  [[tool('a', { description: 'x'.repeat(16_385) })], 'warning tool-description-cut'],
  [[{ name: 'a', description: long, input_schema: schema() }], ''],
  [[{ name: 'deploy', parameters: { region: 'north' } }], ''],
  [[tool('a', { inputSchema: { $defs: { a: { $anchor: 'x', description: prose(3) } }, $ref: '#x' } })], ''],
])('tool list %#', async (value, expected) => {
  expect(await lint(value)).toBe(expected);
});

test('dropping unused definitions keeps exactly those that a reference leads to', async () => {
  const name = fc.constantFrom('a', 'b', 'c', 'd');
  const references = fc.uniqueArray(name, { maxLength: 2 });
  const refer = (names) => ({
    description: prose(3),
    anyOf: names.map((own) => ({ $ref: `#/$defs/${own}` })),
  });
  await fc.assert(
    fc.asyncProperty(
      references,
      fc.record({ a: references, b: references, c: references, d: references }),
      fc.boolean(),
      async (roots, links, isFirst) => {
        const $defs = Object.fromEntries(Object.entries(links).map(([own, names]) => [own, refer(names)]));
        const workspace = project({
          'a.json': [
            tool('a', { inputSchema: isFirst ? { $defs, ...refer(roots) } : { ...refer(roots), $defs } }),
          ],
        });
        for (const finding of await workspace.lint('a.json')) workspace.apply(finding.fixes[0]);
        const reached = new Set(roots);
        for (const own of reached) for (const next of links[own]) reached.add(next);
        const [{ inputSchema }] = JSON.parse(workspace.read('a.json'));
        expect(Object.keys(inputSchema.$defs ?? {})).toEqual([...reached].sort());
      },
    ),
    { numRuns: 30 },
  );
});

test('only what is sent counts, and not the rest of a dump', async () => {
  const tokensOf = async (extra) =>
    (await project({ 'a.json': [tool('a', extra)] }).profile('a.json')).budget.tokens;
  expect(await tokensOf({ outputSchema: schema({ a: { description: long } }), icons: [long] })).toBe(
    await tokensOf({}),
  );
});
