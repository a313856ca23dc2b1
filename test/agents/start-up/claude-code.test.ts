import { expect, test } from 'vitest';
import { claudeCode } from '../support/agents';
import {
  commandHook,
  described,
  expectBudgetToBeSent,
  header,
  linesNotSent,
  manySkills,
  namesakes,
  skill,
  unsizedLabels,
} from '../support/marks';

const MEMORY = '~/.claude/projects/$SLUG/memory/MEMORY.md';
const start = (files, options = {}) => expectBudgetToBeSent(claudeCode, files, options);

const INSTRUCTIONS = {
  '~/.claude/CLAUDE.md': 'mk-user @~/mine.md',
  '~/mine.md': 'mk-user-import',
  '~/other.md': 'mk-outside',
  '~/.claude/rules/mine.md': 'mk-user-rule',
  'CLAUDE.md': header(
    { note: 'mk-header' },
    'mk-root\n\n<!-- mk-comment -->\n\n@docs/a.md, **@docs/b.md** @docs/old.md @~/other.md',
  ),
  'docs/a.md': 'mk-import',
  'docs/b.md': 'mk-bold-import',
  'docs/c.md': 'mk-import-of-scoped-rule',
  'docs/old.md': 'mk-excluded-import',
  'AGENTS.md': 'mk-shadowed',
  'CLAUDE.local.md': 'mk-local',
  '.claude/CLAUDE.md': 'mk-inner',
  '.claude/rules/all.md': header({ paths: '"**"' }, 'mk-rule-for-all'),
  '.claude/rules/web.md': header({ paths: '"web/**"' }, 'mk-scoped-rule @../../docs/c.md'),
  '.claude/rules/old.md': 'mk-excluded-rule',
  '.claude/output-styles/short.md': header({ name: 'Short', description: 'mk-style-note' }, 'mk-style'),
  '.claude/settings.json': { outputStyle: 'Short', claudeMdExcludes: ['**/docs/old.md'] },
  '~/.claude/settings.json': { claudeMdExcludes: ['**/rules/old.md'] },
  'till/CLAUDE.md': 'mk-lower',
  [MEMORY]: `<!-- mk-memory-comment -->\n${'a note\n'.repeat(199)}mk-line-200\n\nmk-line-202\n`,
};

test('instructions, rules, imports, the output style and memory', async () => {
  expect(linesNotSent(await start(INSTRUCTIONS))).toEqual([]);
});

test('in a lower folder, the root’s shared settings do not count, and imports from above need approval', async () => {
  await start(INSTRUCTIONS, { start: 'till' });
  const approved = { projects: { $ROOT: { hasClaudeMdExternalIncludesApproved: true } } };
  const { sent } = await start({ ...INSTRUCTIONS, '~/.claude.json': approved }, { start: 'till' });
  expect(sent).toContain('mk-outside');
});

test('AGENTS.md stands in, and memory can be moved or off', async () => {
  const files = { 'AGENTS.md': 'mk-agents', [MEMORY]: 'mk-usual', '~/notes/MEMORY.md': 'mk-moved' };
  await start({ ...files, '~/.claude/settings.json': { autoMemoryDirectory: '~/notes' } });
  const settings = { autoMemoryEnabled: false, claudeMdExcludes: ['**/CLAUDE.md'] };
  await start({ ...files, 'CLAUDE.md': 'mk-excluded', '.claude/settings.local.json': settings });
});

test('skills, commands and agents that are off, shadowed, scoped or nested', async () => {
  const result = await start({
    ...skill('.claude/skills/mk-on', { when_to_use: 'mk-when' }),
    ...skill('.claude/skills/mk-folder', { name: 'mk-other-name' }),
    ...skill('.claude/skills/mk-off'),
    ...skill('.claude/skills/mk-name-only'),
    ...skill('.claude/skills/mk-user-only'),
    ...skill('.claude/skills/mk-manual', { 'disable-model-invocation': true }),
    ...skill('.claude/skills/mk-scoped', { paths: '"web/**"' }),
    ...skill('.claude/skills/mk-unscoped', { paths: '"**/**"' }),
    ...skill('.claude/skills/mk-also-manual', { 'disable-model-invocation': 'yes' }),
    ...skill('~/.claude/skills/mk-on', { 'disable-model-invocation': true }),
    ...skill('.claude/skills/group/mk-grouped'),
    ...skill('.claude/skills/mk-long', { description: `${'word '.repeat(400)} mk-past-the-cut` }),
    ...skill('.agents/skills/mk-foreign'),
    ...skill('till/.claude/skills/mk-lower'),
    ...namesakes('mk-twin', ['~/.claude/skills', '.claude/skills']),
    '.claude/skills/mk-bare/SKILL.md': '# mk-heading\nmk-body',
    '.claude/commands/git/mk-push.md': 'mk-first-line\nmk-body',
    ...described('.claude/commands/mk-on.md', { description: 'mk-shadowed-command' }),
    ...described('.claude/agents/mk-helper.md', {
      description: String.raw`One line.\nAnother.`,
      tools: 'Read, Grep',
    }),
    ...described('~/.claude/agents/mk-helper.md', { description: 'mk-shadowed-agent' }),
    ...described('.claude/agents/a.md', { name: 'mk-helper', description: 'mk-earlier-file' }),
    ...described('.claude/agents/mk-denied.md'),
    ...described('.claude/agents/mk-nameless.md', { name: null }),
    '.claude/settings.json': {
      skillOverrides: { 'mk-off': 'off', 'mk-name-only': 'name-only', 'mk-user-only': 'user-invocable-only' },
      permissions: { deny: ['Agent(mk-denied)'] },
    },
  });
  expect(linesNotSent(result)).toEqual([]);
});

