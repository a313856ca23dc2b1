import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { startEditor } from '../../test/editor/support/editor';
import { install } from '../../test/editor/support/install';
import { longThread } from '../inputs/traces.mjs';
import * as host from '../support/host.mjs';
import { median, repeat } from '../support/measure.mjs';
import * as steps from '../support/editor-steps.mjs';
import { mb, ms, printTable, times, within } from '../support/tables.mjs';

export const title = 'The editor';

const ROUNDS = 3;
const IDLE_MS = 10_000;

const row = (name, value, limit, format = ms) =>
  limit
    ? [name, format(value), format(limit), within(1, value / limit, times)]
    : [name, format(value), '', ''];

const closeAll = (editor) => editor.command('View: Close All Editors');

/** Shows another trace in the panel too, which would otherwise hold on to the last one. */
async function showUsual(editor) {
  await closeAll(editor);
  const opened = await steps.inspect(editor, 'usual-0.jsonl');
  await opened.msUntil('picture');
  return opened;
}

async function* usualTrace(editor) {
  const openings = await repeat(ROUNDS + 1, async (round) => {
    await closeAll(editor);
    const { msUntil } = await steps.inspect(editor, `usual-${round}.jsonl`);
    return { pageMs: await msUntil('page'), pictureMs: await msUntil('picture') };
  });
  const [first, ...later] = openings;
  yield row("3 MB: first picture, as the window's first webview", first.pictureMs, 500);
  yield row('of which the editor loads the page', first.pageMs);
  yield row('3 MB: first picture, after that', median(later.map(({ pictureMs }) => pictureMs)), 500);
  yield row('of which the editor loads the page', median(later.map(({ pageMs }) => pageMs)));
  const movesMs = await steps.sliderMovesMs(await editor.inspector(), 20);
  yield row('3 MB: a slider of What if', median(movesMs), 100);
}

async function* study(editor, name, inspector, selectionLimitMs) {
  await inspector.getByRole('tab', { name: 'Blocks' }).click();
  await inspector.locator('.block-list[data-call]').waitFor();
  const selectionsMs = await steps.selectionsMs(inspector, 30);
  yield row(`${name}: selecting a call`, median(selectionsMs), selectionLimitMs);
  yield row('the slowest of 30', Math.max(...selectionsMs));
  await editor.screenshot(`bench-${name.replace(/\W/g, '')}`);
  await steps.visitTabs(inspector);
  yield row(
    `${name}: the largest message, over all tabs`,
    await steps.largestMessageMegabytes(inspector),
    2,
    mb,
  );
}

async function* largeTrace(editor) {
  await showUsual(editor);
  const cancelled = await steps.inspect(editor, 'to-cancel.jsonl');
  const cancelMs = await steps.cancelMs(cancelled.inspector);
  yield row('Large: progress shows', await cancelled.msUntil('progress'));
  yield row('of which the editor loads the page', await cancelled.msUntil('page'));
  yield row('Large: cancelling', cancelMs);
  const picturesMs = await repeat(ROUNDS, async () => {
    await showUsual(editor);
    return (await steps.inspect(editor, 'large.jsonl')).msUntil('picture');
  });
  yield row('Large: first picture', median(picturesMs), 2000);
  const inspector = await editor.inspector();
  yield* study(editor, 'Large', inspector, 100);
  await inspector.locator('.plot').press('End');
  await editor.page.locator('.activitybar a[aria-label^="Context Profiler"]').click();
  const panel = await editor.panel();
  await panel.locator('.call-number').waitFor();
  const appendsMs = await steps.appendsMs(panel, join(editor.workspace, 'large.jsonl'), 9);
  yield row('Large: from an appended call to the panel', median(appendsMs), 300);
}

async function* longWindow(editor) {
  await showUsual(editor);
  const { inspector, msUntil } = await steps.inspect(editor, 'long.jsonl');
  yield row('20,000 calls: first picture', await msUntil('picture'));
  yield* study(editor, '20,000 calls', inspector);
}

async function* atRest(editor) {
  const hostPid = await host.hostPid(editor);
  const [engine] = host.enginePids(hostPid, /engine\.js/);
  yield row("The engine's memory, with the last trace open", host.residentMegabytes(engine), 0, mb);
  await showUsual(editor);
  await sleep(IDLE_MS / 2);
  yield row('5 s after it is closed, with the 3 MB trace open', host.residentMegabytes(engine), 0, mb);
  const engines = host.enginePids(hostPid);
  const usedMs = () => [host.cpuMs(hostPid), engines.reduce((sum, pid) => sum + host.cpuMs(pid), 0)];
  const beforeMs = usedMs();
  await sleep(IDLE_MS);
  const [hostMs, engineMs] = usedMs().map((afterMs, index) => afterMs - beforeMs[index]);
  yield row('Processor time in 10 s at rest: the engine', engineMs);
  yield row("the extension host, with the editor's own extensions", hostMs);
  const reloaded = editor.reload();
  await host.until('the end of the extension host', () => host.hasEnded(hostPid));
  const endedMs = Date.now();
  await host.until('the end of the engine', () => engines.every(host.hasEnded));
  yield row('The engine outlives the extension host by', Date.now() - endedMs);
  await reloaded;
}

/** It shares the processor with the editor's own start, so one reading says little. */
async function* activation(editor) {
  await closeAll(editor);
  const readingsMs = await repeat(7, async () => {
    await editor.reload();
    await sleep(IDLE_MS / 2);
    const readingMs = await steps.activationMs(editor);
    await closeAll(editor);
    return readingMs;
  });
  yield row('Activation', median(readingsMs), 50);
  yield row('the slowest of 7', Math.max(...readingsMs));
}

export async function run(scratch) {
  const files = {
    'large.jsonl': scratch.largeTrace(),
    'to-cancel.jsonl': scratch.largeTrace(),
    'long.jsonl': scratch.input(longThread, 20_000),
  };
  for (let round = 0; round <= ROUNDS; round++) files[`usual-${round}.jsonl`] = scratch.usualTrace();
  install();
  host.installProbes();
  // The Explorer misses a file that arrives before its watcher has begun.
  const copies = Object.entries(files).map(([name, file]) => [name, pathToFileURL(file)]);
  const editor = await startEditor({ files: Object.fromEntries(copies) });
  const rows = [];
  const play = async (...parts) => {
    for (const part of parts) for await (const each of part(editor)) rows.push(each);
  };
  try {
    // The editor's own start must be over.
    await host.hostPid(editor);
    await sleep(IDLE_MS / 2);
    const blockedMs = await host.longestBlockMs(editor, () => play(usualTrace, largeTrace, longWindow));
    rows.push(row('The longest block of the extension host, over all of the above', blockedMs, 50));
    await play(atRest, activation);
  } finally {
    await editor.close();
    printTable(['Work', 'Measured', 'Target', 'To the target'], rows);
  }
}
