import { appendFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { claudeFile, claudeRun, put, putRunOfEachAgent } from '../support/agent-homes';
import { jsonLines } from '../support/files';
import { EXAMPLE, startEditor } from './support/editor';
import { press, pressKey, settled } from './support/views';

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

async function reload() {
  await editor.reload();
  panel = await settled(await editor.panel());
}

/** Waits until the list has it, so that the panel has had its chance to move. */
async function startRun(request) {
  put(
    claudeFile(editor.home, editor.workspace, request.replace(/\W/g, '')),
    claudeRun(editor.workspace, request).records,
  );
  await row(request).waitFor();
}

beforeAll(async () => {
  editor = await startEditor({
    files: { 'notes.js': 'export {};\n', 'cities.jsonl': [{ city: 'Tartu' }], '.vscode/settings.json': '{}' },
  });
  panel = await editor.showPanel();
});
afterAll(() => editor?.close());

test('with no runs, the panel has all the room, and says how one appears', async () => {
  await expect.poll(shown).toContain('it shows here by itself');
  expect(await runsPane().count()).toBe(0);
  await editor.screenshot('runs-none');
});

test('runs appear by themselves, newest first, and the newest takes over from a closed example', async () => {
  await panel.getByRole('button', { name: 'Open the Example' }).click();
  await expect.poll(title).toContain('Fix invoice rounding');
  await editor.inspector();
  await editor.closeAll();
  putRunOfEachAgent(editor.home, editor.workspace);
  await expect.poll(title).toBe('Label the seed trays.');
  await expect
    .poll(() => runsPane().locator('.monaco-list-row').allInnerTexts())
    .toEqual(
      ['Claude Code', 'Codex', 'Gemini CLI', 'Copilot Chat', 'Copilot CLI', 'pi'].map((agent) =>
        expect.stringMatching(new RegExp(`^.+ · .+ · .+${agent}$`, 's')),
      ),
    );
});

test('the panel moves to a new run, and with each call', async () => {
  session = claudeRun(editor.workspace, 'Count the pots on the **top** shelf.');
  // Only a run whose calls are recent is live.
  session.wait((Date.now() - Date.parse(session.records[0].timestamp)) / 1000);
  liveFile = put(claudeFile(editor.home, editor.workspace, 'live'), session.records);
  await expect.poll(title).toBe('Count the pots on the **top** shelf.');
  answerAgain();
  await expect.poll(shown).toContain('call 2 of 2');
  await editor.screenshot('runs');
});

test('an earlier call stays selected while calls arrive', async () => {
  const slider = panel.getByRole('slider', { name: 'Call', exact: true });
  await pressKey(panel, slider, 'Home');
  await expect.poll(shown).toContain('call 1 of 2');
  answerAgain();
  await expect.poll(shown).toContain('call 1 of 3');
});

test('that call is marked as old, the status bar stays live, and one click goes back', async () => {
  expect(await panel.locator('.live').count()).toBe(0);
  expect(await shown()).toContain('old call');
  await editor.page.locator('.statusbar-item[aria-label*="at call 3 of 3"]').waitFor();
  await editor.screenshot('runs-old-call');
  await press(panel, /Go live/);
  await panel.locator('.live').waitFor();
  answerAgain();
  await expect.poll(shown).toContain('call 4 of 4');
  await press(panel, 'Previous call');
  await editor.command('Context Profiler: Follow the Newest Run');
  await expect.poll(shown).toMatch(/^Count the pots.*\slive\s.*call 4 of 4/s);
});

test('a file of plain data leaves the panel on the run', async () => {
  await editor.open('cities.jsonl');
  answerAgain();
  await expect.poll(shown).toContain('call 5 of 5');
  await editor.closeAll();
});

test('the list gives a title in full, as the panel does', async () => {
  await expect.poll(() => row('Count the pots').locator('.label-name').innerText()).toContain(await title());
});

test('a click shows a run, which stays through a reload until the newest is followed again', async () => {
  await row('Codex').click();
  await expect.poll(shown).toContain('call 6 of 6');
  await press(panel, 'Previous call');
  await startRun('Sweep the floor.');
  await reload();
  await expect.poll(shown).toContain('call 5 of 6');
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

test('a pin holds through a newer run and a reload', async () => {
  await editor.pinPanel();
  await startRun('Oil the hinges.');
  await reload();
  await row('Oil the hinges.').waitFor();
  await expect.poll(title).toBe('Sweep the floor.');
  await editor.command('Context Profiler: Unpin the Panel');
  await expect.poll(title).toBe('Oil the hinges.');
});

test('after Inspect the Newest Run and closing its tab, the next run is followed', async () => {
  await editor.command('Context Profiler: Inspect the Newest Run');
  await editor.inspector();
  await editor.closeAll();
  await startRun('Mend the fence.');
  await expect.poll(title).toBe('Mend the fence.');
});

test("a run's inline action opens it in the inspector", async () => {
  await row('Count the pots').hover();
  await row('Count the pots').getByRole('button', { name: 'Inspect Trace' }).click();
  await expect
    .poll(async () => (await editor.inspector()).locator('main').innerText())
    .toContain('Count the pots');
});

test('with the panel hidden, the status bar follows the run, after a reload too, until it is turned off', async () => {
  await editor.closeAll();
  await editor.command('View: Show Explorer');
  await editor.page.locator('.explorer-folders-view').waitFor();
  await editor.reload();
  const file = claudeFile(editor.home, editor.workspace, 'unseen');
  put(file, claudeRun(editor.workspace, 'Rake.').reply('Raked.', { read: 77_000, write: 0 }).records);
  await expect.poll(() => editor.statusBar()).toContain('77k /');
  await editor.watching('.vscode');
  editor.write('.vscode/settings.json', JSON.stringify({ 'contextProfiler.statusBar': false }));
  await expect.poll(() => editor.statusBar()).not.toContain('77k /');
  panel = await editor.showPanel();
  await expect.poll(title).toBe('Rake.');
});
