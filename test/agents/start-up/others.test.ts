import { expect, test } from 'vitest';
import { copilotCli, geminiCli, openCode } from '../support/agents';
import {
  commandHook,
  described,
  expectBudgetToBeSent,
  header,
  namesakes,
  skill,
  unsizedLabels,
} from '../support/marks';

/** A repository that is set up for several clients, of which each takes its own part. */
const SHARED = {
  'AGENTS.md': 'mk-agents @docs/a.md',
  'docs/a.md': 'mk-import',
  'CLAUDE.md': 'mk-claude',
  'GEMINI.md': 'mk-gemini\n<!-- mk-comment -->',
  '.claude/CLAUDE.md': 'mk-inner-claude',
  '~/.claude/CLAUDE.md': 'mk-user-claude',
  'till/AGENTS.md': 'mk-lower-agents',
  'till/GEMINI.md': 'mk-lower-gemini',
  '.claude/rules/all.md': 'mk-claude-rule',
  '.claude/rules/mk-web.md': header({ paths: '"web/**"' }),
  ...described('.claude/agents/mk-claude-agent.md'),
  ...described('.claude/commands/mk-claude-command.md'),
  ...skill('.claude/skills/mk-claude-skill'),
  ...skill('~/.claude/skills/mk-user-claude-skill'),
  ...skill('~/.agents/skills/mk-user-skill'),
  ...skill('till/.agents/skills/mk-lower-skill'),
  ...skill('.agents/skills/mk-on'),
  ...skill('.agents/skills/mk-off'),
  ...skill('.agents/skills/mk-on/mk-inner'),
  ...skill('.agents/skills/group/mk-grouped'),
  ...skill('.agents/skills/.hidden/mk-hidden'),
  ...skill('.agents/skills/mk-folder', { name: 'mk-other-name' }),
  ...skill('.agents/skills/mk-odd', { name: 'mk-odd!' }),
  ...skill('.agents/skills/mk-colon', { description: 'Use it: often' }),
  '.claude/commands/mk-bare-command.md': '# Title\n\nmk-first\nmk-second\n\nmk-third\n\nmk-fourth',
  ...skill('.agents/skills/mk-nameless', { name: null }),
  ...skill('.agents/skills/mk-undescribed', { description: null }),
  ...skill('.agents/skills/mk-longest', { description: 'x'.repeat(1024) }),
  ...skill('.agents/skills/mk-too-long', { description: 'x'.repeat(1025) }),
  ...skill('.agents/skills/mk-manual', { 'disable-model-invocation': true }),
};

const printsContext = (json) => `echo '${JSON.stringify(json)}'`;

test.each(['.', 'till'])('Gemini CLI, started in %s', async (start) => {
  const extension = (name) => ({
    [`~/.gemini/extensions/${name}/gemini-extension.json`]: { name, version: '1.0.0' },
    [`~/.gemini/extensions/${name}/GEMINI.md`]: `mk-${name}-text`,
    ...skill(`~/.gemini/extensions/${name}/skills/mk-${name}-skill`),
  });
  const hook = commandHook(printsContext({ hookSpecificOutput: { additionalContext: 'mk-hook' } }));
  const result = await expectBudgetToBeSent(
    geminiCli,
    {
      ...SHARED,
      ...namesakes('mk-twin', ['~/.gemini/skills', '.gemini/skills', '.agents/skills']),
      ...extension('kit'),
      ...extension('unused'),
      '~/.gemini/extensions/extension-enablement.json': { unused: { overrides: ['!$ROOT/*'] } },
      '~/.gemini/GEMINI.md': 'mk-user',
      '~/.gemini/projects.json': { projects: { $ROOT: 'shop' } },
      '~/.gemini/tmp/shop/.project_root': '$ROOT',
      '~/.gemini/tmp/shop/memory/MEMORY.md': 'mk-memory',
      ...described('~/.gemini/agents/mk-user-agent.md'),
      ...described('.gemini/agents/mk-unapproved.md'),
      '~/.gemini/settings.json': {
        skills: { disabled: ['mk-user-skill'] },
        hooks: { SessionStart: hook },
        context: { includeDirectoryTree: false },
      },
      '.gemini/settings.json': { context: { fileName: ['AGENTS.md'] }, skills: { disabled: ['mk-off'] } },
    },
    { start, unsized: ['mk-hook'] },
  );
  expect(unsizedLabels(result)).toEqual(['SessionStart hook']);
});

test.each(['.', 'till'])('Copilot CLI, started in %s', async (start) => {
  const rule = (name, fields) => ({
    [`.github/instructions/${name}.instructions.md`]: header(fields, `${name}-text`),
  });
  const result = await expectBudgetToBeSent(
    copilotCli,
    {
      ...SHARED,
      ...namesakes('mk-twin', ['~/.copilot/skills', '.claude/skills', '.agents/skills', '.github/skills']),
      '.github/copilot-instructions.md': 'mk-own',
      '~/.copilot/copilot-instructions.md': 'mk-user',
      ...rule('all', { applyTo: '"**"', description: 'mk-for-all' }),
      ...rule('unscoped', { description: 'mk-unscoped' }),
      ...rule('mk-scoped', { applyTo: '"**/*.py"', description: 'mk-for-python' }),
      ...rule('mk-for-review', { applyTo: '"**"', excludeAgent: 'coding-agent' }),
      ...described('.github/agents/mk-agent.agent.md'),
      ...described('.github/agents/mk-manual-agent.md', { 'disable-model-invocation': true }),
      ...described('.github/prompts/mk-prompt.prompt.md'),
      '.github/hooks/start.json': {
        version: 1,
        hooks: { sessionStart: [{ type: 'command', bash: printsContext({ additionalContext: 'mk-hook' }) }] },
      },
      '~/.copilot/installed-plugins/_direct/kit/plugin.json': { name: 'mk-kit' },
      ...skill('~/.copilot/installed-plugins/_direct/kit/skills/mk-kit-skill'),
      ...described('~/.copilot/installed-plugins/_direct/kit/agents/mk-kit-agent.md'),
      '~/.copilot/config.json': {
        installedPlugins: [
          {
            name: 'mk-kit',
            marketplace: '',
            enabled: true,
            installed_at: '2027-01-01T00:00:00Z',
            cache_path: '$HOME/.copilot/installed-plugins/_direct/kit',
          },
        ],
      },
      ...skill('~/more/mk-added'),
      '~/.copilot/settings.json': { disabledSkills: ['mk-off'], skillDirectories: ['$HOME/more'] },
    },
    { start, unsized: ['mk-hook'] },
  );
  expect(unsizedLabels(result)).toEqual(['sessionStart hook']);
});

test.each(['.', 'till'])('OpenCode, started in %s', async (start) => {
  await expectBudgetToBeSent(
    openCode,
    {
      ...SHARED,
      ...skill('~/.config/opencode/skills/mk-own-user'),
      ...skill('.opencode/skills/mk-own'),
      ...described('.opencode/agents/mk-helper.md', { mode: 'subagent' }),
      ...described('.opencode/agents/mk-primary.md', { mode: 'primary' }),
      ...described('.opencode/agents/mk-denied.md'),
      'docs/rule-1.md': 'mk-by-glob',
      '~/mine.md': 'mk-by-user',
      '~/.config/opencode/opencode.json': { instructions: ['~/mine.md'] },
      'opencode.json': {
        instructions: ['docs/rule-*.md'],
        permission: { skill: { 'mk-of*': 'deny' }, task: { 'mk-denied': 'deny' } },
        agent: { 'mk-stated': { description: 'mk-stated-use', mode: 'subagent' } },
      },
    },
    { start },
  );
});
