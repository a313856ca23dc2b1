import { fork, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from 'vscode-jsonrpc/node';
import { Peer } from '../../src/protocol/rpc';

export const CLI = resolve('dist/cli.js');
export const BARE_PARSE = resolve('bench/support/bare-parse.mjs');
const REPORT_USAGE = resolve('bench/support/report-usage.cjs');

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

const envOf = (home) => ({ PATH: process.env.PATH, HOME: home, USERPROFILE: home });

function runNode(args, home, cwd) {
  const usageFile = join(home, 'usage.jsonl');
  writeFileSync(usageFile, '');
  const env = { ...envOf(home), USAGE_FILE: usageFile };
  const options = { cwd, env, stdio: ['ignore', 'ignore', 'pipe'], encoding: 'utf8' };
  const startMs = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ['-r', REPORT_USAGE, ...args], options);
  const ms = performance.now() - startMs;
  // Status 1 is for findings.
  if (status !== 0 && (status !== 1 || stderr)) throw new Error(`node ${args.join(' ')} failed: ${stderr}`);
  const lines = readFileSync(usageFile, 'utf8').trim().split('\n');
  const sumOf = (key) => lines.reduce((sum, line) => sum + JSON.parse(line)[key], 0);
  return {
    ms,
    cpuMs: (sumOf('userCPUTime') + sumOf('systemCPUTime')) / 1000,
    megabytes: sumOf('maxRSS') / 1024,
  };
}

/** The medians for each list of arguments. The programs take turns, so that a busy moment slows them alike. */
export function timeNode(programs, { home, cwd = home, rounds }) {
  const runs = Array.from({ length: rounds }, () => programs.map((args) => runNode(args, home, cwd)));
  return programs.map((_, index) => {
    const medianOf = (key) => median(runs.map((round) => round[index][key]));
    return { ms: medianOf('ms'), cpuMs: medianOf('cpuMs'), megabytes: medianOf('megabytes') };
  });
}

export async function timeMs(action) {
  const startMs = performance.now();
  await action();
  return performance.now() - startMs;
}

export async function repeat(rounds, action) {
  const results = [];
  for (let round = 0; round < rounds; round++) results.push(await action(round));
  return results;
}

export const medianMs = async (rounds, action) =>
  median(await repeat(rounds, (round) => timeMs(() => action(round))));

/** Talks to the built `engine` or `prompts` process as the extension host does. */
export async function withEngine(program, home, use) {
  const child = fork(`dist/${program}.js`, { env: envOf(home), execArgv: [] });
  const engine = new Peer(createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child)));
  child.on('exit', () => engine.connection.dispose());
  engine.connection.listen();
  try {
    return await use(engine);
  } finally {
    child.kill();
  }
}
