import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/core/model/settings';
import { indexFolder } from '../../src/engine/profile/summary-index';
import { ClaudeSession } from '../support/claude-session';
import { jsonLines, scratch } from '../support/files';
import { setupRun } from '../support/setup-run';
import { scanOf } from '../support/summaries';

vi.mock('env-paths', () => ({ default: () => ({ cache: process.env.TEST_CACHE }) }));

let folder;
const entries = () => readdirSync(indexFolder()).map((name) => join(indexFolder(), name));

/** What a scan found, and how many files it had to read. */
async function scan(settings = {}) {
  // A trace that changed in the very millisecond of its reading is not stored.
  await sleep(5);
  let read = 0;
  const options = { usesIndex: true, settings: { ...DEFAULT_SETTINGS, ...settings }, onRead: () => read++ };
  const totals = (await scanOf([folder], options))
    .runs()
    .flatMap(({ days }) => days.map((day) => day.totals));
  const sumOf = (key) => totals.reduce((sum, own) => sum + own[key], 0);
  return { read, calls: sumOf('calls'), costUsd: sumOf('costUsd') };
}

beforeEach(() => {
  vi.stubEnv('TEST_CACHE', join(scratch(), 'cache'));
  folder = scratch({ 'a.jsonl': setupRun('a').reply().records, 'b.jsonl': setupRun('b').reply().records });
});
afterEach(() => vi.unstubAllEnvs());

test('only a file that changed is read again, and the entry of a deleted one goes', async () => {
  const first = await scan();
  expect(await scan()).toEqual({ ...first, read: 0 });
  appendFileSync(
    join(folder, 'a.jsonl'),
    jsonLines(setupRun('a').reply().user('More.').reply().records.slice(-2)),
  );
  expect(await scan()).toMatchObject({ read: 1, calls: 3 });
  rmSync(join(folder, 'a.jsonl'));
  expect(await scan()).toMatchObject({ read: 0, calls: 1 });
  expect(entries()).toHaveLength(1);
});

test("a sub-agent's new file counts once, in its parent's run", async () => {
  await scan();
  mkdirSync(join(folder, 'a/subagents'), { recursive: true });
  const agent = new ClaudeSession({ name: 'x', sessionId: 'a', isSidechain: true, agentId: 'x' })
    .user('Count.')
    .reply();
  writeFileSync(join(folder, 'a/subagents/agent-x.jsonl'), jsonLines(agent.records));
  expect(await scan()).toMatchObject({ read: 1, calls: 3 });
  // Without its parent, it is a run of its own.
  rmSync(join(folder, 'a.jsonl'));
  renameSync(join(folder, 'a/subagents/agent-x.jsonl'), join(folder, 'agent-x.jsonl'));
  expect(await scan()).toMatchObject({ read: 1, calls: 2 });
});

test('a changed price is followed', async () => {
  const { costUsd } = await scan();
  const models = { 'claude-sonnet-4-6': { input: 6, output: 30 } };
  expect(await scan({ models })).toMatchObject({ read: 2, costUsd: expect.closeTo(2 * costUsd, 6) });
});

test('a rule that is newly tracked is followed', async () => {
  await scan();
  expect((await scan({ instructions: { track: ['Never push.'], dismiss: [] } })).read).toBe(2);
});

test.each([
  ['cut short by a kill', (text) => text.slice(0, text.length / 2)],
  ['emptied', () => ''],
  ['wrong in one digit', (text) => text.replace('"calls":1', '"calls":7')],
  ['mixed by two writers', (text) => text + text.slice(-40)],
])('an entry that is %s is made again', async (_, damage) => {
  const first = await scan();
  writeFileSync(entries()[0], damage(readFileSync(entries()[0], 'utf8')));
  expect(await scan()).toEqual({ ...first, read: 1 });
  expect((await scan()).read).toBe(0);
});

test('two scans at once agree, and leave a whole index', async () => {
  const [first, second] = await Promise.all([scan(), scan()]);
  expect(first.calls).toBe(second.calls);
  expect(await scan()).toEqual({ ...first, read: 0 });
});

test('an index that cannot be written is done without', async () => {
  writeFileSync(process.env.TEST_CACHE, 'a file, where the folder would be');
  expect(await scan()).toMatchObject({ calls: 2 });
});

test.skipIf(process.platform === 'win32')('only its user can read it', async () => {
  await scan();
  expect([indexFolder(), entries()[0]].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

test('it holds no message, title, output or argument', async () => {
  const session = setupRun('c')
    .user('Never push to zq_branch.')
    .add({ type: 'ai-title', aiTitle: 'zq_title' })
    .user('<system-reminder>zq_reminder</system-reminder>')
    .user('zq_expansion', { isMeta: true })
    .tool('Bash', { command: 'git push origin zq_branch; cat zq_file' }, 'zq_output', { isError: true })
    .tool('Grep', { pattern: 'zq_pattern' }, 'zq_match')
    .tool('WebFetch', { url: 'https://zq_host.example/' }, 'zq_page')
    .tool('Agent', { description: 'zq_task', prompt: 'zq_brief' }, 'zq_report', {
      toolUseResult: { agentId: 'gone' },
    })
    .compact('zq_summary')
    .reply('zq_reply');
  writeFileSync(join(folder, 'c.jsonl'), jsonLines(session.records));
  await scan();
  expect(entries().map((entry) => readFileSync(entry, 'utf8').match(/zq_\w+/g))).toEqual([null, null, null]);
});
