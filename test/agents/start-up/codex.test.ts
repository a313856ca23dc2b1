import { expect, test } from 'vitest';
import { codex } from '../support/agents';
import { expectBudgetToBeSent, header, manySkills, namesakes, skill, textOf } from '../support/marks';
import { Workplace } from '../support/workplace';

const CONFIG = '~/.codex/config.toml';
const start = (files, options = {}) => expectBudgetToBeSent(codex, files, options);
const turnOff = (key, value) => `[[skills.config]]\n${key} = "${value}"\nenabled = false\n`;

test('instructions within their budget, and texts from the settings', async () => {
  await start(
    {
      '~/.codex/AGENTS.override.md': '',
      '~/.codex/AGENTS.md': 'mk-user',
      'AGENTS.md': 'mk-root @more.md\n',
      'more.md': 'mk-import',
      'a/AGENTS.override.md': '',
      'a/AGENTS.md': 'mk-silenced',
      'a/b/TEAM.md': `mk-fallback ${'word '.repeat(40)} mk-past-the-budget`,
      '.codex/base.md': 'mk-base',
      '.codex/agents/any.toml':
        'name = "mk-role"\ndescription = "mk-role-use"\ndeveloper_instructions = "mk-body"',
      '.codex/config.toml':
        'developer_instructions = "mk-developer"\nmodel_instructions_file = "base.md"\nproject_doc_max_bytes = 100',
      [CONFIG]:
        'developer_instructions = "mk-overruled"\nproject_doc_fallback_filenames = ["TEAM.md"]\n[agents.mk-stated]\ndescription = "mk-stated-use"',
    },
    { start: 'a/b' },
  );
});

test('skills that are nested, nameless, off, explicit-only, faulty or from a plugin', async () => {
  const plugin = (name) => ({
    [`~/.codex/plugins/cache/shop/${name}/1.0.0/.codex-plugin/plugin.json`]: { name },
    ...skill(`~/.codex/plugins/cache/shop/${name}/1.0.0/skills/${name}-skill`),
  });
  await start({
    ...skill('.agents/skills/mk-on'),
    ...skill('.agents/skills/mk-on/mk-inner'),
    ...skill('.agents/skills/1/2/3/4/5/mk-six-deep'),
    ...skill('.agents/skills/1/2/3/4/5/6/mk-seven-deep'),
    ...skill('.agents/skills/.hidden/mk-hidden'),
    ...skill('.agents/skills/mk-nameless', { name: null }),
    ...skill('.agents/skills/mk-undescribed', { description: null }),
    ...skill('.agents/skills/mk-long-name', { name: 'n'.repeat(65) }),
    ...skill('.agents/skills/mk-longest-name', { name: 'n'.repeat(64) }),
    ...skill('.agents/skills/mk-manual', { 'disable-model-invocation': true }),
    ...skill('.agents/skills/mk-explicit'),
    '.agents/skills/mk-explicit/agents/openai.yaml': 'policy:\n  allow_implicit_invocation: false\n',
    '.agents/skills/mk-marked/SKILL.md': `\uFEFF${header({ name: 'mk-marked', description: 'Any.' })}`,
    '.agents/skills/mk-late/SKILL.md': `\n${header({ description: 'Any.' })}`,
    ...skill('.agents/skills/mk-for-chat'),
    '.agents/skills/mk-for-chat/agents/openai.yaml': 'policy: { products: [chatgpt] }',
    ...skill('.agents/skills/mk-off-by-path'),
    ...skill('.agents/skills/mk-off-by-name'),
    ...skill('.codex/skills/mk-off-in-vain'),
    ...skill('.claude/skills/mk-foreign'),
    ...skill('~/.codex/skills/mk-user'),
    ...plugin('mk-kit'),
    ...plugin('mk-unused'),
    '.codex/config.toml': turnOff('name', 'mk-off-in-vain'),
    [CONFIG]: `${turnOff('path', '$ROOT/.agents/skills/mk-off-by-path/SKILL.md')}${turnOff('name', 'mk-off-by-name')}[plugins."mk-kit@shop"]\n[plugins."mk-unused@shop"]\nenabled = false`,
  });
});

test('descriptions come back with a setting, and shrink alike in a long listing', async () => {
  const described = '[features]\nomit_skill_descriptions = false';
  const long = skill('.agents/skills/mk-long', {
    description: `${'word '.repeat(200)}mk-kept ${'word '.repeat(5)}mk-cut`,
  });
  await start({
    [CONFIG]: described,
    ...long,
    ...namesakes('mk-twin', ['~/.agents/skills', '.agents/skills']),
  });
  const many = manySkills(
    '.agents/skills',
    60,
    (n) => `mk-use-${n} ${'word '.repeat(50)}mk-kept ${'word '.repeat(20)}mk-cut`,
  );
  await start({ [CONFIG]: described, ...many });
});

test('a marker moves the project’s root', async () => {
  const files = {
    'AGENTS.md': 'mk-above',
    ...skill('.agents/skills/mk-high'),
    'a/.top': '',
    'a/AGENTS.md': 'mk-root',
  };
  await start({ ...files, [CONFIG]: 'project_root_markers = [".top"]' }, { start: 'a/b' });
});

test('the listing can be off', async () => {
  await start({
    'AGENTS.md': 'mk-root',
    ...skill('.agents/skills/mk-on'),
    [CONFIG]: '[skills]\ninclude_instructions = false',
  });
});

test('the settings of a project that is not trusted do not count', async () => {
  const place = new Workplace(codex, { '.codex/config.toml': 'developer_instructions = "mk-developer"' });
  place.write(CONFIG, '');
  const budget = place.ctxprof('budget', '--client', 'codex', '--text');
  expect([budget.text, await place.command(['debug', 'prompt-input'])]).toEqual([
    '',
    expect.not.stringContaining('mk-developer'),
  ]);
});

test('memories, once they are on', async () => {
  const place = new Workplace(codex, {
    '~/.codex/memories/memory_summary.md': 'v1\nmk-memory',
    [CONFIG]: '[features]\nmemories = true',
  });
  expect(place.ctxprof('budget', '--client', 'codex', '--text').text).toContain('mk-memory');
  const requests = (await place.converse()).map(({ request }) => textOf(request));
  expect(requests.find((text) => text.includes('Mend the till.'))).toContain('mk-memory');
});
