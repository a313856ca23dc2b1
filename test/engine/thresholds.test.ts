import { statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { normalize } from 'pathe';
import { describe, expect, test } from 'vitest';
import { Search } from '../../src/engine/runs/disk';
import { tracesBelow } from '../../src/engine/runs/run-search';
import { loadSettings } from '../../src/engine/settings/settings-file';
import { DEFAULT_SETTINGS } from '../../src/core/model/settings';
import { attempt } from '../../src/engine/attempt';
import { isOwnExport } from '../../src/engine/export/own-exports';
import { openWorkspace } from '../../src/engine/prompts/disk';
import { firstCallOf } from '../../src/engine/prompts/first-call';
import { Commit } from '../../src/engine/prompts/git';
import { OpenTrace } from '../../src/engine/read/open-trace';
import { candidateFiles } from '../../src/engine/runs/locations';
import { labelOf, previewRun } from '../../src/engine/runs/run-preview';
import { claudeFile, put } from '../support/agent-homes';
import { ClaudeSession } from '../support/claude-session';
import { jsonLines, scratch, traceFile } from '../support/files';
import { profileOf } from '../support/profile';
import { commitAll, project } from '../support/prompts';
import { testBothSides, times } from '../support/sides';

const { records } = new ClaudeSession().user('Count.').reply();

test('a format must show within the first 200 lines', async () => {
  const behind = (count) =>
    profileOf([...Array.from({ length: count }, () => ({ note: 'Boot.' })), ...records]);
  expect((await behind(199)).analysis.totals.calls).toBe(1);
  await expect(behind(200)).rejects.toThrow('not a trace in a known format');
});

test('a folder of runs is searched four folders deep', () => {
  const folder = scratch({ 'a/b/c/d/run.jsonl': records, 'a/b/c/d/e/run.jsonl': records });
  expect(tracesBelow(folder, new Search())).toEqual([join(folder, 'a/b/c/d/run.jsonl')]);
});

test('settings that PowerShell saved as UTF-16 are read', () => {
  const folder = scratch({ '.ctxprof.json': Buffer.from('\uFEFF{ "promptModel": "gpt-5.5" }', 'utf16le') });
  expect(loadSettings(folder).promptModel).toBe('gpt-5.5');
});

test.each([
  [100, 'skipped'],
  [101, 'More problems follow'],
])('the last entry for %i damaged lines says "%s"', async (count, words) => {
  const { problems } = (await profileOf(jsonLines(records) + '{oops}\n'.repeat(count))).analysis.trace;
  expect([problems.length, problems.at(-1).message]).toEqual([count, expect.stringContaining(words)]);
});

/** A line of so many bytes that no reader makes anything of. */
const padding = (bytes) => `{"type":"pad","pad":"${'x'.repeat(bytes - 24)}"}\n`;

describe('the list of runs', () => {
  function found(text) {
    const file = traceFile(text);
    return { file, modifiedMs: 0, sizeBytes: statSync(file).size };
  }
  const runOf = async (text) => (await previewRun(found(text)))?.run;
  const candidatesIn = (files, folder = '/shop') => {
    const home = scratch(files);
    const editorStorage = join(home, 'storage/extension');
    return candidateFiles(
      { home, env: {}, platform: 'linux', folders: [folder], editorStorage },
      new Search(),
    );
  };
  const hasSizeBefore = async (bytes) =>
    (await runOf(jsonLines(records) + padding(bytes))).inputTokens !== null;
  async function isTitledAfter(bytes) {
    const messages = [
      { role: 'system', content: 'x'.repeat(bytes) },
      { role: 'user', content: 'Count.' },
      { role: 'assistant', content: 'Nine.' },
    ];
    return (await runOf(JSON.stringify(messages, null, 1))).title === 'Count.';
  }
  const hasLogAfter = (bytes) =>
    candidatesIn({
      'storage/GitHub.copilot-chat/debug-logs/s/main.jsonl': `${padding(bytes)}{"type":"llm_request"}`,
    }).length;
  const sessionsAt = (depth) =>
    candidatesIn({
      [`.config/Claude/local-agent-mode-sessions/${'a/'.repeat(depth - 1)}projects/-shop/s.jsonl`]: records,
    }).length;
  const runsSharing = (chars) =>
    candidatesIn({ [`.claude/projects/-${'x'.repeat(chars)}hash/s.jsonl`]: records }, `/${'x'.repeat(150)}`)
      .length;

  testBothSides([
    [
      "finds a run's folder in its first 4 KB",
      (n) => labelOf(found(`${padding(n)}{"text":"<cwd>/shop</cwd>"}`)).folder,
      [4000, '/shop'],
      [4100, ''],
    ],
    [
      'its format in its first 384 KB',
      async (n) => (await runOf(padding(30) + padding(n) + jsonLines(records)))?.agent,
      [390_000, 'Claude Code'],
      [394_000, undefined],
    ],
    ['its size in its last 96 KB', hasSizeBefore, [97_000, true], [99_000, false]],
    ["a document's title in its first 48 KB", isTitledAfter, [49_000, true], [49_200, false]],
    ['a request in the first 64 KB of a debug log', hasLogAfter, [65_000, 1], [66_000, 0]],
    ["the desktop app's projects six folders down", sessionsAt, [6, 1], [7, 0]],
    ['a folder by the first 120 characters of its path', runsSharing, [119, 0], [120, 1]],
  ]);
});

describe('the engine', () => {
  async function isSeenRewritten(byteOffset) {
    const text = padding(1000) + jsonLines(records);
    const trace = new OpenTrace(traceFile(text));
    const before = (await trace.profile(DEFAULT_SETTINGS)).analysis.trace.blocks[0];
    writeFileSync(trace.file, `${text.slice(0, byteOffset)}y${text.slice(byteOffset + 1)}${padding(30)}`);
    return (await trace.profile(DEFAULT_SETTINGS)).analysis.trace.blocks[0] !== before;
  }
  const isOwnPage = (chars) =>
    isOwnExport(traceFile(`${'<!doctype html>'.padEnd(chars)}<title>Context Profiler report</title>`));
  function takesPrice(input) {
    const folder = scratch({ '.ctxprof.json': JSON.stringify({ models: { own: { input, output: 1 } } }) });
    return attempt(() => loadSettings(folder)) !== undefined;
  }
  async function findsFirstCall(place) {
    const { root, home, atHome } = project({});
    const folder = normalize(root);
    for (let n = 1; n <= place; n++) {
      const usage = n < place ? undefined : { input_tokens: 9000, output_tokens: 5 };
      const run = new ClaudeSession({ cwd: folder }).user('Count.').reply('Nine.', { message: { usage } });
      utimesSync(put(claudeFile(home, folder, `s${n}`), run.records), 1e9, 1e9 - n);
    }
    const load = { client: { id: 'claude-code' }, workspace: { root: folder, settings: DEFAULT_SETTINGS } };
    return (await atHome(() => firstCallOf(load))) !== undefined;
  }
  function readsThrough(count) {
    const links = times(count, (n) => [`l${n + 1}`, { link: `l${n}` }]);
    const { root } = project({ l0: 'Count.', ...Object.fromEntries(links) });
    commitAll(root);
    const now = openWorkspace(root, { isTrusted: true });
    return new Commit(now.root, 'HEAD').diskFor(now).read(`${now.root}/l${count}`) === 'Count.';
  }

  testBothSides([
    ['sees a file written over by its first 256 bytes', isSeenRewritten, [255, true], [256, false]],
    ['knows its own page by the first 1,000', isOwnPage, [900, true], [1000, false]],
    [
      'takes a price from $0.001 to $2,000',
      takesPrice,
      [0.0009, false],
      [0.001, true],
      [2000, true],
      [2001, false],
    ],
    ['looks for a billed first call in the newest 20 runs', findsFirstCall, [20, true], [21, false]],
    ['follows 40 links in a commit', readsThrough, [40, true], [41, false]],
  ]);
});
