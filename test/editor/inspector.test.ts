import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ClaudeSession, filler } from '../support/claude-session';
import { HOSTILE } from '../support/hostile';
import { seriousViolations } from './support/accessibility';
import { EXAMPLE, startEditor } from './support/editor';
import { choose, click, openTab, press, pressKey, resizing, settled, withLateAnswers } from './support/views';

let editor;
let inspector;
const textOf = (selector) => inspector.locator(selector).first().innerText();
const body = () => textOf('.tab-body');
const selectedCall = () => textOf('.map-section .call-number');
const map = () => inspector.locator('.plot');
const onMap = (key) => pressKey(inspector, map(), key);
const selectedRow = () => inspector.locator('.list-row[aria-selected=true]').getAttribute('aria-posinset');

const hostileRun = new ClaudeSession()
  .user(`${HOSTILE} Never open ${HOSTILE.slice(0, 40)}.`)
  .tool(HOSTILE, { command: HOSTILE }, `${HOSTILE}${'x'.repeat(5e6)}`)
  .reply();
const longRun = new ClaudeSession();
for (let call = 1; call <= 200; call++) longRun.user(`Weigh crate ${call}.`).reply();
const shortRun = new ClaudeSession().user('Count the crates.').tool('Bash', {}, filler(90)).reply();

beforeAll(async () => {
  const files = {
    'hostile.jsonl': hostileRun.records,
    'long.jsonl': longRun.records,
    'short.jsonl': shortRun.records,
  };
  editor = await startEditor({ files, viewport: { width: 1500, height: 950 } });
  inspector = await editor.inspectFromExplorer(EXAMPLE);
});
afterAll(() => editor?.close());

test('the verdict names what dominates, with the totals that the panel shows', async () => {
  await expect
    .poll(() => textOf('.sentences'))
    .toMatch(/This run cost ≥\$[\d.]+, and the largest part .* file reads/);
  const cost = await textOf('.totals dd');
  const panel = await editor.panel();
  await expect.poll(() => panel.locator('header').innerText()).toContain(cost);
  await editor.screenshot('inspector');
});

test('it opens on the broken rule, with seven tabs and names on the dearest bands', async () => {
  expect(await inspector.getByRole('tab').count()).toBe(7);
  expect(await textOf('[role=tab][aria-selected=true]')).toBe('Rules');
  await expect.poll(() => textOf('.map-label')).toMatch(/journalctl.*\$0\.\d\d/s);
  expect(await textOf('.compaction-point')).toMatch(/^compacts at/);
});

test("a broken rule's story is told in order, and the run's calls are set against the thread's", async () => {
  expect(await textOf('[data-verdict=broken]')).toMatch(
    /from call 1\.\s+Edit.*At call 47.*had dropped the rule.*again before call 50\. At call 66 it is ≈/s,
  );
  expect(await inspector.locator('.totals div').nth(1).textContent()).toBe('calls, 8 by sub-agents74');
});

test('in a low window, the verdict stays clear of the map', async () => {
  await editor.resize({ width: 1330, height: 500 }, inspector);
  onTestFinished(() => editor.resize({ width: 1500, height: 950 }, inspector));
  expect(await inspector.evaluate(() => innerHeight)).toBeLessThan(500);
  const overflowPixels = (verdict) => verdict.scrollHeight - verdict.clientHeight;
  expect(await inspector.locator('.verdict').evaluate(overflowPixels)).toBe(0);
});

test('the map selects calls by keyboard, and the panel follows', async () => {
  await onMap('Home');
  await expect.poll(selectedCall).toMatch(/^call 1 of/);
  await onMap('ArrowRight');
  await expect.poll(selectedCall).toMatch(/^call 2 of/);
  await onMap('PageDown');
  await expect.poll(selectedCall).toMatch(/^call 30 of/);
  const panel = await editor.panel();
  await expect.poll(() => panel.locator('.call-number').innerText()).toMatch(/^call 30 of/);
});

test('the map zooms, pans, and shows each of its three pictures', async () => {
  const description = () => inspector.locator('.map canvas').getAttribute('aria-label');
  await onMap('+');
  await expect.poll(description).toMatch(/calls 15 to 48/);
  const { x, y, width } = await map().boundingBox();
  await editor.page.mouse.move(x + 20, y + 20);
  await editor.page.mouse.down();
  await editor.page.mouse.move(x + width - 20, y + 20, { steps: 4 });
  await editor.page.mouse.up();
  await expect.poll(description).toMatch(/calls 1 to 33/);
  expect(await selectedCall()).toMatch(/^call 30 of/);
  await onMap('0');
  await press(inspector, 'Cost');
  await expect.poll(() => textOf('.legend')).toContain('Cache writes');
  await press(inspector, 'By layer');
  await expect.poll(() => textOf('.legend')).toMatch(/^(?!.*cache read up to here).*Retrieved/s);
  await press(inspector, 'In order');
  await expect
    .poll(() => textOf('.legend'))
    .toMatch(/cache read up to here.*rule in the middle.*tool error/s);
});

