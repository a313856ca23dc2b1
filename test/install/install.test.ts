import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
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
  // This installs the last commit, not the working files.
  'a git URL': () =>
    `git+${pathToFileURL(resolve('.')).href}#${run('git', ['rev-parse', 'HEAD'], '.').trim()}`,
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

test('the .vsix is at most 5 MB, and credits what it bundles', () => {
  run(process.execPath, ['scripts/package.mjs'], '.');
  expect(statSync('context-profiler.vsix').size).toBeLessThanOrEqual(5e6);
  const notices = readFileSync('dist/THIRD-PARTY-NOTICES.txt', 'utf8');
  for (const name of ['chart.js', 'gpt-tokenizer', '@vscode/codicons'])
    expect(notices).toContain(`\n${name} `);
});
