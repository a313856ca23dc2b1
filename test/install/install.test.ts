import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import spawn from 'cross-spawn';
import { expect, test } from 'vitest';
import { scratch } from '../support/files';

function run(command, args, cwd, env = process.env) {
  const { status, stdout, stderr } = spawn.sync(command, args, {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
  expect(status, `${command} ${args.join(' ')}\n${stderr}`).toBe(0);
  return stdout;
}

const SOURCES = {
  'npm pack': () => {
    const folder = scratch();
    const [{ filename }] = JSON.parse(run('npm', ['pack', '--json', '--pack-destination', folder], '.'));
    return join(folder, filename);
  },
  // A repository of the working files, so that the test needs no history and sees changes that are not committed.
  'a git URL': () => {
    const repository = scratch();
    const author = [
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@example.invalid',
      '-c',
      'commit.gpgSign=false',
    ];
    const git = (...args) =>
      run('git', [...author, '--git-dir', repository, '--work-tree', '.', ...args], '.');
    run('git', ['init', '--quiet', '--bare', repository], repository);
    git('add', '--all');
    git('commit', '--quiet', '--message', 'The working files');
    return `git+${pathToFileURL(repository).href}`;
  },
};

test.each(Object.keys(SOURCES))('the command installs from %s, and works outside the checkout', (source) => {
  const project = scratch({ 'package.json': '{}', 'CLAUDE.md': 'Read @docs/missing.md first.\n' });
  run('npm', ['install', '--no-audit', '--no-fund', SOURCES[source]()], project);
  const home = scratch();
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home };
  const ctxprof = (...args) => run(join(project, 'node_modules', '.bin', 'ctxprof'), args, project, env);
  const example = join(
    project,
    'node_modules',
    'context-profiler',
    'media',
    'examples',
    'invoice-rounding.jsonl',
  );
  expect(JSON.parse(ctxprof('analyze', example, '--json')).totals.calls).toBeGreaterThan(60);
  expect(ctxprof('analyze', example, '--html')).toContain('data:font/ttf');
  expect(JSON.parse(ctxprof('count', 'CLAUDE.md', '--model', 'gpt-4o', '--json')).files[0].basis).toBe(
    'counted',
  );
  expect(ctxprof('budget', '--client', 'claude-code')).toContain('CLAUDE.md');
});

test('the .vsix is at most 6 MB, and credits what it bundles', () => {
  run(process.execPath, ['scripts/package.mjs'], '.');
  expect(statSync('context-profiler.vsix').size).toBeLessThanOrEqual(6e6);
  const notices = readFileSync('dist/THIRD-PARTY-NOTICES.txt', 'utf8');
  for (const name of ['chart.js', 'gpt-tokenizer', '@vscode/codicons'])
    expect(notices).toContain(`\n${name} `);
});
