import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { claudeFile, claudeRun, CODEX_RUN, fixtureIn, put } from '../../test/support/agent-homes';
import { filler } from '../../test/support/claude-session';
import { jsonLines } from '../../test/support/json-lines';
import { medianMs, withEngine } from '../support/measure.mjs';
import { ms, printTable, times } from '../support/tables.mjs';

export const title = 'Finding runs';

const RUNS = 2000;
const FOLDER = '/work/greenhouse';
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

export async function run(scratch) {
  const home = join(scratch.root, 'home-of-agents');
  const files = fillHome(home);
  const list = (engine) => engine.request('listRuns', { folders: [FOLDER], runFolders: [], limit: 30 });
  const listAgain = (engine) => list(engine).then(() => medianMs(ROUNDS, () => list(engine)));
  const readingMs = await medianMs(ROUNDS, () => files.forEach((file) => readFileSync(file)));
  const timesMs = {
    'The first list, with the start of the engine': await medianMs(ROUNDS, () =>
      withEngine('engine', home, list),
    ),
    'Each later list': await withEngine('engine', home, listAgain),
  };
  printTable(
    ['Among 2,000 runs', 'Time', `To reading every file (${ms(readingMs)})`],
    Object.entries(timesMs).map(([name, timeMs]) => [name, ms(timeMs), times(timeMs / readingMs)]),
  );
}
