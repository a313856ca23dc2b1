import { afterAll, beforeAll, expect, test } from 'vitest';
import { EXAMPLE, startEditor } from './support/editor';
import { choose, click, openTab, press, resizing, settled } from './support/views';

let editor;
let inspector;

async function inspectExample(options = {}) {
  await editor?.close();
  editor = await startEditor(options);
  inspector = await editor.inspect(EXAMPLE);
}

beforeAll(() => inspectExample());
afterAll(() => editor?.close());

const tab = (name) => openTab(inspector, name);
const policy = (name) => click(inspector, inspector.getByRole('checkbox', { name }));
const slider = (name) => inspector.getByRole('slider', { name, exact: true });

async function verdict(words) {
  await settled(inspector);
  expect(await inspector.locator('.outcome-verdict').innerText()).toContain(words);
}

test('findings of waste and of long runs show in the inspector and in the Problems panel', async () => {
  await tab('Findings');
  expect(await inspector.locator('[data-rule="noisy-log"]').innerText()).toContain('A filter for failures');
  await editor.screenshot('findings-dark');
  await editor.command('View: Focus Problems');
  await editor.page
    .locator('.markers-panel .monaco-list-row', { hasText: 'A filter for failures' })
    .waitFor();
  await resizing(inspector, () => editor.command('View: Toggle Panel Visibility'));
});

test('the verdict and the panel name the same change, and lead to its finding', async () => {
  const best = inspector.locator('.best-change', { hasText: 'saves' });
  const [saving] = /≈\S+ \(\d+%\)/.exec(await best.innerText());
  await (await editor.panel()).locator('.best-change', { hasText: saving }).waitFor({ state: 'attached' });
  for (const view of [inspector, await editor.panel()]) {
    await tab('Blocks');
    await click(view, view.locator('.best-change').getByRole('button', { name: 'Have logs filtered' }));
    await inspector.locator('[data-rule="noisy-log"]', { hasText: 'Add to CLAUDE.md' }).waitFor();
  }
});

test('a change that What if lists is replayed with its range, and can be applied', async () => {
  await tab('What if');
  await inspector.locator('.savings').getByRole('button', { name: 'Compact above 100k tokens' }).click();
  await verdict('It is a trade-off');
  expect(await inspector.locator('.outcome .advice').innerText()).toContain('the model sees less');
  await inspector.locator('.outcome').getByRole('button', { name: 'Apply…' }).waitFor();
  await inspector.getByRole('button', { name: 'Reset' }).press('Enter');
  await verdict('Choose a policy');
  expect(await inspector.locator('.outcome :focus').count()).toBe(1);
});

test('the charts show the selected thread', async () => {
  const chart = () => inspector.locator('.replay-chart canvas').first().getAttribute('aria-label');
  const peakIn = (label) => /up to (\S+) in the real run/.exec(label)[1];
  const mainPeak = peakIn(await chart());
  await choose(inspector, 'Thread', /^Explore/);
  expect(peakIn(await chart())).not.toBe(mainPeak);
  expect(await chart()).toContain('Explore');
  await press(inspector, /Latest/);
});

test('with no policy the replay costs what was billed', async () => {
  await tab('What if');
  expect(await inspector.getByRole('row', { name: /^Cost/ }).innerText()).toMatch(/(\$\d+\.\d\d)\s+≈\1/);
});

test("a slider turns a saving into a loss, and the agent's user is told that it has no such setting", async () => {
  await policy('Clear old tool results');
  await verdict('It saves');
  await slider('Clear at least').fill('0');
  await slider('Trigger').fill('1000');
  await slider('Keep').fill('20');
  await verdict('rewriting the cache costs');
  await slider('Keep').fill('3');
  await press(inspector, 'Find the cheapest settings');
  await inspector.getByText('The cheapest of').waitFor();
  await verdict('It saves');
  await press(inspector, 'Find the cheapest settings');
  await inspector.getByText('Your setting is the cheapest').waitFor();
  await editor.screenshot('what-if-dark');
  await inspector.getByText('Claude Code has no setting to clear').waitFor();
});

test('an impossible policy gives its reason, and policies combine', async () => {
  await inspectExample({
    settings: { 'workbench.colorTheme': 'Default Light Modern', 'contextProfiler.runFolders': ['runs'] },
  });
  await tab('What if');
  await policy('Compact');
  await slider('Threshold').fill('2000');
  await verdict('Compacting at 2k tokens is impossible');
  await slider('Threshold').fill('90000');
  for (const name of [
    "Cap a tool's output",
    'Drop tools',
    'Hand calls to a sub-agent',
    'Another cache lifetime',
  ])
    await policy(name);
  await verdict('It saves');
  await editor.screenshot('what-if-light');
  await editor.resize({ width: 860, height: 900 }, inspector);
  await inspector.locator('.outcome-frame').scrollIntoViewIfNeeded();
  await editor.screenshot('what-if-narrow');
  expect(await inspector.locator('.tab-body').evaluate((body) => body.scrollWidth - body.clientWidth)).toBe(
    0,
  );
});
