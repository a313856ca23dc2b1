import { describe, expect, test } from 'vitest';
import { brief, project, prose, skill } from '../../support/prompts';

const labels = (entries) => entries.map(({ label }) => label);
const sentText = ({ analysis }) => analysis.trace.blocks.map(({ text }) => text).join('');

describe('Claude Code', () => {
  const APPROVED = { projects: { $ROOT: { hasClaudeMdExternalIncludesApproved: true } } };
  const start = (files, folder = '.', options = {}) =>
    project(files, options).profile(folder, { client: 'claude-code' });

  test('joins the user file, the folders from the top down, imports and unscoped rules', async () => {
    const { budget } = await start(
      {
        '~/.claude/CLAUDE.md': 'Mine.',
        '~/.claude.json': APPROVED,
        'CLAUDE.md': 'See @docs/a.md.',
        'docs/a.md': 'A, and @b.md',
        'docs/b.md': 'B',
        'CLAUDE.local.md': 'Local.',
        '.claude/rules/all.md': 'Always on.',
        '.claude/rules/web.md': '---\npaths:\n  - "web/**/*.{ts,tsx}"\n---\nScoped.',
        'api/CLAUDE.md': 'Api.',
        'api/db/CLAUDE.md': 'Db.',
      },
      'api',
    );
    expect(labels(budget.always)).toEqual([
      '~/.claude/CLAUDE.md',
      'CLAUDE.md',
      'docs/a.md',
      'docs/b.md',
      '.claude/rules/all.md',
      'CLAUDE.local.md',
      'api/CLAUDE.md',
    ]);
    expect(budget.onDemand.map(({ note }) => note).sort()).toEqual([
      'when it reads web/**/*.{ts,tsx}',
      'when it works in that folder',
    ]);
  });

  test('drops block comments, and imports nothing from code or comments', async () => {
    const text = 'One `@a.md`\n\n<!-- hidden @a.md --> kept\n\n```\n<!-- code --> @a.md\n```\n';
    const sent = sentText(await start({ 'CLAUDE.md': text, 'a.md': 'Imported.' }));
    expect(sent).toBe(text.replace('<!-- hidden @a.md -->', ''));
  });

  test('follows four hops, and a cycle once', async () => {
    const hops = Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`h${n}.md`, `@CLAUDE.md @h${n + 1}.md`]));
    const workspace = project({ 'CLAUDE.md': '@h1.md', ...hops });
    expect(labels((await workspace.profile('.')).budget.always)).toEqual([
      'CLAUDE.md',
      'h1.md',
      'h2.md',
      'h3.md',
      'h4.md',
    ]);
    expect(brief(await workspace.lint())).toEqual(['warning broken-import h4.md:1']);
  });

  test('reads AGENTS.md only where there is no CLAUDE.md, and a link once', async () => {
    expect(labels((await start({ 'AGENTS.md': 'Shared.' })).budget.always)).toEqual(['AGENTS.md']);
    const linked = await start({ 'AGENTS.md': 'Shared.', 'CLAUDE.md': { link: 'AGENTS.md' } });
    expect([sentText(linked), linked.findings]).toEqual(['Shared.', []]);
  });

  test('lists a skill up front, and keeps its body and a hidden skill for later', async () => {
    const profile = await start({
      '.claude/skills/ship/SKILL.md': skill('ship', 'Use it: to ship', prose(50)),
      '.claude/skills/wipe/SKILL.md': '---\ndescription: Wipes.\ndisable-model-invocation: true\n---\nWipe.',
    });
    expect(sentText(profile)).toBe('- ship: Use it: to ship\n');
    expect(profile.budget.onDemand).toHaveLength(2);
  });

  test('honours claudeMdExcludes', async () => {
    const { budget } = await start({
      'CLAUDE.md': 'A',
      '.claude/settings.json': { claudeMdExcludes: ['**/CLAUDE.md'] },
    });
    expect([budget.always, labels(budget.notLoaded)]).toEqual([[], ['CLAUDE.md']]);
  });

  test('leaves the workspace by import or link only with trust', async () => {
    const files = {
      '~/.claude.json': APPROVED,
      '~/note.md': 'Private.',
      'CLAUDE.md': '@~/note.md @out.md',
      'out.md': { link: '~/note.md' },
      'CLAUDE.local.md': { link: '~/note.md' },
    };
    const untrusted = await start(files);
    expect(sentText(untrusted)).not.toContain('Private');
    expect(untrusted.budget.always.slice(1).map(({ tokens }) => tokens)).toEqual([null, null]);
    expect(sentText(await start(files, '.', { isTrusted: true }))).toContain('Private');
  });
});

