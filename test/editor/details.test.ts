import { afterAll, beforeAll, expect, test } from 'vitest';
import { ClaudeSession, filler } from '../support/claude-session';
import { EXAMPLE, startEditor } from './support/editor';
import { click, openTab, press, pressKey, resizing, settled } from './support/views';

// Stepping, marks, source links and narrow views.

const RULE = 'Never stack the crates in the north shed.';
const BREAKS = [100, 101, 102, 250];

let editor;
let panel;
let inspector;
const callIn = async (view) =>
  parseInt((await view.locator('.call-number').innerText()).slice('call '.length));
const isInView = (locator) =>
  locator.evaluate((element) => {
    const { top } = element.getBoundingClientRect();
    return top >= 0 && top + 30 < innerHeight;
  });

/** The cache expires before each call of `BREAKS`, counted from 1. */
function longRun() {
  const session = new ClaudeSession().user(`${filler(200)}\n${RULE}`).reply();
  for (let call = 2; call <= 400; call++) {
    const isBreak = BREAKS.includes(call);
    session.wait(isBreak ? 4000 : 0).user(filler(8, `crate ${call}`));
    session.reply('Done.', isBreak ? { read: 0, write: session.storedTokens + session.addedTokens } : {});
  }
  return session.records;
}

beforeAll(async () => {
  editor = await startEditor({
    files: { 'long.jsonl': longRun(), 'CLAUDE.md': '# Depot\n\nWeigh each crate.\n' },
  });
  inspector = await editor.inspect('long.jsonl');
  panel = await editor.panel();
});
afterAll(() => editor?.close());

test('no quick step is lost, on the map, the scrubber or the buttons', async () => {
  await pressKey(inspector, inspector.locator('.plot'), 'Home');
  await Promise.all(Array.from({ length: 20 }, () => editor.page.keyboard.press('ArrowRight')));
  await expect.poll(() => callIn(panel)).toBe(21);
  await panel.getByRole('slider', { name: 'Call', exact: true }).focus();
  await Promise.all(Array.from({ length: 20 }, () => editor.page.keyboard.press('ArrowRight')));
  await expect.poll(() => callIn(inspector)).toBe(41);
  await settled(panel);
  await panel.getByRole('button', { name: 'Next call' }).dblclick();
  await expect.poll(() => callIn(inspector)).toBe(43);
});

test('near breaks share a mark on the map, which steps through them', async () => {
  expect(await inspector.locator('.event-lane .event').allInnerTexts()).toEqual(['3', '']);
  for (const call of [100, 101, 102, 100]) {
    await press(inspector, /^3 cache breaks near call 100/);
    await expect.poll(() => callIn(inspector)).toBe(call);
  }
  await editor.screenshot('near-marks');
});

test('in the panel a click snaps to a break, and their count steps through them', async () => {
  const slider = panel.getByRole('slider', { name: 'Call', exact: true });
  const { width } = await slider.boundingBox();
  await click(panel, slider, { position: { x: (width * 249) / 399 + 4, y: 20 } });
  await expect.poll(() => callIn(panel)).toBe(250);
  for (const call of [100, 101]) {
    await press(panel, /4 cache breaks/);
    await expect.poll(() => callIn(panel)).toBe(call);
  }
});

test('two inspectors of one trace show two calls, after a reload too', async () => {
  const inspectors = () => editor.views('inspector');
  const calls = async () => (await Promise.all((await inspectors()).map(callIn))).sort((a, b) => a - b);
  await editor.command('View: Split Editor Right');
  await expect.poll(calls).toEqual([101, 101]);
  await press(
    (await inspectors()).find((frame) => frame !== inspector),
    'Next call',
  );
  await expect.poll(() => callIn(panel)).toBe(102);
  await press(inspector, 'Previous call');
  await expect.poll(calls).toEqual([100, 102]);
  await expect.poll(() => callIn(panel)).toBe(100);
  await editor.reload();
  panel = await editor.panel();
  await expect.poll(calls).toEqual([100, 102]);
});

test("a rule's link selects its words, far into a long line", async () => {
  await editor.closeAll();
  await editor.show('long.jsonl');
  await press(panel, /Latest/);
  await panel.locator('.pin-note', { hasText: RULE }).getByRole('button', { name: 'Line 1' }).first().click();
  await expect
    .poll(() => editor.statusBar())
    .toMatch(new RegExp(`Ln 1, Col 1\\d{4} \\(${RULE.length} selected`));
  await editor.page.locator('.editor-instance .selected-text').first().waitFor();
  await editor.screenshot('source-selected');
});

test('a pinned prompt file comes back after a reload, from behind another tab', async () => {
  await editor.open('CLAUDE.md');
  await panel.locator('.choices').waitFor();
  await editor.pinPanel();
  await editor.open('long.jsonl');
  await editor.reload();
  panel = await editor.panel();
  await panel.locator('.choices').waitFor();
  await editor.command('Context Profiler: Unpin the Panel');
  await expect.poll(() => callIn(panel)).toBe(400);
});

test('a compaction is set against the call before it, whatever was typed', async () => {
  inspector = await editor.inspect(EXAMPLE);
  await openTab(inspector, 'In and out');
  await inspector.getByRole('textbox').fill('3');
  await press(inspector, /^Compaction before call 45/);
  await expect.poll(() => inspector.locator('.window-sizes').innerText()).toMatch(/Call 44.*Call 45/s);
});

test('at 200 px the panel names each layer in full', async () => {
  await resizing(panel, () => editor.setSideBarWidth(200));
  await press(panel, /Latest/);
  await click(panel, panel.locator('.budget-foot button'));
  const cut = (labels) =>
    labels.filter((label) => label.scrollWidth > label.clientWidth).map((label) => label.textContent);
  expect(await panel.evaluate(() => innerWidth)).toBeLessThanOrEqual(200);
  expect(await panel.locator('.layer-row .label').evaluateAll(cut)).toEqual([]);
});

test("at half width a clicked block's text and the replay's result are in view", async () => {
  await editor.resize({ width: 860, height: 800 }, inspector);
  await openTab(inspector, 'Blocks');
  await click(inspector, inspector.locator('.list-row').nth(2));
  await expect.poll(() => isInView(inspector.locator('.block-text'))).toBe(true);
  await editor.screenshot('half-blocks');
  await openTab(inspector, 'What if');
  for (const name of ['Clear old tool results', 'Another cache lifetime']) {
    await click(inspector, inspector.getByRole('checkbox', { name }));
    expect(await isInView(inspector.locator('.outcome-verdict'))).toBe(true);
  }
  await editor.screenshot('half-what-if');
});
