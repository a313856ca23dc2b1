import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import type { PROGRAMS } from './programs';

/** Compiled code fits only the Node that made it, which is the one that ran the build. */
export const CODE_CACHE_FILE = join(__dirname, `programs-${process.version}-${process.arch}.cache`);

/**
 * Starts a program as `require` would, but from compiled code where the build has left some.
 * Compiling is otherwise a third of the time that a small trace takes.
 */
export function launch(program: keyof typeof PROGRAMS): Script {
  const filename = join(__dirname, 'programs.js');
  const source = readFileSync(filename, 'latin1');
  const cachedData = existsSync(CODE_CACHE_FILE) ? readFileSync(CODE_CACHE_FILE) : undefined;
  const script = new Script(source, { filename, cachedData });
  const bundle = { exports: {} as { PROGRAMS: typeof PROGRAMS } };
  script.runInThisContext()(bundle, require, filename);
  void bundle.exports.PROGRAMS[program]();
  return script;
}