test('a band names its block under the pointer, and a click shows its text and life', async () => {
  const { width, height } = await map().boundingBox();
  const position = { x: width * 0.3, y: height * 0.78 };
  await map().hover({ position });
  await expect.poll(() => textOf('.tooltip')).toMatch(/Call 20 .*journalctl/s);
  await click(inspector, map(), { position });
  await expect.poll(() => textOf('.block-detail')).toMatch(/per KB.*Entered at call 5, left at call 45/s);
  expect(await textOf('.list-row[aria-selected=true]')).toContain('journalctl');
  await press(inspector, 'Close the block');
});

test('blocks are searched through their text, ranked and grouped', async () => {
  const search = inspector.getByRole('textbox', { name: 'Search the text' });
  await search.fill('BEING AUDITED');
  await expect.poll(() => textOf('.list-head')).toContain('1 block found');
  await click(inspector, inspector.locator('.list-row'));
  await expect.poll(() => textOf('.block-text mark')).toBe('being audited');
  await search.fill('');
  await choose(inspector, 'Order', 'Costliest first');
  await expect.poll(() => textOf('.list-row')).toContain('journalctl');
  await onMap('End');
  await expect.poll(() => textOf('.list-row')).not.toContain('journalctl');
  await choose(inspector, 'Scope', 'All calls');
  await expect.poll(() => textOf('.list-row')).toContain('journalctl');
  await choose(inspector, 'Scope', 'This call');
  await choose(inspector, 'Groups', 'By MCP server');
  await expect.poll(() => textOf('.block-list')).toMatch(/tracker\s+24/);
  await choose(inspector, 'Groups', 'No groups');
});

test('the list holds only the rows in view, and the keyboard reaches its end', async () => {
  await onMap('End');
  await expect.poll(() => textOf('.list-head')).toMatch(/blocks in call 66/);
  const blockCount = parseInt(await textOf('.list-head'));
  expect(await inspector.locator('.list-row').count()).toBeLessThan(blockCount / 2);
  await choose(inspector, 'Order', 'In order');
  await inspector.getByRole('tree').press('End');
  await expect.poll(selectedRow).toBe(String(blockCount));
});

test('keys that come before the answers are neither lost nor undone', async () => {
  const list = inspector.getByRole('tree');
  const blockCount = parseInt(await textOf('.list-head'));
  await withLateAnswers(inspector, async () => {
    await inspector.getByRole('combobox', { name: 'Order' }).click();
    await inspector.getByRole('option', { name: 'Largest first' }).click();
    await list.press('End');
  });
  await expect.poll(selectedRow).toBe(String(blockCount));
  await withLateAnswers(inspector, async () => {
    for (const key of ['Home', 'ArrowDown', 'ArrowDown']) await list.press(key);
  });
  expect([await selectedRow(), await list.getAttribute('aria-activedescendant')]).toEqual(['3', 'row-2']);
});

test('a page says that it is busy until its answers have come', async () => {
  const isBusy = () => inspector.locator('body').getAttribute('aria-busy');
  await withLateAnswers(inspector, async () => {
    await map().press('ArrowLeft');
    await expect.poll(isBusy).toBe('true');
  });
  expect(await isBusy()).toBe('false');
});

test("a compaction's mark leads to the rule that it dropped", async () => {
  await press(inspector, /^Compaction before call 45/);
  await expect.poll(body).toMatch(/Call 44.*Call 45.*1 of 1 no longer mentioned.*src\/payments/s);
  await inspector.getByRole('textbox').fill('46');
  await expect.poll(body).toMatch(/^(?!.*compacted).*Call 45.*Call 46.*4 blocks/s);
  await openTab(inspector, 'Rules');
  await expect.poll(() => textOf('[data-place=gone]')).toMatch(/src\/payments.*Broken.*does not repeat it/s);
});

