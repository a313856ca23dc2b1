// Watches the extension host and its engines from outside, through Linux's /proc and the probe.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { EXTENSIONS } from '../../test/editor/support/install';
import { until as untilEvery } from '../../test/editor/support/until';

const proc = (pid, name) => readFileSync(`/proc/${pid}/${name}`, 'utf8');

/** One in the extension host, and one in each of our installed pages. */
export function installProbes() {
  const own = readdirSync(EXTENSIONS).find((name) => name.includes('context-profiler'));
  for (const page of ['inspector', 'panel']) {
    const script = join(EXTENSIONS, own, 'dist', 'webview', `${page}.js`);
    const watch = readFileSync('bench/support/page-watch.js', 'utf8');
    writeFileSync(script, `'use strict';\n${watch}${readFileSync(script, 'utf8')}`);
  }
  cpSync('bench/support/probe', join(EXTENSIONS, 'bench.probe-1.0.0'), { recursive: true });
  // Without its list, the editor takes every extension in the folder.
  rmSync(join(EXTENSIONS, 'extensions.json'));
}

export const until = (what, test) => untilEvery(what, test, 10);

function noted(editor, name) {
  const file = join(editor.home, name);
  return until(name, () => existsSync(file) && Number(readFileSync(file, 'utf8')));
}

export const hostPid = (editor) => noted(editor, 'host-pid');

export async function longestBlockMs(editor, action) {
  const pid = await hostPid(editor);
  process.kill(pid, 'SIGUSR2');
  await action();
  process.kill(pid, 'SIGUSR2');
  return noted(editor, 'longest-delay-ms');
}

export function enginePids(host, program = /(engine|prompts)\.js/) {
  const children = proc(host, `task/${host}/children`).split(' ').filter(Boolean);
  return children.filter((pid) => program.test(proc(pid, 'cmdline')));
}

export function cpuMs(pid) {
  const threadMs = (thread) => parseInt(proc(pid, `task/${thread}/schedstat`)) / 1e6;
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + threadMs(thread), 0);
}

export const residentMegabytes = (pid) => Number(/VmRSS:\s*(\d+)/.exec(proc(pid, 'status'))[1]) / 1024;

/** One that has ended but is not yet reaped has no command line. */
export function hasEnded(pid) {
  try {
    return proc(pid, 'cmdline') === '';
  } catch {
    return true;
  }
}
