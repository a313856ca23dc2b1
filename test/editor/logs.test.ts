import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startEditor } from './support/editor';

let editor;
let panel;
const fixture = (name) => readFileSync(join('test/fixtures/formats', name), 'utf8');

beforeAll(async () => {
  const files = {
    'many-runs.json': fixture('messages/many-runs.json'),
    'mixed.har': fixture('har/mixed.har'),
    'calls/1.json': fixture('litellm/completion-log.json'),
  };
  editor = await startEditor({ files });
  await editor.open('many-runs.json');
  panel = await editor.panel();
});
afterAll(() => editor?.close());

test('the panel offers the other runs of a file, and the inspector shows the one chosen', async () => {
  await panel.getByRole('button', { name: 'Run 1 of 2' }).click();
  await editor.page.locator('.quick-input-list').getByText('bicycle').waitFor();
  await editor.screenshot('run-picker');
  await editor.pick('bicycle');
  await panel.getByRole('heading', { name: 'May I bring a bicycle?' }).waitFor();
  await editor.command('Context Profiler: Inspect Trace');
  await (await editor.inspector()).getByRole('button', { name: 'Run 2 of 2' }).waitFor();
  await editor.screenshot('run-in-inspector');
});

test('a block that was selected in one run is not selected in the next', async () => {
  const inspector = await editor.inspector();
  await inspector.locator('.list-row').first().click();
  await inspector.locator('.block-detail').waitFor();
  await inspector.getByRole('button', { name: 'Run 2 of 2' }).click();
  await editor.pick('Run 1');
  await inspector.locator('.call-overview').waitFor();
});

test('Compare offers each run of the other file', async () => {
  const inspector = await editor.inspector();
  await inspector.getByRole('tab', { name: 'Compare' }).click();
  await inspector.getByRole('button', { name: 'Choose a Run…' }).click();
  await editor.typePath('many-runs.json');
  const body = inspector.getByRole('tabpanel');
  await body.getByRole('button', { name: 'Run 1 of 2' }).click();
  await editor.pick('bicycle');
  await body.getByRole('button', { name: 'Run 2 of 2' }).waitFor();
  expect(await body.innerText()).toMatch(/B May I bring a bicycle\?/);
  await editor.screenshot('compare-runs-of-a-file');
});

test('a block of a HAR file opens as a copy without credentials', async () => {
  await editor.command('View: Close All Editors');
  await editor.open('mixed.har');
  await panel.getByRole('button', { name: /^Tool results/ }).click();
  await panel.locator('.block-row').first().click();
  await expect.poll(() => editor.statusBar()).toMatch(/\(\d+ selected\)/);
  await editor.page.keyboard.press('Control+Home');
  const text = () => editor.page.locator('.editor-group-container.active .view-lines').innerText();
  await expect.poll(text).toContain('[hidden]');
  expect(await text()).not.toContain('made-up-secret');
  await editor.screenshot('har-record');
});

test('a folder of requests opens in the panel and in the inspector', async () => {
  await editor.command('View: Close All Editors');
  await editor.command('Context Profiler: Open a Folder of Requests');
  const input = editor.page.locator('.quick-input-box input');
  await expect.poll(() => input.inputValue()).toMatch(/^\//);
  await input.fill(`${join(editor.workspace, 'calls')}/`);
  await editor.page.locator('.quick-input-list').getByText('mixed.har').waitFor({ state: 'hidden' });
  // The dialog takes the typed path only after a pause of its own, and shows no sign of it.
  await editor.page.waitForTimeout(1000);
  await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await panel.getByText('LiteLLM log').waitFor();
  await editor.command('Context Profiler: Inspect Trace');
  await (await editor.inspector()).getByText('LiteLLM log').waitFor();
});
