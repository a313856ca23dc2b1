import { appendFileSync, copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { rollout } from '../inputs/traces.mjs';
import { nextCalls, nextRolloutCalls } from '../support/continuation.mjs';
import { median, repeat, timeMs, withEngine } from '../support/measure.mjs';
import { megabytesOf } from '../support/scratch.mjs';
import { mb, ms, printTable, times, within } from '../support/tables.mjs';

export const title = 'An appended call';

const ROUNDS = 31;

/** From the editor's request to the engine's answer, with the new call in it. */
function timeAppends([agent, trace, continuationOf], { root, home }) {
  const file = join(root, 'growing.jsonl');
  copyFileSync(trace, file);
  const nextCall = continuationOf(file);
  return withEngine('engine', home, async (engine) => {
    const open = () => timeMs(() => engine.request('openTrace', { file, editorSettings: {} }));
    const openMs = await open();
    const appendsMs = await repeat(ROUNDS, () => {
      appendFileSync(file, nextCall());
      return open();
    });
    return [
      `${agent}, ${mb(megabytesOf(trace))}`,
      ms(openMs),
      within(5, median(appendsMs), ms),
      times(openMs / median(appendsMs)),
    ];
  });
}

export async function run(scratch) {
  const rows = [];
  const inputs = [
    ['Claude Code', scratch.usualTrace(), nextCalls],
    ['Claude Code', scratch.largeTrace(), nextCalls],
    ['Codex', scratch.input(rollout, 100), nextRolloutCalls],
  ];
  for (const input of inputs) rows.push(await timeAppends(input, scratch));
  printTable(['Trace', 'Opening', 'One more call (target 5 ms)', 'Opening to one call'], rows);
}
