import { afterAll, beforeAll, expect, test } from 'vitest';
import { claudeFile, claudeRun, put } from '../support/agent-homes';
import { EXAMPLE, startEditor } from './support/editor';

// One look at each surface. CI also runs this file in VS Code 1.99, the oldest that can install the extension.

let editor;
const panelText = async () => (await editor.panel()).locator('main').innerText();

beforeAll(async () => {
  editor = await startEditor({ files: { 'CLAUDE.md': '# Shop\n\n@docs/gone.md\n' } });
});
afterAll(() => editor?.close());

test('the panel and the status bar show the newest run', async () => {
  put(claudeFile(editor.home, editor.workspace, 's1'), claudeRun(editor.workspace, 'Mend the till.').records);
  await editor.page.locator('.activitybar a[aria-label^="Context Profiler"]').click();
  await expect.poll(panelText).toContain('Mend the till.');
  await expect.poll(() => editor.statusBar()).toMatch(/\d+%/);
});

test('a prompt file has its budget and its findings', async () => {
  await editor.open('CLAUDE.md');
  await expect.poll(panelText).toContain('Start-up context');
  await editor.page.locator('.monaco-editor .squiggly-warning').first().waitFor();
});

test('the inspector draws the example', async () => {
  const inspector = await editor.inspect(EXAMPLE);
  await expect.poll(() => inspector.locator('h1').innerText()).toContain('a made-up example');
  await inspector.locator('canvas').first().waitFor();
  await editor.screenshot('smoke');
});