test('tasks give each request its cost by layer, and agents their own maps', async () => {
  await openTab(inspector, 'Cost');
  await press(inspector, 'By request');
  await press(inspector, /^3\. Back from lunch/);
  await expect.poll(() => textOf('.sticky')).toMatch(/^Back from lunch.*Retrieved\s+≈/s);
  expect(await textOf('tr[aria-current]')).toMatch(/\d+ : 1/);
  await press(inspector, 'By agent');
  await press(inspector, /^Explore/);
  await expect.poll(selectedCall).toBe('call 8 of 8');
  expect(await textOf('tr[aria-current]')).toMatch(/8\s+[\d.]+k\s+[\d.]+k\s+≈\d+\s+\$/);
  await press(inspector, 'Main agent');
});

test('another run is put beside this one', async () => {
  await press(inspector, 'Against another run');
  await press(inspector, 'Choose a Run…');
  await editor.typePath('short.jsonl');
  await expect
    .poll(body)
    .toMatch(/B Count the crates.*Claude Code · claude-sonnet-4-6.*Calls\s+74\s+2\s+−72.*Bash/s);
});

test('the findings are in the Problems panel', async () => {
  await editor.command('Problems: Focus on Problems View');
  await editor.page.locator('.markers-panel .marker-message', { hasText: 'src/payments' }).first().waitFor();
  await resizing(inspector, () => editor.command('View: Toggle Panel Visibility'));
});

test.each(['Dark Modern', 'Light Modern', 'Dark High Contrast'])(
  'axe finds nothing serious in %s',
  async (theme) => {
    await editor.useTheme(theme);
    const violations = await seriousViolations(await editor.panel());
    for (const tab of await inspector.getByRole('tab').all()) {
      await click(inspector, tab);
      expect(await tab.getAttribute('aria-selected')).toBe('true');
      expect(await body()).not.toBe('');
      violations.push(...(await seriousViolations(inspector)));
    }
    expect([...new Set(violations)].slice(0, 10)).toEqual([]);
  },
);

test('a reload brings back the call, the tab and the picture', async () => {
  await onMap('Home');
  await press(inspector, 'Cost');
  await openTab(inspector, 'Cost');
  await press(inspector, 'By request');
  await editor.reload();
  inspector = await settled(await editor.inspector());
  await expect.poll(selectedCall).toMatch(/^call 1 of/);
  expect(await textOf('[role=tab][aria-selected=true]')).toBe('Cost');
  expect(await textOf('.map-section [aria-pressed=true]')).toBe('Cost');
});

async function exportPage(name, contents) {
  await press(inspector, 'Export…');
  await editor.pick('HTML');
  await editor.pick(contents);
  await editor.typePath(name);
  await editor.notice(`Exported ${name}`).waitFor();
  const page = await editor.browser.newPage();
  await page.goto(pathToFileURL(join(editor.workspace, name)).href);
  await openTab(page, 'Blocks');
  await page.locator('.list-row').first().waitFor();
  return page;
}

test('an exported page has the same figures and tabs, and none of the text', async () => {
  const page = await exportPage('plain.html', 'Sizes and kinds only');
  expect(await page.locator('.totals').innerText()).toBe(await textOf('.totals'));
  expect(await page.locator('h1').innerText()).toBe('Claude Code run');
  await page.getByRole('textbox', { name: 'Search the text' }).fill('audited');
  await page.getByText('exported without text').waitFor();
  for (const tab of await page.getByRole('tab').all()) {
    await click(page, tab);
    expect(await page.locator('.tab-body').innerText()).not.toBe('');
    expect(await page.getByRole('alert').allInnerTexts()).toEqual([]);
    expect(await seriousViolations(page)).toEqual([]);
  }
  expect(editor.read('plain.html')).not.toMatch(/payments|invoice|tallyhouse/i);
  await page.close();
});

test('markup, escapes and a 5 MB line show as text, in the editor and in an export', async () => {
  await editor.closeAll();
  await editor.show('hostile.jsonl');
  await editor.page.getByRole('button', { name: 'Inspect Trace' }).last().click();
  inspector = await editor.inspector();
  for (const view of [inspector, await exportPage('hostile.html', 'With text and paths')]) {
    await openTab(view, 'Blocks');
    await click(view, view.locator('.list-row').first());
    await expect.poll(() => view.locator('.block-text').textContent()).toContain(HOSTILE);
    expect(await view.locator('.block-detail').innerText()).toContain('of 5,000,');
    expect(await view.locator('main img, main script, main a').count()).toBe(0);
    expect(await view.title()).toContain('Context Profiler');
  }
});

test('End selects the last row of a list that is longer than one answer', async () => {
  inspector = await editor.inspect('long.jsonl');
  await openTab(inspector, 'Blocks');
  const blockCount = parseInt(await textOf('.list-head'));
  expect(blockCount).toBeGreaterThan(300);
  await inspector.getByRole('tree').press('End');
  await expect.poll(selectedRow).toBe(String(blockCount));
});
