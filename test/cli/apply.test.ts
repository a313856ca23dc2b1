import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ctxprof } from '../support/cli';
import { scratch } from '../support/files';
import { claudeFile, put } from '../support/agent-homes';
import { setupRun } from '../support/setup-run';

const LOCAL = '.claude/settings.local.json';
const CLAUDE = ['--client', 'claude-code'];

function project(files = {}, homeFiles = {}) {
  const [cwd, home] = [scratch({ '.git/HEAD': '', ...files }), scratch(homeFiles)];
  const pathOf = (file) => (file.startsWith('~/') ? join(home, file.slice(2)) : join(cwd, file));
  return {
    cwd,
    pathOf,
    apply: (...args) => ctxprof(['apply', ...args], { cwd, env: { HOME: home, USERPROFILE: home } }),
    read: (file = LOCAL) => readFileSync(pathOf(file), 'utf8'),
  };
}

test('it prints the diff, and writes nothing without --write', () => {
  const { apply, pathOf } = project();
  const { stdout, status } = apply(...CLAUDE, '--compact', '100k');
  expect(status).toBe(0);
  expect(stdout).toContain(`+++ ${LOCAL}\n@@ -0,0 +1,3 @@\n+{\n+  "autoCompactWindow": 133000\n+}`);
  expect([existsSync(pathOf('.claude')), readdirSync(pathOf('~/'))]).toEqual([false, []]);
});

test.each([
  ['claude-code --cap Bash=32k', '"bashOutputMaxChars": 128000'],
  ['gemini-cli --compact 100k', '"compressionThreshold": 0.09537\n'],
])("--client %s is written in the agent's own unit", (args, setting) => {
  expect(project().apply('--client', ...args.split(' ')).stdout).toContain(setting);
});

test('the diff leaves out the lines around a change, which may hold a key', () => {
  const { apply } = project({ [LOCAL]: '{\n  "env": {\n    "KEY": "made-up-secret"\n  }\n}\n' });
  expect(apply(...CLAUDE, '--compact', '100k', '--json').stdout).not.toContain('made-up-secret');
});

test('a file keeps its comments, layout, byte order mark, line ends, mode and link, and undo gives back its bytes', () => {
  const before = '\ufeff{\r\n\t// Mine\r\n\t"permissions": { "deny": ["Bash(rm *)"] } // careful\r\n}';
  const { apply, read, pathOf } = project({}, { 'dotfiles/local.json': before });
  chmodSync(pathOf('~/dotfiles/local.json'), 0o640);
  mkdirSync(pathOf('.claude'));
  symlinkSync(pathOf('~/dotfiles/local.json'), pathOf(LOCAL));
  apply(...CLAUDE, '--compact', '100k', '--drop-tools', 'Workflow', '--write');
  expect(read('~/dotfiles/local.json')).toBe(
    '\ufeff{\r\n\t// Mine\r\n\t"permissions": { "deny": ["Bash(rm *)", "Workflow"] }, // careful\r\n\t"autoCompactWindow": 133000\r\n}',
  );
  expect([lstatSync(pathOf(LOCAL)).isSymbolicLink(), statSync(pathOf(LOCAL)).mode & 0o777]).toEqual([
    true,
    0o640,
  ]);
  apply('--undo');
  expect(read()).toBe(before);
});

test('TOML keeps its comments and line ends', () => {
  const before = '\ufeff# Mine\r\nmodel="gpt-5.5" # cheap\r\n\r\n[mcp_servers.mail]\r\ncommand = "mail"\r\n';
  const { apply, read } = project({}, { '.codex/config.toml': before });
  const { stdout } = apply('--client', 'codex', '--compact', '95k', '--drop-servers', 'mail', '--write');
  expect(read('~/.codex/config.toml')).toBe(
    `${before.replace('cheap\r\n', 'cheap\r\nmodel_auto_compact_token_limit = 95000\r\n')}enabled = false\r\n`,
  );
  expect(stdout).toContain('Codex does not trust this project');
});

