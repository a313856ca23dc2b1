import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import which from 'which';

export const SCRATCH = resolve('.scratch', 'editor-tests');
export const EXTENSIONS = join(SCRATCH, 'extensions');

export function findProgram(variable, names) {
  const found =
    process.env[variable] ?? names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!found)
    throw new Error(`The editor tests need ${names[0]}: put it on PATH, or name it in ${variable}.`);
  return found;
}

/** code-server must find its own Node first, and must see nothing of the real home. */
export function codeServer(home) {
  const command = findProgram('CODE_SERVER', ['code-server']);
  return { command, env: { HOME: home, PATH: dirname(command) + delimiter + process.env.PATH } };
}

/** Packs the extension and installs the .vsix, once for all test files. */
export function install() {
  rmSync(SCRATCH, { recursive: true, force: true });
  mkdirSync(EXTENSIONS, { recursive: true });
  execFileSync(process.execPath, ['scripts/package.mjs']);
  const { command, env } = codeServer(SCRATCH);
  const folders = ['--user-data-dir', join(SCRATCH, 'profile'), '--extensions-dir', EXTENSIONS];
  execFileSync(command, [...folders, '--install-extension', 'context-profiler.vsix'], { env });
}

export default install;
