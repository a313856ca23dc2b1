import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { project, prose } from '../../support/prompts';

const FRAGMENTS = [
  '---\n',
  'globs: ',
  'paths: [',
  '*.ts',
  'name: ',
  'description: |\n',
  '# ',
  '```',
  '<!--',
  '-->',
  '@a.md',
  '\n',
  '\r\n',
  ' ',
  '{{',
  '}}',
  '{%',
  '%}',
  '{#',
  '{{#if a}}',
  '{{/if}}',
  '{% else %}',
  '{% include "a.jinja" %}',
  '{{ now }}',
  'é😀',
  'prompt',
  ' = ',
  ' += ',
  '`',
  '${',
  '}',
  'f"""',
  '"',
  '(',
  ')',
  '=>',
  'def prompt():',
  'return ',
  'Date.now()',
  'system:',
  '[',
  ']',
  '{',
  ',',
  ':',
  '"tools":',
  '"name":"a"',
  '"inputSchema":',
  '"$defs":',
  '"mcpServers":',
  'null',
  prose(12),
];
const NAMES = [
  'CLAUDE.md',
  'AGENTS.md',
  'GEMINI.md',
  '.claude/rules/a.md',
  '.cursor/rules/a.mdc',
  '.github/skills/a/SKILL.md',
  '.mcp.json',
  '.codex/config.toml',
  'a.jinja',
  'a.yaml',
  'a.ts',
  'a.py',
  'a.json',
];
const halfTyped = fc
  .array(fc.constantFrom(...FRAGMENTS), { maxLength: 40, size: 'max' })
  .map((parts) => parts.join(''));

test('half-typed files never crash, and every range lies in its file', async () => {
  await fc.assert(
    fc.asyncProperty(halfTyped, async (text) => {
      const workspace = project(Object.fromEntries(NAMES.map((name) => [name, text])));
      const lines = text.split(/\r\n?|\n/);
      for (const finding of await workspace.lint(...NAMES)) {
        for (const { line, column, endLine, endColumn } of [
          finding,
          ...finding.fixes.flatMap(({ edits }) => edits),
        ]) {
          expect(endLine - line || endColumn - column).toBeGreaterThanOrEqual(0);
          expect(endColumn).toBeLessThanOrEqual(lines[endLine - 1].length + 1);
        }
      }
    }),
  );
});

test('a byte order mark and CRLF change no finding and no size', async () => {
  const files = {
    'CLAUDE.md': `# A\n\nSee @gone.md\n${prose(5)}`,
    '.claude/rules/a.md': '---\nglobs: a: b\n---\nGo.\n',
    'a.jinja': `{{ now }}\n${prose(12)}`,
  };
  const resultOf = async (save) => {
    const workspace = project(
      Object.fromEntries(Object.entries(files).map(([name, text]) => [name, save(text)])),
    );
    const findings = await workspace.lint(...Object.keys(files));
    expect(findings).toHaveLength(3);
    return JSON.stringify([findings, (await workspace.profile('.')).budget]).replaceAll(workspace.root, '');
  };
  // A fix writes the line ends that its file has.
  const saved = await resultOf((text) => `\ufeff${text.replaceAll('\n', '\r\n')}`);
  expect(saved.replaceAll('\\r\\n', '\\n')).toBe(await resultOf((text) => text));
});

const includes = Object.fromEntries(
  Array.from({ length: 15 }, (_, n) => [
    `i${n}.jinja`,
    `{% include "i${n + 1}.jinja" %}`.repeat(n < 14 ? 9 : 0),
  ]),
);
const doubling = Array.from({ length: 60 }, (_, n) => `const prompt${n + 1} = prompt${n} + prompt${n};`).join(
  '\n',
);

test.each([
  ['includes that multiply', 'i0.jinja', includes],
  ['strings that double', 'a.ts', { 'a.ts': `const prompt0 = 'a b';\n${doubling}` }],
  [
    'functions that call each other',
    'a.ts',
    { 'a.ts': 'const prompt = () => b(); function b() { return prompt(); }' },
  ],
  ['a long chain of calls', 'a.ts', { 'a.ts': `const prompt = (a) => a${'.replace(b, c)'.repeat(90)};` }],
  ['deep code', 'a.ts', { 'a.ts': `const prompt = ${'('.repeat(20_000)}` }],
  ['deep JSON', 'a.json', { 'a.json': `{"messages":${'['.repeat(50_000)}` }],
  ['deep YAML', 'a.yaml', { 'a.yaml': `a: ${'['.repeat(20_000)}` }],
  ['deep Markdown', 'CLAUDE.md', { 'CLAUDE.md': `${'>'.repeat(9000)} a` }],
  ['unclosed tags', 'a.jinja', { 'a.jinja': '{# {% {{ {{!-- {% if a %}'.repeat(5000) }],
  ['a folder that links to itself', '.', { '.claude/rules/loop': { link: '.' }, loop: { link: '.' } }],
])('%s come to an end', async (_, name, files) => {
  expect(await project(files).lint(name)).toEqual([]);
});

test('a named file that is too large, or no text, is refused with the cause', async () => {
  const workspace = project({ 'a.md': 'x'.repeat(9 * 2 ** 20), 'b.md': 'a\0b\0' });
  await expect(workspace.lint('a.md')).rejects.toThrow('over 8 MB');
  await expect(workspace.lint('b.md')).rejects.toThrow('not UTF-8 text');
});

test('code that is one long syntax error is named, and the other files are still checked', async () => {
  // The limit is one of time. With a clock that gains at each look, any machine is slow enough to reach it.
  let nowMs = 0;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => (nowMs += 500));
  onTestFinished(() => clock.mockRestore());
  const workspace = project({ 'a.ts': `prompt ${'*'.repeat(100_000)}`, 'CLAUDE.md': 'See @gone.md' });
  expect(await workspace.lint('a.ts', 'CLAUDE.md')).toMatchObject([{ file: 'CLAUDE.md' }]);
  await expect(workspace.profile('a.ts')).rejects.toThrow('too broken to be parsed');
});
