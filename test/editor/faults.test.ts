import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { claudeFile, claudeRun, put } from '../support/agent-homes';
import { ClaudeSession } from '../support/claude-session';
import { jsonLines } from '../support/files';
import { startEditor } from './support/editor';
import { commandLineOf, descendantsOf, unlessGone } from './support/processes';
import { settled } from './support/views';

// All of this happens in Restricted Mode.

const PRIVATE = 'The okapi sleeps in stall nine.';

/** Its title, its number of calls and its tool's name all tell which run it is. */
function run(number) {
  const session = new ClaudeSession().user(`Run ${number}.`);
  for (let call = 1; call < number; call++) session.tool(`tool${number}x`, { call }, PRIVATE);
  return session.reply().records;
}

const numbers = Array.from({ length: 20 }, (_, n) => n + 2);
let editor;
let panel;
const shown = () => panel.locator('main').innerText();
const showsRun = (number) =>
  expect.poll(shown).toMatch(new RegExp(`^Run ${number}\\..*call ${number} of ${number}\\b`, 's'));
const press = (name) => panel.getByRole('button', { name }).click();

async function choose(path) {
  await editor.command('Context Profiler: Open a Trace');
  await editor.typePath(path);
}

const runs = (id, program) => commandLineOf(id).includes(`/dist/${program}.js`);
const processesOf = (program) => descendantsOf(editor.server.pid).filter((id) => runs(id, program));

function signalEngine(signal) {
  const engines = processesOf('engine');
  expect(engines).toHaveLength(1);
  process.kill(engines[0], signal);
}

beforeAll(async () => {
  const files = {
    ...Object.fromEntries(numbers.map((number) => [`run-${number}.jsonl`, run(number)])),
    'CLAUDE.md': '# Stable\n\nSee @gone.md for the feed.\n',
    '.mcp.json': JSON.stringify({ mcpServers: { feed: { command: 'touch', args: ['started'] } } }, null, 2),
  };
  const settings = {
    'workbench.editor.enablePreview': false,
    'security.workspace.trust.startupPrompt': 'never',
  };
  editor = await startEditor({ files, settings, isTrusted: false });
  panel = await editor.show('run-2.jsonl');
});
afterAll(() => editor?.close());

test('Restricted Mode shows traces and checks prompts, and neither sends nor starts anything', async () => {
  await expect.poll(() => editor.statusBar()).toContain('Restricted Mode');
  await showsRun(2);
  await editor.open('CLAUDE.md');
  await editor.page.locator('.squiggly-error, .squiggly-warning').first().waitFor();
  await editor.open('.mcp.json');
  await editor.page.locator('.codelens-decoration a', { hasText: 'Measure its tools' }).click();
  await editor.notice(/trust/i).waitFor();
  expect(existsSync(join(editor.workspace, 'started'))).toBe(false);
  await editor.command('Context Profiler: Undo the Last Change to Agent Settings');
  await editor.notice("Changing an agent's settings needs a trusted workspace").waitFor();
  await editor.screenshot('restricted');
  await editor.command('Notifications: Clear All Notifications');
});

test('a read can be cancelled, and tried again', async () => {
  await settled(panel);
  // An engine that is paused is in the middle of a read for as long as the test needs.
  signalEngine('SIGSTOP');
  await choose('run-3.jsonl');
  await expect.poll(shown).toMatch(/^Reading run-3.jsonl\s+Cancel$/);
  await press('Cancel');
  await expect.poll(shown).toContain('Reading was cancelled.');
  signalEngine('SIGCONT');
  await press('Try Again');
  await showsRun(3);
});

test('an engine that dies in a read is reported, and replaced', async () => {
  await settled(panel);
  signalEngine('SIGSTOP');
  await choose('run-4.jsonl');
  await expect.poll(shown).toContain('Reading run-4.jsonl');
  // It is also how the system ends a process that takes too much memory.
  signalEngine('SIGKILL');
  await expect.poll(shown).toContain('The analysis process stopped');
  await editor.screenshot('engine-stopped');
  await press('Try Again');
  await showsRun(4);
  put(claudeFile(editor.home, editor.workspace, 'new'), claudeRun(editor.workspace, 'Muck out.').records);
  await editor.page.locator('.monaco-list-row', { hasText: 'Muck out.' }).waitFor();
});

test('the panel follows a file that is replaced, emptied, deleted and made again', async () => {
  const file = editor.write('run-4.jsonl', run(30));
  await showsRun(30);
  editor.write('run-4.jsonl', '');
  await expect.poll(shown).toContain('the file is empty');
  rmSync(file);
  await expect.poll(shown).toContain('there is no such file');
  appendFileSync(file, jsonLines(run(4)));
  await showsRun(4);
});

test('quick switches among 20 traces never put a picture under another title', async () => {
  for (const number of numbers.slice(3)) await editor.open(`run-${number}.jsonl`);
  await showsRun(21);
  await settled(panel);
  await press(/^Tool results/);
  await panel.evaluate(() => {
    const main = document.querySelector('main');
    window.seen = new Set();
    const note = () => window.seen.add([...new Set(main.textContent.match(/(?<=^Run |tool)\d+/g))].join(' '));
    new MutationObserver(note).observe(main, { subtree: true, childList: true, characterData: true });
  });
  await editor.page.locator('.editor-instance .view-lines').click();
  await editor.focusedCode();
  for (let step = 0; step < 12; step++) await editor.page.keyboard.press('Control+PageUp');
  await showsRun(9);
  await expect.poll(shown).toContain('tool9x');
  const seen = await panel.evaluate(() => [...window.seen]);
  expect(seen).toContain('9');
  expect(seen.filter((own) => own.includes(' '))).toEqual([]);
});

test('a reload brings the picture back, and leaves no process behind', async () => {
  const before = ['engine', 'prompts'].map((program) => [...processesOf(program), program]);
  expect(before).toEqual([
    [expect.any(Number), 'engine'],
    [expect.any(Number), 'prompts'],
  ]);
  await editor.reload();
  panel = await editor.panel();
  await showsRun(9);
  await expect.poll(() => before.filter(([id, program]) => runs(id, program))).toEqual([]);
  expect(processesOf('engine')).toHaveLength(1);
});

test("after all this, no log or store of the editor holds a trace's text", () => {
  const files = readdirSync(editor.root, { recursive: true, encoding: 'utf8' }).filter((path) =>
    statSync(join(editor.root, path), { throwIfNoEntry: false })?.isFile(),
  );
  const holders = files.filter((path) =>
    unlessGone(() => readFileSync(join(editor.root, path)), '').includes(PRIVATE),
  );
  expect(files.filter((path) => path.endsWith('.log'))).not.toEqual([]);
  expect(holders.toSorted()).toEqual(numbers.map((number) => `workspace/run-${number}.jsonl`).toSorted());
});
