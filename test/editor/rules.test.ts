import { afterAll, beforeAll, expect, test } from 'vitest';
import { ClaudeSession, filler } from '../support/claude-session';
import { startEditor } from './support/editor';
import { click, openTab } from './support/views';

const MARKUP = 'Never add `<img src=x onerror=alert(1)>` to a page.';
const session = new ClaudeSession().user(
  `Sort the parcels by weight. Never edit src/scale. Always keep the labels short. ${MARKUP}`,
);
const read = (count) => {
  for (let n = 0; n < count; n++)
    session.tool(
      'Read',
      { file_path: `/depot/src/shelf${session.records.length}.ts` },
      filler(220, `crate ${session.records.length}`),
    );
};
read(14);
session.tool('Edit', { file_path: '/depot/src/scale/tare.ts', old_string: '1', new_string: '2' }, 'Updated.');
session.reply().user("I said don't touch src/scale.");
read(10);
session.tool(
  'Bash',
  { command: 'rm src/scale/old.ts' },
  "The user doesn't want to proceed with this tool use.",
  { isError: true },
);
session.tool('Bash', { command: 'sudo make install' }, 'Installed.').reply();

let editor;
let panel;

beforeAll(async () => {
  editor = await startEditor({ files: { 'run.jsonl': session.records, 'notes.md': 'no sudo' } });
  panel = await editor.show('run.jsonl');
});
afterAll(() => editor?.close());

test('the panel shows a broken rule first, with its action, and rule text as text', async () => {
  const first = panel.locator('.notes > li').first();
  await expect
    .poll(() => first.innerText())
    .toMatch(
      /Broken 2 times: “Never edit src\/scale\.”.*rm src\/scale\/old\.ts.*refused.*from the end.*say it again/s,
    );
  expect(await panel.locator('main').innerText()).toContain('<img src=x');
  expect(await panel.locator('img').count()).toBe(0);
  expect((await panel.locator('main').innerText()).match(/no cause/g)).toHaveLength(1);
  await first.scrollIntoViewIfNeeded();
  await editor.screenshot('rules-panel');
});

test('"Not a rule" dismisses one', async () => {
  const note = panel.locator('.pin-note', { hasText: 'keep the labels short' });
  await click(panel, note.getByRole('button', { name: 'Not a rule' }));
  await expect.poll(() => note.count()).toBe(0);
});

test('a selection is tracked like a found rule, through a reload, and the map marks each breach', async () => {
  await editor.open('notes.md');
  await editor.page.locator('.view-line', { hasText: 'sudo' }).click({ clickCount: 3 });
  await expect.poll(() => editor.statusBar()).toContain('(7 selected)');
  await editor.command('Context Profiler: Track as a Rule');
  await editor.notice('The text is tracked').waitFor();
  await editor.reload();
  const inspector = await editor.inspect('run.jsonl');
  await openTab(inspector, /^Rules/);
  await editor.screenshot('rules-inspector');
  const tracked = inspector.locator('.instruction', { hasText: 'no sudo' });
  await expect.poll(() => tracked.innerText()).toMatch(/Broken.*sudo make install/s);
  expect(await inspector.locator('main').innerText()).toMatch(/the middle.*rule broken/s);
  expect(await inspector.locator('.instruction', { hasText: /^“Always keep/ }).count()).toBe(0);
  await tracked.getByRole('button', { name: 'Stop tracking' }).click();
  await expect.poll(() => tracked.count()).toBe(0);
});
