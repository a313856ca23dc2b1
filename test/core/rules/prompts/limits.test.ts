import { expect, test } from 'vitest';
import { loadOf } from '../../../../src/core/prompts/clients';
import { keyOf } from '../../../../src/core/prompts/clients/servers';
import { lintPaths } from '../../../../src/engine/prompts';
import { openWorkspace, realPathOf } from '../../../../src/engine/prompts/disk';
import { Sizer } from '../../../../src/core/prompts/sizer';
import { DEFAULT_SETTINGS } from '../../../../src/core/model/settings';
import { leastCachedTokens } from '../../../../src/core/prompts/prefix';
import { project, prose, skill } from '../../../support/prompts';

const sizer = new Sizer(DEFAULT_SETTINGS.promptModel);
/** One line of about so many tokens. */
const words = (tokens) =>
  'ledger '.repeat(Math.round((tokens * 100) / sizer.count('ledger '.repeat(100)))).trim();
const lines = (count, chars) =>
  Array.from({ length: count }, (_, n) => `Ledger ${n} `.padEnd(chars, 'x')).join('\n');
const twice = (text) => ({ 'CLAUDE.md': `@a.md\n${text}`, 'a.md': text });
const unused = (tokens) => [
  { name: 'a', description: 'Finds.', inputSchema: { $defs: { a: { description: words(tokens) } } } },
];
const rules = (count) => Array.from({ length: count }, (_, n) => `NEVER round refund ${n}.`).join('\n\n');

// Each row gives the files for a size, a size on each side of a limit, and the findings there.
test.each([
  [
    'stable text after a clock',
    (n) => ({ 'a.jinja': `${prose(120)}\n{{ now }} ${words(n)}` }),
    [90, 'info'],
    [110, 'warning'],
  ],
  ['the default budget', (n) => ({ 'CLAUDE.md': words(n) }), [9500, ''], [10_500, 'info']],
  ['repeated text for a note', (n) => twice(words(n)), [45, ''], [55, 'info']],
  ['repeated text for a warning', (n) => twice(words(n)), [185, 'info'], [215, 'warning']],
  ['the length of a repeated line', (n) => twice(lines(3, n)), [39, ''], [40, 'info']],
  [
    'a skill in a compaction',
    (n) => ({ '.claude/skills/a/SKILL.md': skill('a', 'Audits.', words(n)) }),
    [5700, ''],
    [6300, 'info'],
  ],
  [
    'the share of a copy',
    (n) => ({ 'CLAUDE.md': prose(n), 'AGENTS.md': prose(10) }),
    [7, 'warning'],
    [8, ''],
  ],
  [
    'the length of a pointer',
    (n) => ({ 'CLAUDE.md': 'Hi.', 'AGENTS.md': 'Read CLAUDE.md'.padEnd(n, '.') }),
    [499, ''],
    [500, 'warning'],
  ],
  ['unused definitions', (n) => ({ 'a.json': unused(n) }), [1, ''], [30, 'warning']],
  [
    'a text in YAML',
    (n) => ({ 'a.yaml': `system: ${'At {{ now }} '.padEnd(n, 'x')}` }),
    [79, ''],
    [80, 'info'],
  ],
  [
    'buried rules in a file',
    (n) => ({ 'CLAUDE.md': `${prose(120)}\n\n${rules(n)}\n\n${prose(120, 'bill')}` }),
    [3, 'info info info'],
    [4, 'info info info'],
  ],
  [
    'findings in a file',
    (n) => ({ 'CLAUDE.md': '@gone.md\n'.repeat(n) }),
    [10, 'warning '.repeat(10).trim()],
    [11, 'warning '.repeat(10).trim()],
  ],
])('the limit on %s', async (_, filesOf, ...sides) => {
  for (const [size, expected] of sides) {
    const files = filesOf(size);
    const findings = await project(files).lint(...Object.keys(files));
    expect(findings.map(({ severity }) => severity).join(' '), `at ${size}`).toBe(expected);
  }
});

test('a model without known cache rules is taken to cache from 1,024 tokens', () => {
  expect(leastCachedTokens('made-up-model')).toBe(1024);
});

test("a measured server counts toward the budget, under the client's name", async () => {
  const { root, atHome } = project({
    'GEMINI.md': 'Hi.',
    '.gemini/settings.json': { mcpServers: { shop: { command: 'shop' } } },
  });
  const options = { isTrusted: false, startupTokens: 100, measurements: new Map() };
  const lint = () => atHome(async () => (await lintPaths([], options)).findings);
  expect(await lint()).toEqual([]);
  const [server] = await atHome(() =>
    loadOf(openWorkspace(root, options), 'gemini-cli', realPathOf(root)).servers.values(),
  );
  options.measurements.set(keyOf(server), {
    tools: [{ name: 'find', description: words(900), inputSchema: {} }],
    instructions: '',
  });
  expect(await lint()).toMatchObject([
    { rule: 'over-budget', title: expect.stringContaining('Gemini CLI starts with') },
  ]);
});
