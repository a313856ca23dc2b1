import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

// Programs that tests run, from npm. They are too large for every checkout to install.

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'context-profiler', 'agents');

const npm = (...args) => execFileSync('npm', args, { encoding: 'utf8' }).trim();

export const newestVersionOf = (name) => npm('view', name, 'version');

/** The folder of a package, which is installed once for each version, with any `others` beside it. */
export function installed(name, version, others = []) {
  const prefix = join(CACHE, [`${name}@${version}`, ...others].join('_').replaceAll('/', '+'));
  if (!existsSync(prefix)) {
    // Installing beside it first leaves no half of a package behind when a download fails.
    mkdirSync(CACHE, { recursive: true });
    const draft = mkdtempSync(`${prefix}-`);
    // `--force` lets npm take a package that is built for another system.
    npm(
      'install',
      '--force',
      '--ignore-scripts',
      '--no-audit',
      '--loglevel=error',
      '--prefix',
      draft,
      `${name}@${version}`,
      ...others,
    );
    renameSync(draft, prefix);
  }
  return join(prefix, 'node_modules', name);
}
