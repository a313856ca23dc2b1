import { spawn, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { scratch } from './files';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** An empty home and nothing else, in the test's own time zone. */
function cleanEnv() {
  const home = scratch();
  const { PATH, TZ } = process.env;
  return { PATH, TZ, HOME: home, USERPROFILE: home, NO_COLOR: '1' };
}

/** Runs the built command in a clean environment. */
export function ctxprof(args, { cwd = scratch(), env = {}, input = '' } = {}) {
  return spawnSync(process.execPath, [CLI, ...args], {
    cwd,
    env: { ...cleanEnv(), ...env },
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
}

/** The same, for a test that works the pipes itself. */
export function startCtxprof(args, options = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd: scratch(), env: cleanEnv(), ...options });
  onTestFinished(() => void child.kill());
  return child;
}
