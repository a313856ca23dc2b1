import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { fixtureIn, put } from '../support/agent-homes';
import { OpenCodeDatabase } from '../support/opencode-database';
import { startEditor } from './support/editor';

let editor;
let database;
const row = (text) => editor.page.locator('.pane .monaco-list-row', { hasText: text }).first();

beforeAll(async () => {
  editor = await startEditor({ files: { 'notes.js': 'export {};\n' } });
  const task = join(editor.home, '.config/Code/User/globalStorage/kilocode.kilo-code/tasks/1');
  for (const name of ['api_conversation_history.json', 'ui_messages.json'])
    put(join(task, name), fixtureIn(editor.workspace, `cline/${name}`), 60);
  database = new OpenCodeDatabase(join(editor.home, '.local/share/opencode/opencode.db'));
  database.clock = Date.now();
  database.session('ses_a', editor.workspace, 'Count the beds').turn('ses_a', 'Count them.', 9000);
});
afterAll(async () => {
  database?.close();
  await editor?.close();
});

test("a session in OpenCode's database is listed, followed as it grows, and opened in the inspector", async () => {
  const panel = await editor.showPanel();
  await row('Kilo Code').waitFor();
  await expect.poll(() => panel.locator('h1').innerText()).toBe('Count the beds');
  database.turn('ses_a', 'Once more.', 9100);
  await expect.poll(() => panel.locator('main').innerText()).toContain('call 2 of 2');
  await row('Count the beds').hover();
  await row('Count the beds').getByRole('button', { name: 'Inspect Trace' }).click();
  await expect
    .poll(async () => (await editor.inspector()).locator('main').innerText())
    .toContain('Count the beds');
  await editor.screenshot('database-run');
});
