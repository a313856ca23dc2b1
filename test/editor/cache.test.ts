import { afterAll, beforeAll, expect, test } from 'vitest';
import { claude, marked, RULES_TEXT, tool } from '../support/requests';
import { startEditor } from './support/editor';
import { openTab, press, resizing, settled } from './support/views';

const system = (time) =>
  marked(`You sort parcels at a depot.\nThe current time is 2026-10-05 ${time}.\n${RULES_TEXT}`);
const reordered = [tool('shelf'), tool('parcel')];
/** Its last call was a minute ago, so that its cache is still alive. */
const log = Array.from({ length: 12 }, (_, turn) => ({
  ...claude(turn, {
    system: system(turn < 11 ? '09:00:07' : '09:14:41'),
    ...(turn >= 5 && { tools: reordered }),
  }),
  timestamp: new Date(Date.now() - (12 - turn) * 20_000 - 40_000).toISOString(),
}));

let editor;

beforeAll(async () => {
  const request = JSON.stringify(
    [claude(0).request, claude(1, { system: `Be brief.\n${RULES_TEXT}` }).request],
    null,
    2,
  );
  editor = await startEditor({ files: { 'requests.jsonl': log, 'request.json': request } });
});
afterAll(() => editor?.close());

test('requests in a JSON file get an inline diagnostic at the block that breaks the cache', async () => {
  await editor.show('request.json');
  await editor.command('View: Focus Problems');
  const row = editor.page.locator('.markers-panel .monaco-list-row', {
    hasText: 'The cache broke at call 2',
  });
  await row.click();
  await editor.page.locator('.monaco-editor .squiggly-warning').first().waitFor();
  const line = Number(/Ln (\d+)/.exec(await row.innerText())[1]);
  expect(editor.read('request.json').split('\n')[line - 1]).toContain('Be brief.');
  await editor.screenshot('cache-diagnostic');
  await editor.command('View: Toggle Panel Visibility');
});

test("the panel counts down to expiry, and its break's marker leads to the diff", async () => {
  const panel = await editor.show('requests.jsonl');
  await panel.locator('.expiry-note', { hasText: /The cache expire[sd]/ }).waitFor();
  expect(await panel.locator('.cache-line .cache-marker').count()).toBe(2);
  await panel.getByRole('button', { name: 'Explain the cache break' }).click();
  const diff = (await settled(await editor.inspector())).getByRole('group', { name: 'First difference' });
  await diff.getByText('A timestamp').waitFor();
  expect([await diff.locator('del').allInnerTexts(), await diff.locator('ins').allInnerTexts()]).toEqual([
    ['00', '07'],
    ['14', '41'],
  ]);
  await editor.screenshot('cache-dark');
});

test("a break's marker on the map leads to its diff", async () => {
  const inspector = await editor.inspector();
  await openTab(inspector, 'Blocks');
  await press(inspector, /^Cache break at call 6/);
  const diff = inspector.getByRole('group', { name: 'First difference' });
  await diff.getByText('Reordered tools').waitFor();
  expect(await diff.locator('pre').allInnerTexts()).toEqual(['parcel\nshelf', 'shelf\nparcel']);
  expect(await inspector.getByRole('row', { name: /Tools changed/ }).innerText()).toMatch(/\s1\s/);
});

test('each side of the diff links to its own request, and selects the tool that moved', async () => {
  const inspector = await editor.inspector();
  const links = inspector.getByRole('group', { name: 'First difference' }).getByRole('button');
  expect(await links.allInnerTexts()).toEqual(['Source, line 5', 'Source, line 6']);
  await links.last().click();
  await expect.poll(() => editor.statusBar()).toMatch(/Ln 6, Col \d+ \(\d+ selected\)/);
  await editor.screenshot('diff-source');
  await resizing(inspector, () => editor.command('View: Close Editor'));
});

test('in a narrow, light window the tab needs no sideways scrolling', async () => {
  const inspector = await editor.inspector();
  await press(inspector, /Next break/);
  await editor.useTheme('Light Modern');
  await editor.resize({ width: 860, height: 1300 }, inspector);
  await inspector.locator('body.vscode-light').getByText('A timestamp').first().waitFor();
  expect(await inspector.locator('.tab-body').evaluate((body) => body.scrollWidth - body.clientWidth)).toBe(
    0,
  );
  await editor.screenshot('cache-light-narrow');
});
