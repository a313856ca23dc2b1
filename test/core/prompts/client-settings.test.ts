import { expect, test } from 'vitest';
import { brief, project, skill } from '../../support/prompts';

// test/agents holds the loaders against the real clients. These are the cases that need none.

const start = (client, files, options = {}) => project(files, options).profile('.', { client });
const sentText = ({ analysis }) => analysis.trace.blocks.map(({ text }) => text).join('');
const MOVED_MEMORY = { '~/.claude/settings.json': { autoMemoryDirectory: '~/notes' } };

test.each([
  ['claude-code', { '.claude/settings.json': { autoMemoryDirectory: '~/.gemini' } }],
  ['codex', { '.codex/config.toml': 'model_instructions_file = "~/.gemini/keys.json"' }],
  ['gemini-cli', { '.gemini/settings.json': { context: { fileName: 'keys.json' } } }],
  ['opencode', { 'opencode.json': { instructions: ['~/.gemini/*.json'] } }],
])('the settings of %s name a file outside the project only with trust', async (client, settings) => {
  const files = { ...settings, '~/.gemini/keys.json': 'Private.', '~/.gemini/MEMORY.md': 'Private.' };
  expect(sentText(await start(client, files))).not.toContain('Private');
  expect(sentText(await start(client, files, { isTrusted: true }))).toContain('Private');
});

test.each([
  ['a\n'.repeat(200), 0],
  ['a\n'.repeat(201), 1],
  [`${'a'.repeat(12_499)}\n${'b'.repeat(12_500)}\n`, 0],
  [`${'a'.repeat(12_500)}\n${'b'.repeat(12_500)}\n`, 1],
])('auto memory is cut past 200 lines or 25,000 characters (%#)', async (text, cutCount) => {
  const { budget, findings } = await start('claude-code', { ...MOVED_MEMORY, '~/notes/MEMORY.md': text });
  expect([budget.always.length, budget.notLoaded.length, findings]).toEqual([1, cutCount, []]);
});

test('a hook is of unknown size, and its command is not shown', async () => {
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'notes --key made-up' }] }] };
  const { budget } = await start('claude-code', { '.claude/settings.json': { hooks } });
  expect(budget.always).toMatchObject([{ label: 'SessionStart hook', tokens: null }]);
  expect(JSON.stringify(budget)).not.toContain('made-up');
});

test('of a settings file, only the text that the client sends is taken', async () => {
  const config = 'key = "made-up"\ndeveloper_instructions = "Be brief."';
  const profile = await start('codex', { '.codex/config.toml': config });
  expect([sentText(profile), profile.budget.always[0].line]).toEqual(['Be brief.\n', 2]);
});

test('Codex lists skills until 2% of its window is full', async () => {
  const skills = Array.from({ length: 300 }, (_, n) => [
    `.agents/skills/${'s'.repeat(50)}${n}/SKILL.md`,
    '---\ndescription: Any.\n---\n',
  ]);
  const { length } = sentText(await start('codex', Object.fromEntries(skills)));
  expect(length).toBeGreaterThan(20_000);
  expect(length).toBeLessThanOrEqual(272_000 * 0.02 * 4);
});

test.each([
  [
    { '.claude/skills/group/a/SKILL.md': skill('a') },
    ['warning invalid-skill .claude/skills/group/a/SKILL.md:1'],
  ],
  [{ '.claude/skills/a/SKILL.md': skill('a'), '.claude/skills/a/example/SKILL.md': skill('b') }, []],
  [
    { '.agents/skills/a/SKILL.md': `\uFEFF${skill('a')}` },
    ['warning invalid-skill .agents/skills/a/SKILL.md:1'],
  ],
  [{ '.agents/skills/group/a/SKILL.md': '---\ndescription: Any.\n---\nGo.' }, []],
  [
    { '.claude/skills/a/SKILL.md': skill('a'), '.claude/settings.json': { skillOverrides: { a: 'off' } } },
    [],
  ],
  [
    { '.claude/skills/a/SKILL.md': 'Go.', '.opencode/any': '' },
    ['info invalid-skill .claude/skills/a/SKILL.md:1'],
  ],
])(
  'a skill draws a finding where a client skips it against its author’s will (%#)',
  async (files, expected) => {
    expect(brief(await project(files).lint())).toEqual(expected);
  },
);

test('a folder of skills that links to itself is searched once', async () => {
  const links = Object.fromEntries(['x', 'y', 'z'].map((name) => [`.agents/skills/${name}`, { link: '.' }]));
  const { budget } = await start('codex', { '.agents/skills/a/SKILL.md': skill('a'), ...links });
  expect(budget.onDemand).toHaveLength(1);
});