describe('Codex', () => {
  const budgetOf = (bytes) => ({ '.codex/config.toml': `project_doc_max_bytes = ${bytes}` });

  test('spends one byte budget from the root down, without the global file', async () => {
    const files = {
      ...budgetOf(12),
      '~/.codex/AGENTS.md': 'Global. ',
      'AGENTS.md': 'Root.\n',
      'a/AGENTS.md': 'äö\näö\n',
      'a/b/AGENTS.md': 'Deep.',
    };
    const workspace = project(files);
    expect(sentText(await workspace.profile('a/b', { client: 'codex' }))).toBe('Global. Root.\näö\n');
    expect(brief(await workspace.lint())).toEqual([
      'warning truncated-instructions a/AGENTS.md:2',
      'info unloaded-instructions a/b/AGENTS.md:1',
    ]);
  });

  test('counts carriage returns against the budget', async () => {
    const findings = await project({ ...budgetOf(9), 'AGENTS.md': 'a\r\nb\r\nc\r\nd\r\n' }).lint();
    expect(brief(findings)).toEqual(['warning truncated-instructions AGENTS.md:4']);
  });

  test('takes the override, then AGENTS.md, then a fallback name, and expands nothing', async () => {
    const files = {
      '.codex/config.toml': 'project_doc_fallback_filenames = ["TEAM.md"]',
      'AGENTS.md': 'No.',
      'AGENTS.override.md': '<!-- c --> @x.md ',
      'x.md': 'No.',
      'a/TEAM.md': 'Team.',
    };
    expect(sentText(await project(files).profile('a', { client: 'codex' }))).toBe('<!-- c --> @x.md Team.');
  });
});

test('Gemini CLI takes its file names from its settings, and every mention for an import', async () => {
  const workspace = project({
    '.gemini/settings.json': { context: { fileName: ['NOTES.md'] } },
    'NOTES.md': 'Read @a.md.\nWrite @param and `@return`.\n',
    'a.md': 'Imported.',
  });
  for (const finding of (await workspace.lint()).toReversed()) workspace.apply(finding.fixes[0]);
  expect(workspace.read('NOTES.md')).toBe('Read @a.md .\nWrite `@param` and `@return`.\n');
  expect(sentText(await workspace.profile('.'))).toContain('Imported.');
});

test('Copilot merges identical copies, and scopes by applyTo', async () => {
  const { budget } = await project({
    '.github/copilot-instructions.md': 'Own.',
    'AGENTS.md': 'Same.',
    'CLAUDE.md': 'Same.',
    '.github/instructions/all.instructions.md': "---\napplyTo: '**'\n---\nAll.",
    '.github/instructions/py.instructions.md': '---\napplyTo: **/*.py, **/*.pyi\n---\nPython.',
  }).profile('.', { client: 'copilot' });
  expect(labels(budget.always)).toEqual([
    '.github/copilot-instructions.md',
    'AGENTS.md',
    '.github/instructions/all.instructions.md',
    'Names and descriptions',
  ]);
  expect(budget.onDemand[0].note).toBe('when it works on **/*.py, **/*.pyi');
});

test('Cursor has four modes of rule, and ignores plain Markdown', async () => {
  const profile = await project({
    '.cursor/rules/a.mdc': '---\nalwaysApply: true\n---\nAlways.',
    '.cursor/rules/b.mdc': '---\nglobs: *.md,*.mdc\n---\nAttached.',
    '.cursor/rules/c.mdc': '---\ndescription: For bills\nglobs:\n---\nChosen.',
    '.cursor/rules/d.mdc': 'Manual.',
    '.cursor/rules/e.md': 'Ignored.',
  }).profile('.');
  expect(sentText(profile)).toBe('Always.- c.mdc: For bills\n');
  expect([profile.budget.onDemand.length, labels(profile.budget.notLoaded)]).toEqual([
    3,
    ['.cursor/rules/e.md'],
  ]);
});

test('the budget, its files and the trace give one total, which is counted where the tokenizer is public', async () => {
  const workspace = project({
    'AGENTS.md': `# A\n${prose(9)}\n## B\n${prose(7)}`,
    '.agents/skills/x/SKILL.md': skill('x'),
    '.codex/config.toml': '[mcp_servers.db]\ncommand = "db"',
  });
  for (const [model, basis] of [
    ['gpt-5.5', 'counted'],
    ['claude-opus-5-6', 'estimated'],
  ]) {
    const { budget, analysis } = await workspace.profile('.', { client: 'codex', model });
    expect(budget.always.reduce((sum, { tokens }) => sum + tokens, 0)).toBe(budget.tokens);
    expect([analysis.totals.inputTokens, budget.basis, budget.always[0].tokens]).toEqual([
      budget.tokens,
      basis,
      null,
    ]);
  }
});