test('a denied tool takes its listing along, and a main agent is sent whole', async () => {
  await start({
    ...skill('.claude/skills/mk-on'),
    ...described('.claude/agents/mk-main.md'),
    '.claude/settings.json': { agent: 'mk-main', permissions: { deny: ['Skill', 'Agent'] } },
  });
});

test.each([
  ['claude-opus-5-6', {}],
  ['claude-sonnet-4-6', {}],
  ['claude-sonnet-4-6', { disableBundledSkills: true, skillListingBudgetFraction: 0.02 }],
])('a long listing loses descriptions on %s with %j', async (model, settings) => {
  const skills = manySkills('.claude/skills', 30, (n) => `mk-use-${n} ${'word '.repeat(220)}`);
  const { sent } = await start({ ...skills, '.claude/settings.json': settings }, { model });
  expect(sent).not.toContain('mk-use-129');
});

test('plugins, and hooks as unknown in size', async () => {
  const cache = (name) => `~/.claude/plugins/cache/shop/${name}/1`;
  const install = (name, more = {}) => [
    `${name}@shop`,
    [{ scope: 'user', installPath: cache(name).replace('~', '$HOME'), version: '1', ...more }],
  ];
  const market = (name, source, plugins) => ({
    entry: { source, installLocation: `$HOME/${name}`, lastUpdated: '2027-01-01T00:00:00.000Z' },
    files: { [`~/${name}/.claude-plugin/marketplace.json`]: { name, owner: { name: 'Shop' }, plugins } },
  });
  const names = ['mk-full', 'mk-custom', 'mk-off', 'mk-elsewhere'];
  const shop = market(
    'shop',
    { source: 'github', repo: 'made/up' },
    names.map((name) => ({ name, source: `./${name}` })),
  );
  const local = market('local', { source: 'directory', path: '$HOME/local' }, [
    { name: 'mk-shared', source: './', strict: false, skills: ['./skills/mk-named'] },
  ]);
  const result = await start(
    {
      ...shop.files,
      ...local.files,
      ...Object.assign({}, ...names.map((name) => skill(`${cache(name)}/skills/${name}-skill`))),
      ...described(`${cache('mk-full')}/commands/mk-command.md`, { name: null }),
      ...described(`${cache('mk-full')}/agents/mk-agent.md`),
      [`${cache('mk-full')}/commands/mk-undescribed.md`]: 'mk-body',
      [`${cache('mk-full')}/output-styles/terse.md`]: 'mk-plugin-style',
      [`${cache('mk-full')}/hooks/hooks.json`]: {
        hooks: { SessionStart: commandHook('echo mk-plugin-hook') },
      },
      [`${cache('mk-custom')}/.claude-plugin/plugin.json`]: {
        name: 'mk-custom',
        skills: './more',
        agents: ['./own/mk-chosen.md'],
      },
      ...skill(`${cache('mk-custom')}/more/mk-added`),
      ...described(`${cache('mk-custom')}/own/mk-chosen.md`),
      ...described(`${cache('mk-custom')}/agents/mk-replaced.md`),
      ...skill('~/local/skills/mk-named'),
      ...skill('~/local/skills/mk-unnamed'),
      '~/.claude/skills/mk-kit/.claude-plugin/plugin.json': { name: 'mk-kit' },
      ...skill('~/.claude/skills/mk-kit/skills/mk-kit-skill'),
      '~/.claude/plugins/known_marketplaces.json': { shop: shop.entry, local: local.entry },
      '~/.claude/plugins/installed_plugins.json': {
        version: 2,
        plugins: Object.fromEntries([
          ...names.slice(0, 3).map((name) => install(name)),
          install('mk-elsewhere', { scope: 'project', projectPath: '/elsewhere' }),
        ]),
      },
      '~/.claude/settings.json': {
        enabledPlugins: Object.fromEntries([
          ...names.map((name) => [`${name}@shop`, true]),
          ['mk-shared@local', true],
        ]),
      },
      '.claude/settings.local.json': {
        outputStyle: 'mk-full:terse',
        enabledPlugins: { 'mk-off@shop': false },
        hooks: { SessionStart: [...commandHook('echo mk-hook'), ...commandHook('echo mk-later', 'compact')] },
      },
    },
    { unsized: ['mk-hook', 'mk-plugin-hook'] },
  );
  expect(unsizedLabels(result)).toEqual(['SessionStart hook', 'SessionStart hook of mk-full']);
  expect(linesNotSent(result)).toEqual([]);
});
