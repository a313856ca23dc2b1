import { appendFileSync, cpSync, mkdtempSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { rollout, subAgents } from '../inputs/traces.mjs';
import { nextCalls, nextRolloutCalls } from '../support/continuation.mjs';
import { median, repeat, timeMs, withEngine } from '../support/measure.mjs';
import { filesOf, megabytesOf } from '../support/scratch.mjs';
import { mb, ms, printTable, times, within } from '../support/tables.mjs';

export const title = 'An appended call';

const ROUNDS = 31;

/** From the editor's request to the engine's answer, with the new call in it. */
function timeAppends([agent, trace, continuationOf], { root, home }) {
  const folder = mkdtempSync(join(root, 'growing-'));
  const copyOf = (original) => join(folder, relative(dirname(trace), original));
  for (const original of filesOf(trace)) cpSync(original, copyOf(original));
  const file = copyOf(trace);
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
    ['500 sub-agents', scratch.input(subAgents, 500), nextCalls],
    ['Codex', scratch.input(rollout, 100), nextRolloutCalls],
  ];
  for (const input of inputs) rows.push(await timeAppends(input, scratch));
  printTable(['Trace', 'Opening', 'One more call (target 5 ms)', 'Opening to one call'], rows);
}
