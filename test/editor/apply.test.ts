import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { claudeFile, put } from '../support/agent-homes';
import { setupRun } from '../support/setup-run';
import { EXAMPLE, startEditor } from './support/editor';
import { openTab, settled } from './support/views';

const LOCAL = '.claude/settings.local.json';
const MINE = '{\n  "model": "opus"\n}\n';

let editor;
const diff = () => editor.page.locator('.tab', { hasText: 'proposed change' }).first();

async function answer(name) {
  await editor.notice('write this to').getByRole('button', { name, exact: true }).click();
  await diff().waitFor({ state: 'detached' });
}

beforeAll(async () => {
  editor = await startEditor({ files: { [LOCAL]: MINE } });
});
afterAll(() => editor?.close());

test("a finding's setting is shown as a diff, and written only on a yes to the file as it was", async () => {
  await editor.inspectFromExplorer(EXAMPLE);
  const offer = async () => {
    const inspector = await editor.inspector();
    await openTab(inspector, 'Findings');
    await inspector.locator('[data-rule="unused-tools"]').getByRole('button', { name: 'Apply…' }).click();
    await editor.page.locator('.monaco-diff-editor .line-insert').first().waitFor();
  };
  await (await editor.inspector()).locator('.best-change', { hasText: 'saves' }).waitFor();
  await editor.screenshot('apply-verdict');
  await offer();
  await editor.screenshot('apply-diff');
  await answer('Cancel');
  expect(editor.read(LOCAL)).toBe(MINE);

  await offer();
  editor.write(LOCAL, '{}');
  await answer('Write');
  await editor.notice('has changed since the diff').waitFor();
  expect(editor.read(LOCAL)).toBe('{}');
  editor.write(LOCAL, MINE);
  await editor.command('Notifications: Clear All Notifications');
});

test('the profile applies a change, marks its day, and undoes it', async () => {
  for (const [daysAgo, name] of ['north', 'south', 'east'].entries())
    put(
      claudeFile(editor.home, editor.workspace, name),
      setupRun(name, { cwd: editor.workspace, daysAgo: daysAgo + 1 }).reply().records,
    );
  await editor.command('Context Profiler: Profile My Runs');
  const first = await settled(await editor.webview('profile'));
  await first.getByRole('button', { name: 'Apply…' }).first().click();
  await answer('Write');
  await expect.poll(() => editor.read(LOCAL)).toContain('"off"');
  const profile = await editor.webview('profile');
  await profile.getByText('3 runs before and 0 after: too few runs').waitFor();
  await settled(profile);
  await editor.screenshot('apply-profile');
  await profile.getByRole('button', { name: 'Undo' }).click();
  await expect.poll(() => editor.read(LOCAL)).toBe(MINE);
  await editor.notice('Undone').waitFor();
});

test('the hook is installed from the command palette, outside the extension', async () => {
  await editor.command('Notifications: Clear All Notifications');
  await editor.command('Context Profiler: Say Rules Again After Compaction');
  await editor.pick('Claude Code');
  await answer('Write');
  await expect.poll(() => editor.read(LOCAL)).toContain('SessionStart');
  await editor.notice('Written').waitFor();
  const [, program] = /'([^']+restate\.cjs)'/.exec(editor.read(LOCAL));
  expect([existsSync(program), program.includes(join('extensions', 'context-profiler'))]).toEqual([
    true,
    false,
  ]);
});
