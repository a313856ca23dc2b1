import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { transcript } from '../inputs/traces.mjs';
import { BARE_PARSE, CLI, timeMs, timeNode, withEngine } from '../support/measure.mjs';
import { ms, printTable, times } from '../support/tables.mjs';

export const title = 'The profile of many runs';

const RUN_COUNTS = [100, 1000];
const RUN_MEGABYTES = 0.6;
const POLL_MS = 150;

/** Each run gets ids and text of its own, so that none is taken for a fork. */
function writeRuns(scratch, count) {
  const folder = mkdtempSync(join(scratch.root, 'runs-'));
  const text = readFileSync(scratch.input(transcript, RUN_MEGABYTES), 'utf8');
  const files = Array.from({ length: count }, (_, n) => join(folder, `${n}.jsonl`));
  files.forEach((file, n) =>
    writeFileSync(file, text.replace(/"(msg_|toolu_|(?:text|content)":")/g, `"$1n${n}`)),
  );
  return { folder, files };
}

/** From the start of the editor's process until it has runs to draw. */
function firstPictureMs(folder, home) {
  const choice = { scope: 'named', paths: [folder], days: null };
  return timeMs(() =>
    withEngine('profile', home, async (engine) => {
      engine.request('scanRuns', { choice, folders: [], runFolders: [], usesIndex: false }).catch(() => {});
      do await sleep(POLL_MS);
      while ((await engine.request('profileView', {})).profile.runCount === 0);
    }),
  );
}

export async function run(scratch) {
  const rows = [];
  for (const count of RUN_COUNTS) {
    const { folder, files } = writeRuns(scratch, count);
    const home = mkdtempSync(join(scratch.root, 'home-'));
    const profile = [CLI, 'profile', folder, '--json'];
    const [floor, first, again] = timeNode([[BARE_PARSE, ...files], profile, profile], { home, rounds: 1 });
    const beside = (own) => `${ms(own.ms)}, ${times(own.ms / floor.ms)}`;
    rows.push([
      `${count} runs`,
      ms(floor.ms),
      beside(first),
      beside(again),
      ms(await firstPictureMs(folder, home)),
    ]);
  }
  printTable(['Input', 'Bare parse', 'First profile', 'From the index', "The editor's first picture"], rows);
}
