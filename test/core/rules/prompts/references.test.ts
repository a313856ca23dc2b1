import { expect, test } from 'vitest';
import { brief, project, skill } from '../../../support/prompts';

const REPOSITORY = {
  '.gitignore': 'src/secrets.ts\n',
  'package.json': { scripts: { test: 'vitest' } },
  'src/cart.ts': '',
  'src/billing/tax.ts': '',
  'web/package.json': { scripts: { serve: 'vite' } },
  'web/src/page.tsx': '',
};
const lint = (text, name = 'CLAUDE.md', others = {}) =>
  project({ ...REPOSITORY, ...others, [name]: text }).lint();

test.each([
  'Prices are in `src/billing/prices.ts`.',
  'Prices are in src/billing/prices.ts.',
  'Start at `src/prices.ts:12`.',
  'Orders live in `src/orders/`.',
  'Read [the guide](docs/guide.md#start).',
  'Run `npm run check` first.',
  '```sh\npnpm test:fast # Generate a report\n```',
])('%j is stale', async (text) => {
  expect(await lint(text)).toMatchObject([{ rule: 'stale-reference', severity: 'warning' }]);
});

test.each([
  'See `src/cart.ts`, `src/cart`, `src/page.tsx` and [tax](./src/billing/tax.ts).',
  'A handler goes in `src/<name>.ts`, `src/{a}.ts`, `src/**/a.ts` or `src/my-feature.ts`.',
  'Keys are in `src/secrets.ts`, and bundles in `src/dist/app.js`.',
  'Name it after its job, e.g. `src/refund.ts`.',
  'Create `src/refund.ts`.',
  'Examples:\n\n- `src/refund.ts`\n- `src/order.ts`',
  '## Sample\n\nEdit `src/refund.ts`.',
  '```\nsrc/refund.ts\n```\n\n<!-- src/refund.ts -->',
  'Use `react-dom/client.js`, the branch `src2/fix` and https://shop.example/src/a.ts.',
  'Run `npm run test`, `npm run serve`, `pnpm install` and `npm run lint -w other`.',
])('%j is not', async (text) => {
  expect(await lint(text)).toEqual([]);
});

test('a file that has moved is named, and a skill gets only a note', async () => {
  const [moved] = await lint('Tax is in `src/tax.ts`.');
  expect(moved.remedy).toContain('src/billing/tax.ts');
  const name = '.claude/commands/a.md';
  expect(brief(await lint('Read `src/billing/vat.ts` and `src/app.ts`.', name))).toEqual([
    `info stale-reference ${name}:1`,
  ]);
});

test('a manifest that cannot be read proves no script missing', async () => {
  expect(await lint('Run `npm run check`.', 'CLAUDE.md', { 'package.json': '' })).toEqual([]);
});

test('an import of code is missing where its folder is there, and a package is no import', async () => {
  expect(brief(await lint('Types: @src/gone.ts\nUse @shop/core.js.'))).toEqual([
    'warning broken-import CLAUDE.md:1',
  ]);
});

test('each file is judged by its nearest settings, wherever the check starts', async () => {
  const workspace = project({
    'CLAUDE.md': '@gone.md',
    '.ctxprof.json': { rules: { 'broken-import': 'info' } },
    'a/CLAUDE.md': '@gone.md',
    'a/.ctxprof.json': { rules: { 'broken-import': 'error' } },
  });
  const expected = ['info broken-import CLAUDE.md:1', 'error broken-import a/CLAUDE.md:1'];
  expect(brief(await workspace.lint())).toEqual(expected);
  expect(brief(await workspace.lint('a'))).toEqual(expected);
});

test.each([
  ['.claude/skills/audit.md', 1],
  ['.claude/skill/audit/SKILL.md', 1],
  ['.claude/audit/SKILL.md', 1],
  ['.claude/skills/README.md', 0],
  ['.claude/skills/audit/SKILL.md', 0],
])('a skill at %s gets %i finding for where it lies', async (path, count) => {
  expect(brief(await lint(skill('audit'), path))).toEqual(
    Array(count).fill(`warning invalid-skill ${path}:1`),
  );
});
