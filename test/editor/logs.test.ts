import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ClaudeSession } from '../support/claude-session';
import { startEditor } from './support/editor';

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
  await inspector.getByRole('tab', { name }).click();
  if (view) {
    await inspector.getByRole('button', { name: view }).click();
    await inspector.getByRole('table').first().waitFor();
  }
  return inspector.getByRole('tabpanel', { name }).innerText();
}

async function inspect(name) {
  await editor.command('View: Close All Editors');
  await editor.open(name);
  await panel.locator(`h1[title$="${name}"]`).waitFor();
  await editor.command('Context Profiler: Inspect Trace');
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
  await editor.open('many-runs.json');
  panel = await editor.panel();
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
  await inspector.getByRole('tab', { name: 'Blocks' }).click();
  await inspector.locator('.list-row').first().click();
  await inspector.locator('.block-detail').waitFor();
  await inspector.getByRole('button', { name: 'Run 2 of 2' }).click();
  await editor.pick('Run 1');
  await inspector.getByRole('button', { name: 'Run 1 of 2' }).waitFor();
  await inspector.locator('.list-row').first().waitFor();
  expect(await inspector.locator('.detail-side').count()).toBe(0);
});

test('Compare offers each run of the other file', async () => {
  const inspector = await editor.inspector();
  await inspector.getByRole('tab', { name: 'Cost' }).click();
  await inspector.getByRole('button', { name: 'Against another run' }).click();
  await inspector.getByRole('button', { name: 'Choose a Run…' }).click();
  await editor.typePath('many-runs.json');
  const body = inspector.getByRole('tabpanel');
  await body.getByRole('button', { name: 'Run 1 of 2' }).click();
  await editor.pick('bicycle');
  await body.getByRole('button', { name: 'Run 2 of 2' }).waitFor();
  expect(await body.innerText()).toMatch(/B May I bring a bicycle\?/);
  await editor.screenshot('compare-runs-of-a-file');
});

test('a block of a HAR file opens as a copy without credentials', async () => {
  await editor.command('View: Close All Editors');
  await editor.open('mixed.har');
  await panel.getByRole('button', { name: /^Tool results/ }).click();
  await panel.locator('.block-row').first().click();
  await expect.poll(() => editor.statusBar()).toMatch(/\(\d+ selected\)/);
  await editor.page.keyboard.press('Control+Home');
  const text = () => editor.page.locator('.editor-group-container.active .view-lines').innerText();
  await expect.poll(text).toContain('[hidden]');
  expect(await text()).not.toContain('made-up-secret');
  await editor.screenshot('har-record');
});

test('a side file that is missing is named, and the usage that is there is not denied', async () => {
  await inspect('alone.json');
  await expect.poll(() => tabText('Findings')).toContain('helper.json');
  expect(await tabText('Findings')).not.toContain('no billed usage');
});

test("spans open on the agent's thread, and an observation is no request", async () => {
  await inspect('spans.jsonl');
  await panel.getByRole('heading', { name: 'Count the boats.' }).waitFor();
  await panel.getByText('call 2 of 2').waitFor();
  await expect.poll(() => tabText('Cost', 'By request')).toContain('1. Count the boats.');
  expect(await tabText('Cost', 'By request')).not.toContain('Observation');
});

test('a sub-agent with no file is listed as not recorded', async () => {
  await inspect('delegating.jsonl');
  await expect.poll(() => tabText('Cost', 'By agent')).toMatch(/Weigh the north shed\s+not recorded/);
});

test('a folder of requests opens in the panel and in the inspector', async () => {
  await editor.command('View: Close All Editors');
  await editor.command('Context Profiler: Open a Folder of Requests');
  const input = editor.page.locator('.quick-input-box input');
  await expect.poll(() => input.inputValue()).toMatch(/^\//);
  await input.fill(`${join(editor.workspace, 'calls')}/`);
  await editor.page.locator('.quick-input-list').getByText('mixed.har').waitFor({ state: 'hidden' });
  // The dialog takes the typed path only after a pause of its own, and shows no sign of it.
  await editor.page.waitForTimeout(1000);
  await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await panel.getByText('LiteLLM log').waitFor();
  await editor.command('Context Profiler: Inspect Trace');
  await (await editor.inspector()).getByText('LiteLLM log').waitFor();
});
