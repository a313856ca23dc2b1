import { afterAll, beforeAll, expect, test } from 'vitest';
import { ClaudeSession } from '../support/claude-session';
import { startEditor } from './support/editor';

let editor;
const title = async () => (await editor.inspector()).locator('h1').innerText();

beforeAll(async () => {
  editor = await startEditor();
});
afterAll(() => editor?.close());

async function clickInWalkthrough() {
  await editor.command('Welcome: Open Walkthrough...');
  await editor.pick('Get Started with Context Profiler');
  const button = editor.page.getByRole('button', { name: 'Inspect the Newest Run' });
  await editor.page
    .locator('.getting-started-step', { hasText: 'See what fills the window' })
    .locator('.step-title')
    .click();
  await editor.screenshot('walkthrough');
  await button.click();
}

test('the empty panel leads to the walkthrough', async () => {
  await (await editor.showPanel()).getByRole('button', { name: 'Take the tour' }).click();
  await editor.page.locator('.getting-started-step', { hasText: 'See where the week went' }).waitFor();
  await editor.closeAll();
});

test('with no run yet, one click in the walkthrough shows the example, and says so', async () => {
  await clickInWalkthrough();
  await expect.poll(title).toContain('a made-up example');
  await editor.notice('No agent has run in this folder').waitFor();
});

test("once an agent has run, the same click shows the person's own run", async () => {
  const { records } = new ClaudeSession({ cwd: editor.workspace }).user('Count the parcels.').reply();
  editor.write(`../home/.claude/projects/${editor.workspace.replace(/[^a-z\d]/gi, '-')}/s1.jsonl`, records);
  await editor.closeAll();
  await clickInWalkthrough();
  await expect.poll(title).toBe('Count the parcels.');
});
