import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { prose } from '../support/prompts';
import { startEditor } from './support/editor';
import { choose, settled } from './support/views';

const CHAR_PIXELS = 8.4;
const SERVER = resolve('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
const HANGING = `require('fs').writeFileSync('started', ''); setInterval(() => {}, 1000)`;
const servers = {
  files: { command: process.execPath, args: [SERVER, '.'], env: { API_KEY: 'made-up-secret' } },
  stuck: { command: process.execPath, args: ['-e', HANGING] },
};
const files = {
  'CLAUDE.md': `# Shop\n\nSee @docs/money.md for prices.\n\n## Orders\n\n${prose(4, 'order')}\n\n### Refunds\n\n${prose(3, 'refund')}\n\n## Testing\n\nAlways use pnpm to install packages.\n`,
  'AGENTS.md': `# Shop\n\n${prose(12, 'invoice')}\n`,
  'docs/money.md': '# Money\n\nPrices are whole cents.\n',
  '.claude/rules/views.md': '---\n\n---\nViews hold no state.\n',
  '.claude/skills/release/SKILL.md': `---\nname: release\ndescription: Cuts a release of the shop.\n---\n${prose(30, 'release')}\n`,
  'web/cart.tsx': '',
  'prompts/support.jinja': `You help the customers of a shop.\nThe time is {{ now }}.\n\n## Policy\n\n${prose(24, 'policy')}\n`,
  '.mcp.json': JSON.stringify({ mcpServers: servers }, null, 2),
};

let editor;
let page;
const code = () => page.locator('.editor-instance .monaco-editor').first();
const shownCode = async () => (await code().innerText()).replaceAll('\u00a0', ' ');
const problems = () => page.locator('.markers-panel').innerText();

async function applyFix(title) {
  // The editor looks for fixes by itself after each change of the marks, and drops a search that is under way.
  await code().locator('.lightBulbWidget, .codicon[class*=gutter-lightbulb]').first().waitFor();
  await page.keyboard.press('Control+.');
  const row = page.locator('.action-widget .monaco-list-row', { hasText: title });
  await row.waitFor();
  await editor.screenshot(`prompt-fix-${title.split(' ')[0].toLowerCase()}`);
  while (!(await row.getAttribute('class')).includes('focused')) await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
}

async function save() {
  await page.keyboard.press('Control+s');
  await page.locator('.tab.active.dirty').waitFor({ state: 'detached' });
}

async function inBothThemes(name, prepare) {
  for (const [theme, kind] of Object.entries({ light: 'vs', dark: 'vs-dark' })) {
    const workbench = page.locator(`.monaco-workbench.${kind}`);
    if (!(await workbench.isVisible())) await editor.command('Preferences: Toggle between Light/Dark Themes');
    await workbench.waitFor();
    await prepare().finally(() => editor.screenshot(`${name}-${theme}`));
  }
}

async function showHover(target, column, text) {
  await page.mouse.move(0, 0);
  const line = code().locator('.view-line', { hasText: target }).first();
  await line.hover({ position: { x: (column - 0.5) * CHAR_PIXELS, y: 8 } });
  await page.locator('.monaco-hover:visible', { hasText: text }).waitFor();
}

beforeAll(async () => {
  editor = await startEditor({
    files,
    settings: { 'files.autoSave': 'off', 'editor.minimap.enabled': false, 'editor.quickSuggestions': false },
  });
  ({ page } = editor);
  await editor.command('View: Focus Problems');
});
afterAll(() => editor?.close());

test('a fault is marked while it is typed, and its fix removes it', async () => {
  await editor.open('.claude/rules/views.md');
  await expect.poll(shownCode).toContain('Claude Code always loads it');
  await editor.goToLine(2);
  await page.keyboard.type('globs: web/**');
  await expect.poll(problems).toContain('ignores “globs”');
  await editor.goToLine(2);
  await applyFix('Rename');
  await expect.poll(shownCode).toContain('paths: ["web/**"]');
  await expect.poll(problems).not.toContain('ignores “globs”');
  await expect.poll(shownCode).toContain('when it reads web/**');
  await save();
});

test('an unsaved edit of an import updates the findings and the panel of its importer', async () => {
  await editor.open('docs/money.md');
  await editor.goToLine(4);
  await page.keyboard.type('Never use pnpm to install packages.');
  await expect.poll(problems).toContain('This contradicts “Always use pnpm to install packages.” (CLAUDE.md');
  const panel = await editor.showPanel();
  await editor.open('CLAUDE.md');
  await expect.poll(() => panel.locator('main').innerText()).toContain('Two instructions disagree');
  await settled(panel);
  const always = await panel.getByRole('region', { name: 'Always loaded' }).innerText();
  expect(always).toMatch(/CLAUDE\.md[^]*docs\/money\.md/);
  expect(await panel.getByRole('region', { name: 'On demand' }).innerText()).toContain('release/SKILL.md');
});

test('sections show their tokens and cost, and the status bar the whole file', async () => {
  await expect.poll(shownCode).toMatch(/## Orders\s*≈\d+ tokens · \d+%/);
  await expect.poll(shownCode).toContain('Claude Code always loads it');
  const [, tokens] = /(≈\d+) tokens · with 1 import · Claude Code always loads it/.exec(await shownCode());
  await expect.poll(() => editor.statusBar()).toContain(`${tokens} tokens`);
  await inBothThemes('prompt-sections', () => showHover('Refunds', 7, 'from cache'));
});

test('the panel shows the start-up of the chosen client', async () => {
  const panel = await editor.panel();
  await expect
    .poll(() => panel.locator('header').innerText())
    .toMatch(/≈\d+\+\s+of 1M\s+≥0\.0\d%[^]*leaves out 2 parts of unknown size/);
  await expect
    .poll(() => panel.locator('.findings').innerText())
    .toMatch(/^Claude Code does not load AGENTS\.md/m);
  await choose(panel, 'Client', 'Codex');
  await expect
    .poll(() => panel.getByRole('region', { name: 'Always loaded' }).innerText())
    .toContain('AGENTS.md');
  await expect.poll(shownCode).toContain('Codex does not load it');
  await choose(panel, 'Model', 'gpt-5.5');
  await expect.poll(() => panel.locator('header').innerText()).toContain('tokens counted · gpt-5.5');
  await editor.screenshot('prompt-codex');
  await choose(panel, 'Client', 'Claude Code');
  await expect.poll(shownCode).toContain('Claude Code always loads it');
});

test('a template marks where its stable prefix ends, and the fix moves the value down', async () => {
  await editor.open('prompts/support.jinja');
  await expect.poll(problems).toContain('can never be read from cache');
  // The lens moves the lines down when it comes.
  await code().locator('.codelens-decoration', { hasText: 'tokens' }).first().waitFor();
  await inBothThemes('prompt-template', () => showHover(/{{\snow/, 17, 'the cache can reuse only'));
  await editor.goToLine(2, 16);
  await applyFix('Move it below');
  await expect.poll(problems).toContain('so the conversation after it');
  await save();
  expect(editor.read('prompts/support.jinja')).toMatch(/filed\.\n\nThe time is {{ now }}\.\n$/);
});

test("a diagnostic's link opens its rule in the bundled docs, and it can be silenced", async () => {
  await page.locator('.markers-panel a', { hasText: 'unloaded-instructions' }).click();
  await page.locator('.tab', { hasText: 'Preview prompts.md' }).waitFor();
  const isAtRule = () =>
    Math.abs(document.getElementById('unloaded-instructions')?.getBoundingClientRect().top) < 100;
  await expect
    .poll(() => Promise.all(page.frames().map((frame) => frame.evaluate(isAtRule).catch(() => false))))
    .toContain(true);
  await editor.screenshot('prompt-docs');
  await editor.command('View: Close All Editors in Group');
  await page.locator('.tab', { hasText: 'Preview prompts.md' }).waitFor({ state: 'detached' });
  await editor.open('AGENTS.md');
  await editor.goToLine(1);
  await applyFix('Silence');
  await expect.poll(problems).not.toContain('does not load this file');
  await expect
    .poll(() => JSON.parse(editor.read('.ctxprof.json')))
    .toEqual({
      ignore: [{ rule: 'unloaded-instructions', file: 'AGENTS.md', text: '# Shop' }],
    });
});

test('an MCP server runs only after its command was shown and approved', async () => {
  await editor.open('.mcp.json');
  const lens = () => code().locator('.codelens-decoration a', { hasText: 'Measure' });
  const dialog = page.locator('.monaco-dialog-box');
  await lens().nth(1).click();
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await dialog.waitFor({ state: 'detached' });
  await lens().first().click();
  expect(await dialog.innerText()).toContain('server-filesystem');
  expect(await dialog.innerText()).toContain('API_KEY=(hidden)');
  await editor.screenshot('prompt-mcp-ask');
  await dialog.getByRole('button', { name: 'Run' }).click();
  await expect
    .poll(shownCode)
    .toMatch(/14 tools · ≈[\d.]+k tokens in full, ≈\d+ deferred · Claude Code defers them/);
  expect(existsSync(join(editor.workspace, 'started'))).toBe(false);
  await inBothThemes('prompt-mcp', () => showHover('"files"', 8, 'read_text_file'));
});

test('a server that hangs delays no diagnostic, and can be cancelled', async () => {
  await page.keyboard.press('Escape');
  await code().locator('.codelens-decoration a', { hasText: 'Measure' }).click();
  await page.locator('.monaco-dialog-box').getByRole('button', { name: 'Run' }).click();
  await expect.poll(() => existsSync(join(editor.workspace, 'started'))).toBe(true);
  editor.write('CLAUDE.md', 'See @docs/gone.md.\n');
  await expect.poll(problems).toContain('There is no file docs/gone.md');
  await page.locator('.notification-toast').getByRole('button', { name: 'Cancel' }).click();
  await page.locator('.notification-toast').waitFor({ state: 'hidden' });
});
