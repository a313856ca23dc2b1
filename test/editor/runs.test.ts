import { appendFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { claudeFile, claudeRun, put, putRunOfEachAgent } from '../support/agent-homes';
import { jsonLines } from '../support/files';
import { EXAMPLE, startEditor } from './support/editor';

let editor;
let panel;
let session;
let liveFile;
const shown = () => panel.locator('main').innerText();
const title = () => panel.locator('h1').innerText();
const runsPane = () =>
  editor.page.locator('.pane', { has: editor.page.locator('.pane-header', { hasText: 'Runs' }) });
const row = (text) => runsPane().locator('.monaco-list-row', { hasText: text }).first();

function answerAgain() {
  const count = session.records.length;
  appendFileSync(liveFile, jsonLines(session.user('And the next shelf.').reply().records.slice(count)));
}

beforeAll(async () => {
  editor = await startEditor({ files: { 'notes.js': 'export {};\n', '.vscode/settings.json': '{}' } });
  await editor.page.locator('.activitybar a[aria-label^="Context Profiler"]').click();
  panel = await editor.panel();
});
afterAll(() => editor?.close());

test('with no runs, the panel has all the room, and says how one appears', async () => {
  await expect.poll(shown).toContain('it shows here by itself');
  expect(await runsPane().count()).toBe(0);
  await editor.screenshot('runs-none');
});

test('runs appear by themselves, newest first, and the panel shows the newest', async () => {
  putRunOfEachAgent(editor.home, editor.workspace);
  await expect.poll(title).toBe('Label the seed trays.');
  await expect
    .poll(() => runsPane().locator('.monaco-list-row').allInnerTexts())
    .toEqual(
      ['Claude Code', 'Codex', 'Gemini CLI', 'Copilot Chat', 'Copilot CLI', 'pi'].map((agent) =>
        expect.stringContaining(` ${agent} `),
      ),
    );
});

test('the panel moves to a new run, and with each call', async () => {
  session = claudeRun(editor.workspace, 'Count the pots on the **top** shelf.');
  liveFile = put(claudeFile(editor.home, editor.workspace, 'live'), session.records);
  await expect.poll(title).toBe('Count the pots on the **top** shelf.');
  answerAgain();
  await expect.poll(shown).toContain('call 2 of 2');
  await editor.screenshot('runs');
});

test('an earlier call stays selected while calls arrive', async () => {
  const slider = panel.getByRole('slider', { name: 'Call', exact: true });
  await slider.press('Home');
  await expect.poll(shown).toContain('call 1 of 2');
  answerAgain();
  await expect.poll(shown).toContain('call 1 of 3');
  // The slider learns its new end a moment after the header.
  await expect.poll(() => slider.press('End').then(shown)).toContain('call 3 of 3');
});

test('a click shows a run, which stays until the newest is followed again', async () => {
  await row('Codex').click();
  await expect.poll(shown).toContain('call 6 of 6');
  put(
    claudeFile(editor.home, editor.workspace, 'later'),
    claudeRun(editor.workspace, 'Sweep the floor.').records,
  );
  await row('Sweep the floor.').waitFor();
  expect(await title()).toBe('Why are the ferns watered twice?');
  await editor.screenshot('runs-chosen');
  await editor.command('Context Profiler: Follow the Newest Run');
  await expect.poll(title).toBe('Sweep the floor.');
});

test('a trace in the active tab comes first, and any other tab leads back to the newest run', async () => {
  await editor.open(EXAMPLE);
  await expect.poll(title).toContain('Fix invoice rounding');
  await editor.open('notes.js');
  await expect.poll(title).toBe('Sweep the floor.');
});

test("a run's inline action opens it in the inspector", async () => {
  await row('Count the pots').hover();
  await row('Count the pots').getByRole('button', { name: 'Inspect Trace' }).click();
  await expect
    .poll(async () => (await editor.inspector()).locator('main').innerText())
    .toContain('Count the pots');
});

test('with the panel hidden, the status bar follows the run until it is turned off', async () => {
  await editor.command('View: Close All Editors');
  await editor.command('View: Show Explorer');
  const file = claudeFile(editor.home, editor.workspace, 'unseen');
  put(file, claudeRun(editor.workspace, 'Rake.').reply('Raked.', { read: 77_000, write: 0 }).records);
  await expect.poll(() => editor.statusBar()).toContain('77k /');
  editor.write('.vscode/settings.json', JSON.stringify({ 'contextProfiler.statusBar': false }));
  await expect.poll(() => editor.statusBar()).not.toContain('77k /');
  await editor.page.locator('.activitybar a[aria-label^="Context Profiler"]').click();
  panel = await editor.panel();
  await expect.poll(title).toBe('Rake.');
});
