import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { scratch } from './files';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** Runs the built command with an empty home and a clean environment, in the test's own time zone. */
export function ctxprof(args, { cwd = scratch(), env = {}, input = '' } = {}) {
  const home = scratch();
  const { PATH, TZ } = process.env;
  const cleanEnv = { PATH, TZ, HOME: home, USERPROFILE: home, NO_COLOR: '1', ...env };
  return spawnSync(process.execPath, [CLI, ...args], {
    cwd,
    env: cleanEnv,
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
}
