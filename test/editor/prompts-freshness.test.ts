import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { claudeFile, put } from '../support/agent-homes';
import { ClaudeSession } from '../support/claude-session';
import { commitAll, prose, skill } from '../support/prompts';
import { startEditor } from './support/editor';
import { settled } from './support/views';

const settings = {
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  'editor.quickSuggestions': false,
};
let editor;
const textOf = async (selector) =>
  (await editor.page.locator(selector).first().innerText()).replaceAll('\u00a0', ' ');
const problems = () => textOf('.markers-panel');
const shownCode = () => textOf('.editor-instance .monaco-editor');
const panelText = async () => (await editor.panel()).locator('main').innerText();

async function typeAtEnd(file, text) {
  await editor.open(file);
  await editor.focusedCode();
  await editor.page.keyboard.press('Control+End');
  await editor.page.keyboard.insertText(text);
  await expect.poll(shownCode).toContain(text.trim());
}

describe('with the root open', () => {
  beforeAll(async () => {
    editor = await startEditor({ settings, files: { 'db/schema.sql': 'create table orders (id int);\n' } });
    await editor.command('View: Focus Problems');
  });
  afterAll(() => editor?.close());

  test('a CLAUDE.md that appears with no tab open is checked, and stays so when the last tab closes', async () => {
    editor.write('CLAUDE.md', 'See @gone.md and @db/schema.sql\n');
    await expect.poll(problems).toContain('There is no file gone.md');
    await editor.open('CLAUDE.md');
    await editor.closeAll();
    editor.write('.claude/rules/web.md', '---\npaths: web/**\n---\nViews hold no state.\n');
    await expect.poll(problems).toMatch(/No file in the workspace matches/);
    expect(await problems()).toContain('There is no file gone.md');
  });

  test('"No file matches" ends when the file is created', async () => {
    editor.write('web/cart.tsx', '');
    await expect.poll(problems).not.toContain('No file in the workspace matches');
  });

  test("a package's own settings hold for its files", async () => {
    editor.write('api/CLAUDE.md', 'See @lost.md\n');
    await expect.poll(problems).toContain('lost.md');
    await editor.watching('api');
    editor.write('api/.ctxprof.json', '{ "rules": { "broken-import": "off" } }');
    await expect.poll(problems).not.toContain('lost.md');
    expect(await problems()).toContain('gone.md');
  });

  test('edits to an imported .sql file reach the lens of its importer, saved or not', async () => {
    commitAll(editor.workspace);
    await typeAtEnd('db/schema.sql', 'create table refunds (id int);');
    await editor.open('CLAUDE.md');
    await expect.poll(shownCode).toMatch(/\+\d\d? tokens since HEAD · with 1 import/);
    await editor.command('File: Save All Files');
    await editor.page.locator('.tab.dirty').waitFor({ state: 'detached' });
    expect(editor.read('db/schema.sql')).toContain('refunds');
    editor.write('db/schema.sql', prose(60));
    await expect.poll(shownCode).toMatch(/\+1\.\dk tokens since HEAD/);
    await editor.watching('.git/logs');
    commitAll(editor.workspace);
    await expect.poll(shownCode).not.toContain('since HEAD');
  });

  test('edits to an imported .ts file reach the findings of its importer', async () => {
    editor.write('clock.ts', 'export const at = () => shop');
    editor.write(
      'agent.ts',
      `import { at } from './clock';\nconst prompt = () => \`At \${at()}.\n${prose(24)}\`;`,
    );
    await editor.open('agent.ts');
    await expect.poll(shownCode).toContain('unknown from line 2');
    await typeAtEnd('clock.ts', '.now()');
    await expect.poll(problems).toContain('can never be read from cache');
  });

  test('the panel stacks the budget by source, and follows a rename', async () => {
    editor.write('.claude/skills/release/SKILL.md', skill('release', prose(8).replaceAll('\n', ' ')));
    editor.write('.claude/agents/review.md', skill('review', prose(4).replaceAll('\n', ' ')));
    editor.write('.claude/rules/style.md', prose(30));
    const run = new ClaudeSession({ cwd: editor.workspace }).user('Go.').reply();
    put(claudeFile(editor.home, editor.workspace, 's1'), run.records);
    await editor.open('.claude/rules/style.md');
    await editor.showPanel();
    await expect
      .poll(panelText)
      .toMatch(/db\/schema\.sql[^]*style\.md[^]*Skills[^]*Agents[^]*CLAUDE\.md: @gone\.md/);
    await editor.screenshot('prompt-sources');
    await editor.command('File: Reveal Active File in Explorer View');
    await editor.page
      .locator('.explorer-folders-view .monaco-list:focus .focused', { hasText: 'style.md' })
      .waitFor();
    await editor.page.keyboard.press('F2');
    await editor.page.locator('.explorer-item input').fill('house.md');
    await editor.page.locator('.explorer-item input').press('Enter');
    await editor.page.locator('.tab.active', { hasText: 'house.md' }).waitFor();
    await expect.poll(shownCode).toContain('always loads it');
    await editor.showPanel();
    await expect.poll(panelText).toMatch(/^(?!.*style\.md).*\.claude\/rules\/house\.md/s);
  });
});

describe('with a package open in Restricted Mode', () => {
  beforeAll(async () => {
    const files = {
      'CLAUDE.md': 'Read @../money.md\n',
      '../money.md': 'Cents.\n',
      '../CLAUDE.md': 'See @gone.md and @money.md\n',
      '../.git/HEAD': '',
    };
    editor = await startEditor({
      files,
      isTrusted: false,
      settings: { ...settings, 'security.workspace.trust.startupPrompt': 'never' },
    });
    await editor.command('View: Focus Problems');
  });
  afterAll(() => editor?.close());

  test("the root file's findings are marked, and follow its edits", async () => {
    await expect.poll(problems).toContain('There is no file gone.md');
    await editor.watching('..');
    put(join(editor.root, 'CLAUDE.md'), 'See @lost.md and @money.md\n');
    await expect.poll(problems).toContain('There is no file lost.md');
  });

  test('no file is both loaded and not loaded', async () => {
    await editor.open('CLAUDE.md');
    await editor.showPanel();
    await expect.poll(panelText).toContain('money.md');
    const entries = await (await settled(await editor.panel())).locator('.entries .path').allInnerTexts();
    expect(entries.filter((name) => name.includes('money.md'))).toHaveLength(1);
  });
});
