import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ClaudeSession } from '../support/claude-session';
import { startEditor } from './support/editor';
import { click, openTab, press, settled } from './support/views';

let editor;
let panel;
const fixture = (name) => readFileSync(join('test/fixtures/formats', name), 'utf8');

const asked = [{ role: 'user', content: 'Count the boats.' }];
const answered = [
  ...asked,
  { role: 'assistant', content: 'Counting.' },
  { role: 'user', content: 'Observation: nine' },
];
/** A side call that plans comes first, and then the agent's own two calls. */
const spans = [[{ role: 'user', content: 'Make a plan.' }], asked, answered].map((messages, n) => ({
  id: `r${n}`,
  run_type: 'llm',
  inputs: { messages },
  outputs: { generations: [{ message: { role: 'assistant', content: 'Counting.' } }] },
}));
const delegating = new ClaudeSession()
  .user('Weigh the crates.')
  .tool('Agent', { description: 'Weigh the north shed' }, '9 kg', { toolUseResult: { agentId: 'a1' } })
  .reply();

async function tabText(name, view) {
  const inspector = await editor.inspector();
  await openTab(inspector, name);
  if (view) await press(inspector, view);
  return inspector.getByRole('tabpanel', { name }).innerText();
}

beforeAll(async () => {
  const files = {
    'many-runs.json': fixture('messages/many-runs.json'),
    'mixed.har': fixture('har/mixed.har'),
    'alone.json': fixture('atif/trajectory.json'),
    'spans.jsonl': spans,
    'delegating.jsonl': delegating.records,
    'calls/1.json': fixture('litellm/completion-log.json'),
  };
  editor = await startEditor({ files });
  panel = await editor.show('many-runs.json');
});
afterAll(() => editor?.close());

test('the panel offers the other runs of a file, and the inspector shows the one chosen', async () => {
  await panel.getByRole('button', { name: 'Run 1 of 2' }).click();
  await editor.page.locator('.quick-input-list').getByText('bicycle').waitFor();
  await editor.screenshot('run-picker');
  await editor.pick('bicycle');
  await panel.getByRole('heading', { name: 'May I bring a bicycle?' }).waitFor();
  await editor.command('Context Profiler: Inspect Trace');
  await (await editor.inspector()).getByRole('button', { name: 'Run 2 of 2' }).waitFor();
  await editor.screenshot('run-in-inspector');
});

test('a block that was selected in one run is not selected in the next', async () => {
  const inspector = await editor.inspector();
  await openTab(inspector, 'Blocks');
  await click(inspector, inspector.locator('.list-row').first());
  await inspector.locator('.block-detail').waitFor();
  await inspector.getByRole('button', { name: 'Run 2 of 2' }).click();
  await editor.pick('Run 1');
  await inspector.getByRole('button', { name: 'Run 1 of 2' }).waitFor();
  await inspector.locator('.list-row').first().waitFor();
  await settled(inspector);
  expect(await inspector.locator('.detail-side').count()).toBe(0);
});

test('Compare offers each run of the other file', async () => {
  const inspector = await editor.inspector();
  await openTab(inspector, 'Cost');
  await press(inspector, 'Against another run');
  await inspector.getByRole('button', { name: 'Choose a Run…' }).click();
  await editor.typePath('many-runs.json');
  const body = inspector.getByRole('tabpanel');
  await click(inspector, body.getByRole('button', { name: 'Run 1 of 2' }));
  await editor.pick('bicycle');
  await body.getByRole('button', { name: 'Run 2 of 2' }).waitFor();
  await settled(inspector);
  expect(await body.innerText()).toMatch(/B May I bring a bicycle\?/);
  await editor.screenshot('compare-runs-of-a-file');
});

test('a block of a HAR file opens as a copy without credentials', async () => {
  await editor.closeAll();
  await editor.show('mixed.har');
  await press(panel, /^Tool results/);
  await panel.locator('.block-row').first().click();
  await expect.poll(() => editor.statusBar()).toMatch(/\(\d+ selected\)/);
  await editor.focusedCode();
  await editor.page.keyboard.press('Control+Home');
  const text = () => editor.page.locator('.editor-group-container.active .view-lines').innerText();
  await expect.poll(text).toContain('[hidden]');
  expect(await text()).not.toContain('made-up-secret');
  await editor.screenshot('har-record');
});

test('a side file that is missing is named, and the usage that is there is not denied', async () => {
  await editor.inspect('alone.json');
  expect(await tabText('Findings')).toContain('helper.json');
  expect(await tabText('Findings')).not.toContain('no billed usage');
});

test("spans open on the agent's thread, and an observation is no request", async () => {
  await editor.inspect('spans.jsonl');
  await panel.getByRole('heading', { name: 'Count the boats.' }).waitFor();
  await panel.getByText('call 2 of 2').waitFor();
  expect(await tabText('Cost', 'By request')).toContain('1. Count the boats.');
  expect(await tabText('Cost', 'By request')).not.toContain('Observation');
});

test('a sub-agent with no file is listed as not recorded', async () => {
  await editor.inspect('delegating.jsonl');
  expect(await tabText('Cost', 'By agent')).toMatch(/Weigh the north shed\s+not recorded/);
});

test('a folder of requests opens in the panel and in the inspector', async () => {
  await editor.closeAll();
  await editor.command('Context Profiler: Open a Folder of Requests');
  await editor.typePath('calls/');
  await panel.getByText('LiteLLM log').waitFor();
  await editor.command('Context Profiler: Inspect Trace');
  await (await editor.inspector()).getByText('LiteLLM log').waitFor();
});
