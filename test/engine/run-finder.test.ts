import { createHash } from 'node:crypto';
import { appendFileSync, renameSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import zlib, { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runToFollow } from '../../src/core/views/run';
import { RunFinder } from '../../src/engine/runs/run-finder';
import { RunWatcher } from '../../src/engine/runs/run-watcher';
import { claudeFile, claudeRun, CODEX_RUN, fixtureIn, put, putRunOfEachAgent } from '../support/agent-homes';
import { filler } from '../support/claude-session';
import { jsonLines, scratch } from '../support/files';

const FOLDER = '/work/greenhouse';
const finderIn = (home, machine = {}) => new RunFinder({ home, env: {}, platform: 'linux', ...machine });
const query = (changes = {}) => ({ folders: [FOLDER], runFolders: [], limit: 20, ...changes });
const runsIn = async (home, changes = {}, machine = {}) =>
  (await finderIn(home, machine).list(query(changes))).runs;
const titles = (runs) => runs.map(({ title }) => title);

test("lists each agent's runs, newest first, with a title and the size of the last window", async () => {
  const home = scratch();
  putRunOfEachAgent(home, FOLDER);
  expect((await runsIn(home)).map(({ agent, title, inputTokens }) => [agent, title, inputTokens])).toEqual([
    ['Claude Code', 'Label the seed trays.', expect.closeTo(20_000, -2)],
    ['Codex', 'Why are the ferns watered twice?', 5100],
    ['Gemini CLI', 'Double watering', 9020],
    ['Copilot Chat', 'Why are the ferns watered twice?', null],
    ['Copilot CLI', 'Why are the ferns watered twice?', null],
    ['pi', 'Double watering', 2033],
  ]);
  expect(await runsIn(home, { folders: ['/work/green'] })).toEqual([]);
});

test('takes runs of a sub-folder, but not of a folder whose name only looks like one', async () => {
  const home = scratch();
  for (const folder of [`${FOLDER}/beds`, `${FOLDER}-old`])
    put(claudeFile(home, folder, 's'), claudeRun(folder, folder).records);
  // The folder stands after the prompt in a record, so a long one hides it from a first look.
  const { records } = claudeRun(`${FOLDER}-new`, filler(200));
  put(
    claudeFile(home, `${FOLDER}-new`, 's'),
    records.map(({ cwd, ...rest }) => ({ ...rest, cwd })),
  );
  expect(titles(await runsIn(home))).toEqual([`${FOLDER}/beds`]);
});

test('leaves out sub-agents, empty files, and sessions without a call', async () => {
  const home = scratch();
  put(claudeFile(home, FOLDER, 'empty'), '');
  put(claudeFile(home, FOLDER, 'unanswered'), claudeRun(FOLDER, 'Hello?').records.slice(0, 1));
  put(
    claudeFile(home, FOLDER, 'agent-a'),
    claudeRun(FOLDER, 'Search.').records.map((record) => ({ ...record, isSidechain: true })),
  );
  const subAgent = fixtureIn(FOLDER, 'codex/rollout-copy-019a0000-1000-7000-8000-000000000002.jsonl');
  put(join(home, '.codex/sessions/2026/11/03/rollout-b.jsonl'), subAgent);
  expect(await runsIn(home)).toEqual([]);
});

test("honours each agent's home variable", async () => {
  const [home, moved] = [scratch(), scratch()];
  putRunOfEachAgent(moved, FOLDER);
  const env = {
    CLAUDE_CONFIG_DIR: join(moved, '.claude'),
    CODEX_HOME: join(moved, '.codex'),
    GEMINI_CLI_HOME: moved,
    XDG_CONFIG_HOME: join(moved, '.config'),
    COPILOT_HOME: join(moved, '.copilot'),
    PI_CODING_AGENT_DIR: join(moved, '.pi/agent'),
  };
  expect(await runsIn(home, {}, { env })).toHaveLength(6);
});

const claudeRecords = (folder = FOLDER) => claudeRun(folder, 'Label the seed trays.').records;
const [codexRun, piRun] = [CODEX_RUN, 'pi/tree.jsonl'].map((path) => fixtureIn(FOLDER, path));

test.each([
  [
    'the name that Claude Code is told to use',
    {
      'own/projects/mine/s.jsonl': claudeRecords(),
      'own/projects/mine/other.jsonl': claudeRecords('/work/shed'),
    },
    { CLAUDE_CONFIG_DIR: '~/own', CLAUDE_CODE_PROJECT_DIR_NAME: 'mine' },
  ],
  [
    'the desktop app',
    {
      '.config/Claude/local-agent-mode-sessions/a/b/local_c/.claude/projects/-work-greenhouse/s.jsonl':
        claudeRecords(),
    },
    {},
  ],
  ['the archive of Codex', { '.codex/archived_sessions/rollout-a.jsonl': codexRun }, {}],
  [
    'the sandbox of Gemini CLI',
    {
      '.cache/.gemini/tmp/g/.project_root': FOLDER,
      '.cache/.gemini/tmp/g/chats/session-a.jsonl': fixtureIn(FOLDER, 'gemini-cli/log.jsonl'),
    },
    {},
  ],
  [
    'the sessionDir of pi',
    { '.pi/agent/settings.json': '{ "sessionDir": "~/runs" }', 'runs/a.jsonl': piRun },
    {},
  ],
])('finds a run under %s', async (_, files, env) => {
  expect(await runsIn(scratch(files), {}, { env })).toHaveLength(1);
});

test('finds a run whose folder name was cut to fit the file system', async () => {
  const folder = `/work/${'bed/'.repeat(50)}ferns`;
  const name = `${folder.replaceAll('/', '-').slice(0, 130)}-0123456789ab`;
  const home = scratch({ [`.claude/projects/${name}/s.jsonl`]: claudeRecords(folder) });
  expect(await runsIn(home, { folders: [folder] })).toHaveLength(1);
});

test('lists a compressed run, and knows its folder', async () => {
  const home = scratch({ 'runs/rollout-a.jsonl.gz': gzipSync(codexRun) });
  expect(titles(await runsIn(home, { runFolders: ['~/runs'] }))).toEqual([
    'Why are the ferns watered twice?',
  ]);
  expect(await runsIn(home, { folders: ['/work/shed'], runFolders: ['~/runs'] })).toEqual([]);
});

// Node reads zstd from 22.15 on.
test.runIf('zstdCompressSync' in zlib)('finds a rollout that Codex has compressed', async () => {
  const home = scratch({ '.codex/sessions/2026/11/03/rollout-a.jsonl.zst': zlib.zstdCompressSync(codexRun) });
  expect(await runsIn(home)).toHaveLength(1);
});

test('on macOS, finds the chats under Application Support, and ignores letter case', async () => {
  const home = scratch();
  putRunOfEachAgent(home, FOLDER, join(home, 'Library/Application Support'));
  expect(await runsIn(home, { folders: ['/Work/Greenhouse'] }, { platform: 'darwin' })).toHaveLength(6);
});

test('on Windows, matches backslashes and either case of the drive letter', async () => {
  const home = scratch();
  putRunOfEachAgent(home, 'C:\\work\\greenhouse', join(home, 'AppData/Roaming'));
  const workspace = JSON.stringify({ folder: 'file:///c%3A/work/greenhouse' });
  put(join(home, 'AppData/Roaming/Code/User/workspaceStorage/0f/workspace.json'), workspace);
  expect(await runsIn(home, { folders: ['c:\\work\\greenhouse'] }, { platform: 'win32' })).toHaveLength(6);
});

test('finds the runs of a linked folder under its real path, and older Gemini projects by their hash', async () => {
  const [home, real] = [scratch(), scratch()];
  symlinkSync(real, join(home, 'link'));
  const hash = createHash('sha256').update(real).digest('hex');
  put(join(home, '.gemini/tmp', hash, 'chats/session-a.json'), fixtureIn(real, 'gemini-cli/document.json'));
  expect(titles(await runsIn(home, { folders: [join(home, 'link')] }))).toEqual([
    'Why are the ferns watered twice?',
  ]);
});

test('searches further folders: all traces inside the workspace, and its own runs outside', async () => {
  const [home, folder] = [scratch(), scratch({ 'logs/settings.json': '{}' })];
  put(join(folder, 'logs/ci/a.jsonl'), claudeRun('/ci/build', 'From CI.').records, 1);
  put(join(folder, 'logs/own.jsonl'), fixtureIn(folder, 'request-log/chat.jsonl'), 2);
  put(join(home, 'second/here.jsonl'), claudeRun(folder, 'From here.').records, 3);
  put(join(home, 'second/there.jsonl'), claudeRun('/elsewhere', 'From elsewhere.').records);
  const runs = await runsIn(home, { folders: [folder], runFolders: ['logs', '~/second'] });
  expect(runs.map(({ file }) => basename(file))).toEqual(['a.jsonl', 'own.jsonl', 'here.jsonl']);
});

test("takes a long file's title and size from its two ends, and pages", async () => {
  const home = scratch();
  const session = claudeRun(FOLDER, 'Sort the bulbs.');
  for (let step = 0; step < 40; step++) session.tool('Bash', { command: 'ls' }, filler(400));
  session.reply('Sorted.', { read: 150_000, write: 0 });
  const file = put(claudeFile(home, FOLDER, 'long'), session.records);
  put(claudeFile(home, FOLDER, 'older'), claudeRun(FOLDER, 'Older.').records, 9);
  const finder = finderIn(home);
  expect(await finder.list(query({ limit: 1 }))).toMatchObject({
    runs: [{ title: 'Sort the bulbs.', inputTokens: 150_000 }],
    hasMore: true,
  });
  appendFileSync(file, `${jsonLines([{ type: 'custom-title', customTitle: 'Bulbs' }])}{"type":"us`);
  expect(titles((await finder.list(query())).runs)).toEqual(['Bulbs', 'Older.']);
});

test('takes the title of a long document from its start, and gives no size', async () => {
  const home = scratch();
  const session = JSON.parse(fixtureIn(FOLDER, 'gemini-cli/document.json'));
  session.messages.push({ id: 'u2', type: 'user', content: filler(2000) });
  put(join(home, '.gemini/tmp/greenhouse/.project_root'), FOLDER);
  put(join(home, '.gemini/tmp/greenhouse/chats/session-a.json'), JSON.stringify(session, null, 2));
  expect(await runsIn(home)).toMatchObject([
    { title: 'Why are the ferns watered twice?', inputTokens: null },
  ]);
});

test("notices an agent's first run, in folders that did not exist", async () => {
  const home = scratch();
  let runs = [];
  const watcher = new RunWatcher(async () => void ({ runs } = await watcher.list(query())), finderIn(home));
  onTestFinished(() => watcher.close());
  await watcher.list(query());
  const file = put(join(home, '.codex/sessions/2026/11/03/rollout-a.jsonl'), fixtureIn(FOLDER, CODEX_RUN));
  await vi.waitFor(() => expect(runs).toMatchObject([{ file }]), 20_000);
  renameSync(file, join(home, 'archived.jsonl'));
  await vi.waitFor(() => expect(runs).toEqual([]), 20_000);
});

test('stays on a run that is at work, unless another has just begun', () => {
  const [a, b] = [
    { file: 'a', modifiedMs: 100_000 },
    { file: 'b', modifiedMs: 101_000 },
  ];
  expect(runToFollow([b, a], 'a', [a, b])).toBe(a);
  expect(runToFollow([b, a], 'a', [a])).toBe(b);
  expect(runToFollow([{ ...b, modifiedMs: 200_000 }, a], 'a', [a, b]).file).toBe('b');
  expect(runToFollow([b], 'a', [a, b])).toBe(b);
});
