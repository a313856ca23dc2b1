import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { ctxprof } from '../support/cli';
import { scratch } from '../support/files';

const SECRET = 'made-up-secret';

function budget(files, args, input = '') {
  const [cwd, home] = [scratch({ '.git/HEAD': '', ...files }), scratch()];
  return { home, ...ctxprof(['budget', ...args], { cwd, input, env: { HOME: home, USERPROFILE: home } }) };
}

test('--text adds what is sent, each file on its own line, and acts on no terminal', () => {
  const files = { 'CLAUDE.md': 'Use cents. @b.md', 'b.md': 'Round \u001b[31mdown.' };
  expect(JSON.parse(budget(files, ['--text', '--json']).stdout).text).toBe(
    'Use cents. @b.md\nRound \u001b[31mdown.\n',
  );
  expect(budget(files, ['--text']).stdout).toContain('TEXT\nUse cents. @b.md\nRound \ufffd[31mdown.');
  expect(JSON.parse(budget(files, ['--json']).stdout)).not.toHaveProperty('text');
});

const server = {
  command: process.execPath,
  args: [resolve('test/support/mcp-server.mjs')],
  env: { SHOP_KEY: SECRET },
};
const SERVED = {
  '.mcp.json': JSON.stringify({ mcpServers: { shop: server } }),
  '.claude/settings.json': JSON.stringify({ env: { SHOP_MODE: 'slow', SHOP_TOKEN: SECRET } }),
};

test.each([
  ['y\n', true],
  ['n\n', false],
  ['', false],
])('--measure names the command, and starts it only on a yes (%j)', (answer, isStarted) => {
  const { home, stdout, stderr } = budget(SERVED, ['--measure', '--json'], answer);
  expect(stderr).toMatch(
    /MCP server shop, from \.mcp\.json:\n.*mcp-server\.mjs[^]*with SHOP_MODE=slow[^]*\[y\/N\]/,
  );
  expect(stdout + stderr).not.toContain(SECRET);
  expect([existsSync(join(home, 'started.jsonl')), JSON.parse(stdout).always[0].tokens !== null]).toEqual([
    isStarted,
    isStarted,
  ]);
});

test.each([
  ['claude-code', '.claude/settings.json', `{ "env": { "KEY": "${SECRET}" },\n "outputStyle" }`, 2],
  ['claude-code', '.claude/settings.json', `{\n"skillOverrides": ["${SECRET}"] }`, 2],
  ['codex', '.codex/config.toml', `key = "${SECRET}\n`, 1],
  ['codex', '.codex/config.toml', `\nproject_doc_max_bytes = "${SECRET}"`, 2],
  ['gemini-cli', '.gemini/settings.json', `{ "context": { "fileName": { "a": "${SECRET}" } } }`, 1],
  ['opencode', 'opencode.json', `["${SECRET}"]`, 1],
])(
  'settings of %s that are broken or of another shape are named, and defaults stand in (%#)',
  (client, file, text, line) => {
    const files = {
      [file]: text,
      'AGENTS.md': 'Use cents.',
      'GEMINI.md': 'Use cents.',
      '.claude/skills/a/SKILL.md': 'Go.',
    };
    const { status, stdout, stderr } = budget(files, ['--client', client, '--text', '--json']);
    expect([status, JSON.parse(stdout).problems]).toMatchObject([0, [{ file, line }]]);
    expect(JSON.parse(stdout).text).toContain('Use cents.');
    expect(stderr).toContain(`${file}:${line}: `);
    expect(stdout + stderr).not.toContain(SECRET);
  },
);

test('lint names broken settings too, and does not fail for them', () => {
  const cwd = scratch({ '.git/HEAD': '', 'CLAUDE.md': 'Use cents.', '.claude/settings.json': '{ "a" }' });
  const { status, stdout } = ctxprof(['lint'], { cwd });
  expect([status, stdout]).toEqual([0, expect.stringContaining('Note: .claude/settings.json: ')]);
});

test('the total says when it leaves out something of unknown size', () => {
  const { stdout } = budget(SERVED, []);
  expect(stdout).toMatch(
    /^≈\d+\+ tokens estimated, ≥0[\d.]*% of .* ≈\$[\d.]+\+ a call.*That leaves out 1 part of unknown size\./ms,
  );
  expect(JSON.parse(budget(SERVED, ['--json']).stdout).isLowerBound).toBe(true);
  expect(budget({ 'CLAUDE.md': 'Use cents.' }, []).stdout).not.toContain('≥');
});
