import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ClaudeSession, toolUse } from '../support/claude-session';
import { jsonLines } from '../support/json-lines';
import { startEditor } from './support/editor';
import { openTab, press } from './support/views';
import { ctxprof } from '../support/cli';

let editor;

beforeAll(async () => {
  const { records } = new ClaudeSession()
    .user('Find the lost parcel.')
    .reply([toolUse('t1', 'Agent', { description: 'Search the depot', prompt: 'Look.' })])
    .result('t1', 'On shelf 4.', { toolUseResult: { status: 'completed', agentId: 'a1' } })
    .reply('Found.', { message: { model: 'house-model' } });
  editor = await startEditor({ files: { 'parcel.jsonl.gz': gzipSync(jsonLines(records)) } });
  await editor.show('parcel.jsonl.gz');
});
afterAll(() => editor?.close());

test('a compressed trace opens, and its totals say what they leave out', async () => {
  const panel = await editor.panel();
  await panel.getByText('no price for house-model').waitFor();
  expect(await panel.locator('.run-line').innerText()).toMatch(/≥\$0\.0\d/);
  await editor.command('Context Profiler: Inspect Trace');
  const inspector = await editor.inspector();
  await openTab(inspector, 'Cost');
  await press(inspector, 'By agent');
  const row = inspector.getByRole('row', { name: 'Search the depot' });
  expect(await row.innerText()).toContain('not recorded');
  await editor.screenshot('partial');
});

test('its source lines open as text', async () => {
  const inspector = await editor.inspector();
  await openTab(inspector, 'Blocks');
  await inspector
    .locator('.call-overview')
    .getByRole('button', { name: /^Line / })
    .click();
  await editor.page.locator('.view-line', { hasText: 'house-model' }).waitFor();
});

test('an exported page says what its totals leave out, and why its search finds no text', async () => {
  const page = await editor.browser.newPage();
  await page.setContent(ctxprof(['analyze', 'parcel.jsonl.gz', '--html'], { cwd: editor.workspace }).stdout);
  await page.getByText('1 sub-agent whose calls are not recorded').waitFor();
  await page.getByRole('textbox', { name: /^Search/ }).fill('shelf');
  await page.getByText('exported without text').waitFor();
  await page.close();
});
