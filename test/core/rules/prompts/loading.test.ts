import { expect, test } from 'vitest';
import { brief, project, prose, skill } from '../../../support/prompts';

const copilot = { '.github/copilot-instructions.md': 'Be brief.' };
const buried = (rule, end = '') =>
  `# Shop\n\n${prose(150, 'order')}\n\n${rule}\n\n${prose(150, 'bill')}\n${end}`;

test.each([
  [
    'a shadowed AGENTS.md',
    { 'CLAUDE.md': 'One.', 'AGENTS.md': 'Two.' },
    'warning unloaded-instructions AGENTS.md:1',
  ],
  [
    'a shadowed nested file',
    { 'CLAUDE.md': 'One.', 'a/AGENTS.md': 'Two.' },
    'info unloaded-instructions a/AGENTS.md:1',
  ],
  [
    'an agent without a description',
    { '.claude/agents/a.md': '---\nname: a\n---\nGo.' },
    'warning unloaded-instructions .claude/agents/a.md:1',
  ],
  [
    'a scope that nothing matches',
    { '.claude/rules/a.md': '---\npaths: old/**\n---\nGo.' },
    'info unloaded-instructions .claude/rules/a.md:2',
  ],
  ['a missing import', { 'CLAUDE.md': 'Hi.\nSee @docs/gone.md.' }, 'warning broken-import CLAUDE.md:2'],
  ['an import that Codex leaves', { 'AGENTS.md': '@a.md', 'a.md': 'A' }, 'info broken-import AGENTS.md:1'],
  [
    'a skill without a description',
    { '.agents/skills/a/SKILL.md': '---\nname: a\n---\nGo.' },
    'warning invalid-skill .agents/skills/a/SKILL.md:1',
  ],
  [
    'a long description for Copilot',
    { '.github/skills/a/SKILL.md': skill('a', 'x'.repeat(1025)) },
    'warning invalid-skill .github/skills/a/SKILL.md:3',
  ],
  [
    'a description that Claude cuts',
    { '.claude/skills/a/SKILL.md': skill('a', 'x'.repeat(1537)) },
    'warning truncated-instructions .claude/skills/a/SKILL.md:3',
  ],
  ['a large start-up', { 'CLAUDE.md': prose(900) }, 'info over-budget CLAUDE.md:1'],
  [
    'a budget of the user',
    { 'CLAUDE.md': prose(9), '.ctxprof.json': { budget: { startupTokens: 50 } } },
    'error over-budget CLAUDE.md:1',
  ],
  [
    'a budget that only a start in a lower folder passes',
    {
      'CLAUDE.md': prose(1),
      'api/CLAUDE.md': prose(9, 'route'),
      '.ctxprof.json': { budget: { startupTokens: 100 } },
    },
    'warning over-budget api/CLAUDE.md:1',
  ],
  [
    'a clash',
    { '.github/copilot-instructions.md': 'Use tabs.', 'AGENTS.md': '- Use 2 spaces.' },
    'warning conflicting-instructions AGENTS.md:1',
  ],
  [
    'repeated lines',
    { 'CLAUDE.md': prose(20), '.claude/rules/a.md': `Hi.\n${prose(20)}` },
    'warning duplicate-instructions .claude/rules/a.md:2',
  ],
  [
    'a buried rule',
    { 'CLAUDE.md': buried('NEVER round a refund.') },
    'info buried-instruction CLAUDE.md:154',
  ],
  [
    'a raised severity',
    { 'CLAUDE.md': '@gone.md', '.ctxprof.json': { rules: { 'broken-import': 'error' } } },
    'error broken-import CLAUDE.md:1',
  ],
])('%s is found', async (_, files, finding) => {
  expect(brief(await project(files).lint())).toEqual([finding]);
});

