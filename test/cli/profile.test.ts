import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeFile, put, putRunOfEachAgent } from '../support/agent-homes';
import { filler } from '../support/claude-session';
import { ctxprof } from '../support/cli';
import { jsonLines, scratch } from '../support/files';
import { setupRun } from '../support/setup-run';

function project() {
  const [cwd, home] = [scratch(), scratch()];
  const run = (...args) => ctxprof(['profile', ...args], { cwd, env: { HOME: home, USERPROFILE: home } });
  const add = (name, folder = cwd) => {
    const session = setupRun(name, { cwd: folder }).tool(
      'Read',
      { file_path: join(folder, 'routes.ts') },
      filler(300),
    );
    return put(claudeFile(home, folder, name), session.reply().records);
  };
  return { cwd, home, run, add, json: (...args) => JSON.parse(run(...args, '--json').stdout) };
}

test("it takes every agent's runs of this folder, or with --all of any", () => {
  const { cwd, home, add, json } = project();
  putRunOfEachAgent(home, cwd);
  add('beside', `${cwd}-other`);
  const { runs } = json();
  expect(new Set(runs.map(({ agent }) => agent)).size).toBe(runs.length);
  expect(runs.length).toBeGreaterThanOrEqual(6);
  expect(json('--all').runs).toHaveLength(runs.length + 1);
});

test('the report fits a screen, and names a file that cannot be read', () => {
  const { cwd, home, add, run } = project();
  ['a', 'b', 'c', 'd'].forEach((name) => add(name));
  put(claudeFile(home, cwd, 'torn'), '{"type":"user",,\n');
  put(claudeFile(home, cwd, 'just-begun'), setupRun('e', { cwd }).records);
  const { stdout, status } = run();
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^All time · 4 runs · \$[^]*Read: routes\.ts[^]*3 skills .* 0 used[^]*lane a\.[^]*1 file could not be read[^]*torn\.jsonl/,
  );
  expect(stdout.split('\n').length).toBeLessThan(50);
});

test('with no runs, it says where it looked', () => {
  const { home, run } = project();
  expect(run()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(join(home, '.codex', 'sessions')),
  });
});

test.each(['7', '0d', '2026-02-30', 'yesterday'])('--since %s is refused', (since) => {
  expect(project().run('--since', since)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('as in 7d'),
  });
});

test('--no-index writes nothing, and --clear-index deletes the index', () => {
  const { home, add, run } = project();
  add('a');
  run('--no-index');
  expect(readdirSync(home)).toEqual(['.claude']);
  run();
  const [, folder] = /^Deleted 1 file from (.*)\.\n$/.exec(run('--clear-index').stdout);
  expect([folder.startsWith(home), existsSync(folder)]).toEqual([true, false]);
});

test('rows, and a page without text, hold no title, path or name of a skill', () => {
  const { add, run } = project();
  add('a');
  const own = /routes\.ts|ctxprof-|Sort the parcels|"weigh"|courier|crates:/;
  const rows = run('--rows').stdout;
  expect(rows.trim().split('\n')).toHaveLength(2);
  const dataOf = (...args) => /id="profile">(.*)<\/script>/.exec(run('--html', ...args).stdout)[1];
  expect(rows + dataOf()).not.toMatch(own);
  expect(dataOf('--include-text')).toMatch(/Sort the parcels[^]*routes\.ts/);
});

test('child processes give what one process does, and one that dies loses only its file', () => {
  const padded = (name) => jsonLines(setupRun(name).reply().records) + `${' '.repeat(2 ** 20)}\n`.repeat(9);
  const cwd = scratch({ 'a.jsonl': padded('a'), 'b.jsonl': padded('b') });
  const json = (paths, env) => JSON.parse(ctxprof(['profile', ...paths, '--json'], { cwd, env }).stdout);
  const { costUsd } = json(['a.jsonl']).totals;
  put(join(cwd, 'c.jsonl'), `{"request":{"messages":[${'{},'.repeat(3_000_000)}{}]}}`);
  expect(json(['.'], { NODE_OPTIONS: '--max-old-space-size=48' })).toMatchObject({
    totals: { costUsd: expect.closeTo(2 * costUsd, 6) },
    unread: [{ file: 'c.jsonl', message: expect.stringContaining('out of memory') }],
  });
});
