// Times discovery among 2,000 made-up runs, and how long a followed run takes to show a new call.
// Run it after a build, with `npx tsx bench/runs.mjs`.
import { fork } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from 'vscode-jsonrpc/node';
import { Peer } from '../src/protocol/rpc';
import { claudeFile, claudeRun, CODEX_RUN, fixtureIn, put } from '../test/support/agent-homes';
import { filler } from '../test/support/claude-session';
import { jsonLines } from '../test/support/json-lines';

const RUNS = 2000;
const FOLDER = '/work/greenhouse';
const LIVE_CALLS = 1000;
const ROUNDS = 5;

function longSession(calls) {
  const session = claudeRun(FOLDER, 'Sort the bulbs.');
  for (let call = 0; call < calls; call++)
    session.tool('Bash', { command: `./stock ${call}` }, filler(40, `bulb ${call}`));
  return session;
}

/** Half are the workspace's Claude Code runs. Half are Codex runs of another folder, all newer, so each must be opened. */
function fillHome(home) {
  const claude = jsonLines(longSession(120).records);
  const codex = fixtureIn('/work/other', CODEX_RUN);
  return Array.from({ length: RUNS }, (_, index) =>
    index % 2
      ? put(claudeFile(home, FOLDER, `s${index}`), claude, RUNS + index)
      : put(
          join(home, `.codex/sessions/2026/${1 + (index % 12)}/${1 + (index % 29)}/rollout-${index}.jsonl`),
          codex,
          index + 1,
        ),
  );
}

async function withEngine(home, use) {
  const child = fork('dist/engine.mjs', { env: { HOME: home, USERPROFILE: home }, execArgv: [] });
  const engine = new Peer(createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child)));
  engine.connection.listen();
  try {
    return await use(engine);
  } finally {
    child.kill();
  }
}

async function medianMs(action) {
  const timesMs = [];
  for (let round = 0; round < ROUNDS; round++) {
    const startMs = performance.now();
    await action();
    timesMs.push(performance.now() - startMs);
  }
  return timesMs.sort((a, b) => a - b)[ROUNDS >> 1];
}

async function timeFollowing(engine, home) {
  const session = longSession(LIVE_CALLS);
  const file = put(claudeFile(home, FOLDER, 'live'), session.records);
  const open = () => engine.request('openTrace', { file, folder: undefined, editorSettings: {} });
  let calls = (await open()).view.totals.calls;
  let onShown = () => {};
  engine.on('changed', async () => (await open()).view.totals.calls === calls && onShown());
  return medianMs(() => {
    const count = session.records.length;
    calls++;
    appendFileSync(file, jsonLines(session.tool('Bash', { command: 'ls' }, 'bulbs').records.slice(count)));
    return new Promise((resolve) => (onShown = resolve));
  });
}

const home = mkdtempSync(join(tmpdir(), 'ctxprof-bench-'));
try {
  const files = fillHome(home);
  const list = (engine) => engine.request('listRuns', { folders: [FOLDER], runFolders: [], limit: 30 });
  const wholeMs = await medianMs(() => files.forEach((file) => readFileSync(file)));
  const rows = {
    'Reading every file, without parsing': wholeMs,
    'First list, with the start of the engine': await medianMs(() => withEngine(home, list)),
    'List again': await withEngine(home, (engine) => list(engine).then(() => medianMs(() => list(engine)))),
    [`From a write to the new view, at ${LIVE_CALLS} calls`]: await withEngine(home, (engine) =>
      timeFollowing(engine, home),
    ),
  };
  for (const [name, ms] of Object.entries(rows))
    console.log(`${name}: ${ms.toFixed(0)} ms (${(ms / wholeMs).toFixed(2)} of the first)`);
} finally {
  rmSync(home, { recursive: true });
}