test.each([
  ['a copy that is kept in step', { 'CLAUDE.md': prose(9), 'AGENTS.md': `${prose(9)}\nMore.` }],
  ['an AGENTS.md that points to CLAUDE.md', { 'CLAUDE.md': prose(9), 'AGENTS.md': 'Read CLAUDE.md.' }],
  ['packages, aliases and addresses', { 'CLAUDE.md': 'Use @shop/core, @/lib/a.ts and @ann. Mail a@b.md.' }],
  ['a date in Markdown', { 'CLAUDE.md': `Today is {{ now }}.\n${prose(99)}` }],
  ['a blank in a prompt file', { '.github/prompts/a.prompt.md': `Made: {timestamp}\n${prose(99)}` }],
  [
    "a skill that only Copilot's limits forbid",
    { '.claude/skills/a/SKILL.md': skill('b', 'x'.repeat(1100)) },
  ],
  ['both scope keys', { '.claude/rules/a.md': '---\nglobs: "*.md"\npaths: "*.md"\n---\nGo.' }],
  [
    'a clash between files that never load together',
    { 'CLAUDE.md': 'Always use pnpm.', 'GEMINI.md': 'Never use pnpm.' },
  ],
  ['a folder that overrules the root', { 'CLAUDE.md': 'Always use pnpm.', 'a/CLAUDE.md': 'Never use pnpm.' }],
  ['bullets under a negative heading', { 'CLAUDE.md': "Never use globals.\n\n## Don't\n\n- Use globals." }],
  ['rules for two topics', { 'CLAUDE.md': '## Go\n\nUse tabs.\n\n## Python\n\nUse 4 spaces.' }],
  [
    'a buried rule that the end repeats',
    { 'CLAUDE.md': buried('NEVER round a refund.', 'Never round refunds.') },
  ],
  ['a buried comment', { 'CLAUDE.md': buried('<!-- NEVER round a refund. -->') }],
  ["a fault in the user's own file", { '~/.claude/CLAUDE.md': '@gone.md', 'CLAUDE.md': 'Hi.' }],
  [
    'ignored folders and fixtures',
    { '.gitignore': 'out/', 'out/CLAUDE.md': '@gone.md', 'test/fixtures/CLAUDE.md': '@gone.md' },
  ],
  [
    'a client that the settings rule out',
    { 'CLAUDE.md': 'One.', 'AGENTS.md': 'Two.', '.ctxprof.json': { clients: ['codex'] } },
  ],
  [
    'a silenced line',
    { 'CLAUDE.md': 'See @gone.md', '.ctxprof.json': { ignore: [{ file: '*.md', text: 'See @gone' }] } },
  ],
])('%s draws no finding', async (_, files) => {
  expect(brief(await project(files).lint())).toEqual([]);
});

test.each([
  [{ 'CLAUDE.md': 'One.\n', 'AGENTS.md': 'Two.' }, 'CLAUDE.md', 'One.\n\n@AGENTS.md\n'],
  [{ '.claude/CLAUDE.md': 'One.', 'AGENTS.md': 'Two.' }, '.claude/CLAUDE.md', 'One.\n\n@../AGENTS.md'],
  [{ 'CLAUDE.md': 'One.', 'a/AGENTS.md': 'Two.' }, 'a/CLAUDE.md', '@AGENTS.md\n'],
  [
    { '.claude/rules/a.md': '---\nglobs: *.md, src/*.{a,b}\n---\nGo.' },
    '.claude/rules/a.md',
    '---\npaths: ["**/*.md", "src/*.{a,b}"]\n---\nGo.',
  ],
  [
    { '.cursor/rules/a.mdc': '---\nglobs:\npaths:\n  - "**/*.mdc"\n---\nGo.' },
    '.cursor/rules/a.mdc',
    '---\nglobs: **/*.mdc\n---\nGo.',
  ],
  [
    { ...copilot, '.github/skills/a/SKILL.md': skill('B', 'Does.') },
    '.github/skills/a/SKILL.md',
    skill('a', 'Does.'),
  ],
])('a fix leaves nothing to find (%#)', async (files, file, fixed) => {
  const workspace = project(files);
  workspace.apply((await workspace.lint())[0].fixes[0]);
  expect([workspace.read(file), await workspace.lint()]).toEqual([fixed, []]);
});

test.each([0, 1])('a buried rule can be restated or moved (%i)', async (index) => {
  const workspace = project({ 'CLAUDE.md': buried('NEVER round a refund.') });
  workspace.apply((await workspace.lint())[0].fixes[index]);
  expect(workspace.read('CLAUDE.md').match(/NEVER/g)).toHaveLength(2 - index);
  expect(workspace.read('CLAUDE.md')).toMatch(/\n\nNEVER round a refund\.\n$/);
  expect(await workspace.lint()).toEqual([]);
});

test('a finding has the exact range, and a clash links the other place', async () => {
  const [missing, clash] = await project({
    'CLAUDE.md': 'Always use pnpm.\nSee @a/gone.md, too.\nNever use pnpm.',
  }).lint();
  expect(missing).toMatchObject({ line: 2, column: 5, endLine: 2, endColumn: 15 });
  expect([clash.line, clash.related[0].line]).toEqual([3, 1]);
});

test('over-budget names the largest sections, and many faults do not flood', async () => {
  const imports = Array.from({ length: 30 }, (_, n) => `@gone${n}.md`).join('\n');
  const findings = await project({
    'CLAUDE.md': `# A\n## Small\n${imports}\n## Large\n${prose(900)}`,
  }).lint();
  expect(findings[0].remedy).toMatch(/sections are “Large” .*, “Small”/);
  expect(findings).toHaveLength(11);
  expect(findings[10].message).toContain('20 more');
});
