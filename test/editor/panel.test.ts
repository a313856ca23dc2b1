import { appendFileSync, rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ClaudeSession } from '../support/claude-session';
import { jsonLines } from '../support/files';
import { EXAMPLE, startEditor } from './support/editor';
import { click, press } from './support/views';

let editor;
let panel;
const shown = () => panel.locator('main').innerText();

beforeAll(async () => {
  editor = await startEditor({ files: { 'cities.jsonl': [{ city: 'Tartu' }], 'empty.jsonl': '' } });
  panel = await editor.show(EXAMPLE);
});
afterAll(() => editor?.close());

test('opening a transcript shows its last window in the panel and the status bar', async () => {
  await panel.getByRole('button', { name: /^Retrieved/ }).waitFor();
  expect(await shown()).toContain('Fix invoice rounding');
  const tokens = await panel.locator('.fill-tokens').innerText();
  await expect.poll(() => editor.statusBar()).toContain(`${tokens} / 200k`);
  const room = /≈[\d.]+k until compaction/.exec(await shown())[0];
  expect(await editor.statusBar()).toContain(room);
  await editor.screenshot('panel');
});

test('a layer opens to its largest blocks, and a block opens its source line', async () => {
  await press(panel, /^Tool results/);
  const block = panel.locator('.block-row').first();
  const line = /line (\d+)/.exec(await block.getAttribute('title'))[1];
  expect(editor.read(EXAMPLE).split('\n')[line - 1]).toContain('350 passed');
  await block.click();
  await expect.poll(() => editor.statusBar()).toContain(`Ln ${line},`);
  await press(panel, /^Tool results/);
});

test('a buried rule is pinned and quoted, and its restatement can be copied', async () => {
  const note = panel.locator('.pin-note', { hasText: 'Never edit an existing migration.' }).first();
  expect(await note.innerText()).toMatch(/from the end\. In the middle since call \d+/);
  await note.getByRole('button', { name: 'Copy a restatement' }).click();
  await expect
    .poll(() => editor.clipboard())
    .toBe('Reminder, this still holds: Never edit an existing migration.');
});

test('a finding leads to its call, where the cache break is drawn', async () => {
  await click(panel, panel.locator('.finding .row', { hasText: /expired|idle/i }).first());
  await expect.poll(() => panel.locator('.break-note').innerText()).toMatch(/came 47 min after/);
  await editor.screenshot('panel-break');
});

test('the scrubber works by keyboard', async () => {
  await panel.getByRole('slider', { name: 'Call', exact: true }).press('Home');
  await expect.poll(shown).toMatch(/call 1 of \d+/);
  await expect.poll(() => panel.locator('.pin-note').count()).toBe(0);
});

test('a file that is no trace, or is empty, gets a sentence when it is asked for', async () => {
  await editor.command('Context Profiler: Open a Trace');
  await editor.typePath('cities.jsonl');
  await expect.poll(shown).toMatch(/cities\.jsonl: .*not a trace.*Claude Code/s);
  await panel.getByRole('button', { name: 'Open Another Trace…' }).click();
  await editor.typePath('empty.jsonl');
  await expect.poll(shown).toMatch(/empty\.jsonl: the file is empty/);
});

test('the panel moves when a call is appended, and says when the file is gone', async () => {
  const session = new ClaudeSession().user('Count the parcels.').reply().user('Again.').reply();
  const file = editor.write('live.jsonl', session.records);
  await editor.open('live.jsonl');
  await expect.poll(shown).toContain('call 2 of 2');
  appendFileSync(file, jsonLines(session.user('Once more.').reply().records.slice(4)));
  await expect.poll(shown).toContain('call 3 of 3');
  rmSync(file);
  await expect.poll(shown).toContain('there is no such file');
});
