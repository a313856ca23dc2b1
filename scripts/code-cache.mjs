// V8 compiles a function when it is first called. So the cache is taken after a run on the example.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';

const RECORDER = `
  import { writeFileSync } from 'node:fs';
  import { CODE_CACHE_FILE, launch } from './src/launch/launch';
  const script = launch('cli');
  process.on('exit', () => writeFileSync(CODE_CACHE_FILE, script.createCachedData()));`;

export async function writeCodeCache(buildOptions) {
  const outfile = resolve('dist/record-cache.js');
  await build({
    ...buildOptions,
    stdin: { contents: RECORDER, resolveDir: '.' },
    outdir: undefined,
    outfile,
  });
  const home = mkdtempSync(join(tmpdir(), 'ctxprof-build-'));
  cpSync('media/examples', home, { recursive: true });
  const options = {
    cwd: home,
    env: { HOME: home, USERPROFILE: home },
    stdio: ['ignore', 'ignore', 'inherit'],
  };
  execFileSync(process.execPath, [outfile, 'analyze', 'invoice-rounding.jsonl'], options);
  for (const path of [home, outfile]) rmSync(path, { recursive: true });
}
