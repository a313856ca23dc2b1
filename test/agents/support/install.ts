import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'context-profiler', 'agents');

const npm = (...args) => execFileSync('npm', args, { encoding: 'utf8' }).trim();

/** The pinned version, or with `AGENT_VERSIONS=latest` the newest. */
export function versionOf({ name, version }) {
  return process.env.AGENT_VERSIONS === 'latest' ? npm('view', name, 'version') : version;
}

/** The folder of a package, which is installed once for each version. */
export function installed(name, version) {
  const prefix = join(CACHE, `${name.replace('/', '+')}@${version}`);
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
    );
    renameSync(draft, prefix);
  }
  return join(prefix, 'node_modules', name);
}
