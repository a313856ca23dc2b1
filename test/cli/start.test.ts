import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ClaudeSession } from '../support/claude-session';
import { CLI, ctxprof } from '../support/cli';
import { scratch } from '../support/files';
import { jsonLines } from '../support/json-lines';

const MB = 2 ** 20;
const SPY = `
  require('node:os').availableParallelism = () => Number(process.env.CORES);
  require('node:fs').appendFileSync('starts.txt', process.execArgv.join(' ') + '\\n');`;

/** A folder with a trace of that size, and what notes each start of Node on a machine with so many cores. */
function machine(cores, sizeBytes) {
  const trace = jsonLines(new ClaudeSession().user('Go.').reply().records).padEnd(sizeBytes);
  const cwd = scratch({ 'run.jsonl': trace, 'spy.cjs': SPY, '.ctxprof.json': '{"rules":{"no-such":"off"}}' });
  const env = { CORES: String(cores), NODE_OPTIONS: '--require ./spy.cjs' };
  return { cwd, env, starts: () => readFileSync(join(cwd, 'starts.txt'), 'utf8').split('\n').slice(0, -1) };
}

test.each([
  [2, 12 * MB, ['', '--v8-pool-size=1']],
  [3, 12 * MB, ['']],
  [2, 12 * MB - 1, ['']],
])(
  'on %i cores, %i bytes start Node as %j, to the same report, messages and status',
  (cores, bytes, options) => {
    const args = ['analyze', 'run.jsonl', '--json', '--max-peak', '1'];
    const [own, small] = [machine(cores, bytes), machine(cores, 0)];
    const [result, expected] = [own, small].map((each) => {
      const { status, stdout, stderr } = ctxprof(args, each);
      return { status, stdout, stderr };
    });
    expect(own.starts()).toEqual(options);
    expect(expected).toMatchObject({ status: 1, stderr: expect.stringMatching(/no-such[^]*Limit failed/) });
    expect(result).toEqual(expected);
  },
);

describe.skipIf(process.platform === 'win32')('in a shell', () => {
  function shell(rest, { cwd, env }) {
    const options = { cwd, env: { ...env, HOME: cwd }, encoding: 'utf8' };
    return spawnSync('/bin/sh', ['-c', `"$0" "$1" ${rest}`, process.execPath, CLI], options).stdout;
  }

  test('a large trace is read from one of its descriptors', () => {
    const report = shell('analyze /dev/fd/5 --json 5<run.jsonl', machine(2, 12 * MB));
    expect(JSON.parse(report).totals.calls).toBe(1);
  });

  test('so is a small one, under a limit on memory that would start the command again', () => {
    const env = { NODE_OPTIONS: '--max-old-space-size=512' };
    const report = shell('analyze /dev/fd/5 --json 5<run.jsonl', { ...machine(2, 0), env });
    expect(JSON.parse(report).totals.calls).toBe(1);
  });

  test('messages keep their place among the output of a large trace', () => {
    const command = 'analyze run.jsonl --max-peak 1 2>&1';
    const expected = shell(command, machine(2, 0));
    expect(expected).toMatch(/no-such[^]*Go\.[^]*Limit failed/);
    expect(shell(command, machine(2, 12 * MB))).toBe(expected);
  });
});