describe('undo', () => {
  test('takes changes back one by one, down to the folder that the first one made', () => {
    const { apply, read, pathOf } = project();
    apply(...CLAUDE, '--compact', '100k', '--write');
    const first = read();
    apply(...CLAUDE, '--compact', '150k', '--restate', '--write');
    expect(apply(...CLAUDE, '--restate', '--write').stdout).toContain('The settings already say this.');
    apply('--undo');
    expect(read()).toBe(first);
    apply('--undo');
    expect(existsSync(pathOf('.claude'))).toBe(false);
    expect(apply('--undo')).toMatchObject({ status: 2, stderr: expect.stringContaining('nothing to undo') });
  });

  test('refuses to lose a later edit', () => {
    const { apply, read, pathOf } = project();
    apply(...CLAUDE, '--compact', '100k', '--write');
    const edited = read().replace('{', '{ "model": "opus",');
    writeFileSync(pathOf(LOCAL), edited);
    expect(apply('--undo')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('would lose that edit'),
    });
    expect(read()).toBe(edited);
  });
});

test.each([
  ['{ "model": \n', 'settings.local.json:2: these settings do not parse'],
  ['[]', 'do not parse'],
  ['{ "skillOverrides": [] }', 'skillOverrides is not a table'],
  ['{ "skillOverrides": {}, "skillOverrides": {} }', 'could not be set without changing something else'],
  [Buffer.from('{"a":"\xe9"}', 'latin1'), 'not UTF-8'],
])('the file %s is left alone', (content, message) => {
  const { apply, pathOf } = project({ [LOCAL]: content });
  expect(apply(...CLAUDE, '--drop-skills', 'deploy', '--write')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect(readFileSync(pathOf(LOCAL))).toEqual(Buffer.from(content));
});

test.each([
  ['codex --cache-ttl 1h', 'Codex has no setting to choose the cache lifetime.'],
  ['claude-code --clear', 'Claude Code has no setting to clear old tool results'],
  ['gemini-cli --restate', 'Gemini CLI has no setting to add text after a compaction.'],
  ['claude-code --compact 66999', 'only between 67'],
  ['claude-code --cap Bash=999', 'can cap Bash only between'],
  ['claude-code --cap Bash=32001', 'can cap Bash only between'],
  ['claude-code --cap Grep=2k', 'but not "Grep"'],
  ['codex --drop-servers mail', 'no MCP server "mail"'],
  ['opencode --compact 100k', 'Give one with --model'],
  ['opencode --drop-skills {file:~/notes}', 'gives { a meaning'],
  ['gemini-cli --drop-skills $HOME', 'gives $ a meaning'],
  ['claude-code', 'There is nothing to apply'],
])('--client %s is refused', (args, message) => {
  const { apply, cwd } = project();
  expect(apply('--client', ...args.split(' '), '--write')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect(readdirSync(cwd)).toEqual(['.git']);
});

test('the lowest point and cap that Claude Code takes are written, and a name stays text', () => {
  const { apply, read } = project();
  const name = 'a": "on" } \\ $(date)';
  apply(...CLAUDE, '--compact', '67k', '--cap', 'Bash=1k', '--drop-skills', name, '--write');
  expect(JSON.parse(read())).toEqual({
    autoCompactWindow: 100_000,
    bashOutputMaxChars: 4000,
    skillOverrides: { [name]: 'off' },
  });
});

test('the profile lists a change that was made, and offers it no more', () => {
  const { apply, cwd, pathOf } = project();
  const home = pathOf('~/');
  for (const name of ['north', 'south', 'east'])
    put(claudeFile(home, cwd, name), setupRun(name, { cwd, daysAgo: 1 }).reply().records);
  const profile = () =>
    JSON.parse(ctxprof(['profile', '--json'], { cwd, env: { HOME: home, USERPROFILE: home } }).stdout);
  const [{ apply: offer }] = profile().changes;
  apply(...CLAUDE, '--drop-skills', offer.adjustment.dropSkills.join(), '--write');
  expect(profile()).toMatchObject({
    changes: [],
    applied: [{ before: { runs: 3 }, after: { runs: 0 }, hasTooFewRuns: true }],
  });
});
