// What a person does in the editor, each timed from the input to the painted frame. Scripts for the page are
// text, since tsx would add helpers to a function that the page lacks.
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { nextCalls } from './continuation.mjs';
import { until } from './host.mjs';
import { repeat } from './measure.mjs';

const PAUSE_MS = 500;

const seenMs = (frame, sight) => until(sight, () => frame.evaluate(`bench.seenMs.${sight}`));

/** Gives `msUntil(sight)`, which counts from the click on the menu. */
export async function inspect(editor, name) {
  const explorer = editor.page.locator('.explorer-viewlet');
  if (!(await explorer.isVisible())) await editor.command('View: Show Explorer');
  await editor.page.locator('.explorer-item', { hasText: name }).click({ button: 'right' });
  await editor.page.evaluate(`addEventListener('mouseup', () => (window.clickMs = Date.now()), true)`);
  await editor.page.getByRole('menuitem', { name: 'Inspect Trace' }).click({ delay: 200 });
  const clickMs = await editor.page.evaluate('window.clickMs');
  // The last tab's inspector may still be there for a moment.
  const inspector = await until('the new inspector', async () => {
    const frame = await editor.inspector();
    return (await frame.evaluate('bench.seenMs.page').catch(() => 0)) > clickMs && frame;
  });
  return { inspector, msUntil: async (sight) => (await seenMs(inspector, sight)) - clickMs };
}

/** The page cancels a file named `to-cancel` as soon as it has shown its progress. */
export async function cancelMs(inspector) {
  await seenMs(inspector, 'progress');
  return inspector.evaluate('bench.cancelMs');
}

/** Steps back through the calls. A step ends when the overview and the list both show the new call. */
export function selectionsMs(inspector, count) {
  const script = `(async () => {
    const callIn = (selector) => document.querySelector(selector)?.dataset.call;
    const before = callIn('.block-list');
    const startMs = Date.now();
    const shown = bench.when(() => callIn('.block-list') !== before && callIn('.block-list') === callIn('.call-overview'));
    document.querySelector('.plot').dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowLeft', shiftKey: true }));
    return (await shown) - startMs;
  })()`;
  return repeat(count, () => sleep(50).then(() => inspector.evaluate(script)));
}

export async function visitTabs(inspector) {
  for (const tab of await inspector.getByRole('tab').all()) {
    await tab.click();
    // The engine answers in turn, and a pause lets a tab ask what depends on its first answer.
    for (let count = -1, now; (now = await inspector.evaluate('bench.messages.length')) > count; count = now)
      await sleep(PAUSE_MS);
  }
  await inspector.getByRole('tab', { name: 'Blocks' }).click();
}

export const largestMessageMegabytes = (frame) =>
  frame.evaluate('Math.max(...bench.messages.map((data) => new Blob([JSON.stringify(data)]).size)) / 1e6');

/** From the write of one more call to the panel's showing its size. Each adds enough to change the rounded figure. */
export function appendsMs(panel, file, count) {
  const nextCall = nextCalls(file);
  return repeat(count, async () => {
    await sleep(2 * PAUSE_MS);
    await panel.evaluate(`{
      const shownTokens = () => document.querySelector('.fill-tokens')?.textContent;
      const before = shownTokens();
      void (bench.moved = bench.when(() => shownTokens() !== before));
    }`);
    const text = nextCall();
    const startMs = Date.now();
    appendFileSync(file, text);
    return (await panel.evaluate('bench.moved')) - startMs;
  });
}

export async function sliderMovesMs(inspector, count) {
  const move = (value) => `(async () => {
    const input = document.querySelector('input[aria-label="Trigger"]');
    const outcome = () => document.querySelector('.outcome-parts').textContent;
    const before = outcome();
    const startMs = Date.now();
    const shown = bench.when(() => outcome() !== before);
    input.value = ${value};
    input.dispatchEvent(new Event('input', { bubbles: true }));
    return (await shown) - startMs;
  })()`;
  await inspector.getByRole('tab', { name: 'What if' }).click();
  await inspector.getByRole('checkbox', { name: 'Clear old tool results' }).click();
  await inspector.getByRole('slider', { name: 'Clear at least' }).fill('10000');
  await inspector.locator('.outcome-parts').waitFor();
  await sleep(PAUSE_MS);
  return repeat(count, (round) => inspector.evaluate(move(50_000 + round * 5000)));
}

export async function activationMs(editor) {
  await editor.command('Developer: Show Running Extensions');
  const row = editor.page.locator('.runtime-extensions-editor .monaco-list-row', {
    hasText: 'Context Profiler',
  });
  return parseInt(/Activation: (\d+)ms/.exec(await row.innerText())[1]);
}
