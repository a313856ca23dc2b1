import { afterAll, beforeAll, expect, test } from 'vitest';
import { MOCK_KEY, mockTokens, startAnthropicMock } from '../support/anthropic-mock';
import { startEditor } from './support/editor';

const REQUEST = {
  model: 'claude-sonnet-4-6',
  max_tokens: 100,
  tools: [{ name: 'find_order', description: 'Finds one order.', input_schema: { type: 'object' } }],
  system: 'You answer questions about orders.',
  messages: [{ role: 'user', content: 'Where is order 17?' }],
};

let editor;
let mock;
const count = () => editor.command('Context Profiler: Count Tokens with Anthropic');
const button = (name) => editor.page.getByRole('button', { name, exact: true });

async function enterKey(key) {
  const input = editor.page.locator('.quick-input-widget input[type=password]');
  await input.fill(key);
  await input.press('Enter');
}

beforeAll(async () => {
  mock = await startAnthropicMock();
  editor = await startEditor({
    files: {
      'notes.txt': 'Round every ledger total to whole cents',
      'CLAUDE.md': 'Keep all money in whole cents',
      'request.json': JSON.stringify(REQUEST, null, 2),
      // The same mock, under a path that would show if the workspace had its way.
      '.vscode/settings.json': JSON.stringify({
        'contextProfiler.anthropic.baseUrl': `${mock.url}/workspace`,
      }),
      // This editor is a remote one, which keeps machine settings apart from the user's.
      '../profile/Machine/settings.json': JSON.stringify({ 'contextProfiler.anthropic.baseUrl': mock.url }),
    },
  });
});
afterAll(async () => {
  await editor?.close();
  mock?.close();
});

test('the status bar counts the selection, for as long as there is one, and after a reload', async () => {
  await editor.open('notes.txt');
  await editor.focusedCode();
  await editor.page.keyboard.press('Control+A');
  await expect.poll(() => editor.statusBar()).toMatch(/≈\d+ tokens selected/);
  await editor.screenshot('selection-count');
  await editor.reload();
  await expect.poll(() => editor.statusBar()).toMatch(/≈\d+ tokens selected/);
  await editor.page.locator('.editor-instance .view-lines').click();
  await expect.poll(() => editor.statusBar()).not.toContain('tokens selected');
});

test('the command asks first, and a refused key can be replaced', async () => {
  // The editor holds back toasts that come in quick succession. Its list shows them all.
  await editor.command('Notifications: Show Notifications');
  await count();
  await editor.page.getByText('Send notes.txt to 127.0.0.1').waitFor();
  await editor.screenshot('count-consent');
  await button('Cancel').click();
  await count();
  await button('Always Send').click();
  expect(mock.requests).toEqual([]);
  await enterKey('a-wrong-key');
  await editor.notice('Anthropic refused the API key. The estimate is kept.').waitFor();
  await button('Enter Another Key').click();
  await enterKey(MOCK_KEY);
  await editor.notice('7 tokens in notes.txt').waitFor();
  expect(new Set(mock.requests.map(({ path }) => path))).toEqual(new Set(['/v1/messages/count_tokens']));
});

test('a count that hangs can be cancelled', async () => {
  await editor.show('request.json');
  await expect.poll(() => editor.statusBar()).toMatch(/≈\d+ \/ /);
  mock.script.push(() => {});
  await count();
  await expect.poll(() => mock.script.length).toBe(0);
  await button('Cancel').click();
  await editor.notice('The count was cancelled. The estimate is kept.').waitFor();
});

test("a request's count replaces its estimate in the panel", async () => {
  await count();
  await editor.notice(`${mockTokens(REQUEST)} tokens in request.json`).waitFor();
  const panel = await editor.showPanel();
  await expect.poll(() => panel.locator('.fill-tokens').innerText()).toBe(String(mockTokens(REQUEST)));
  await editor.screenshot('count-request');
});

test('a prompt file is counted with the context that its client assembles', async () => {
  await editor.open('CLAUDE.md');
  await (await editor.panel()).getByText('CLAUDE.md').first().waitFor();
  await count();
  await editor.notice('6 tokens in the context that holds CLAUDE.md, counted').waitFor();
  const lens = () => editor.page.locator('.codelens-decoration').first().innerText();
  await expect.poll(lens).toMatch(/^6\stokens/);
  await expect.poll(() => editor.statusBar()).toMatch(/\s6 tokens/);
  await expect.poll(async () => (await editor.panel()).locator('.fill-tokens').innerText()).toBe('6');
  editor.write('CLAUDE.md', 'Keep all money in cents');
  await expect.poll(lens).toMatch(/^≈\d+\stokens/);
});
