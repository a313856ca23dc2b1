import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { AGENTS } from '../../../src/core/agents';
import { traitsOf } from '../../../src/core/providers/models';
import { restore, takeSnapshot } from '../../../src/core/report/export/snapshot';
import { ClaudeSession } from '../../support/claude-session';
import { jsonLines, scratch } from '../../support/files';
import { profileFile, profileOf, reportFrom } from '../../support/profile';
import { claude } from '../../support/requests';

afterEach(() => vi.unstubAllEnvs());

const limitsIn = (profile) => {
  const { windowTokens, compactsAtTokens } = reportFrom(profile).threads[0].calls.at(-1);
  return [windowTokens, compactsAtTokens];
};

/** A call for each size. A function is a step of the session. */
function session(steps, options = {}) {
  const run = new ClaudeSession(options).user('Count the parcels.');
  for (const step of steps) {
    if (typeof step === 'number') run.reply('Counted.', { read: 0, write: step }).user('Go on.');
    else step(run);
  }
  return run.records;
}

/** Writes the files under a scratch home, whose project is `depot`. Each is a text, or made from the project's path. */
function profileAtHome(files, trace = 'run.jsonl') {
  const home = scratch();
  const cwd = join(home, 'depot');
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home);
  for (const [path, content] of Object.entries(files))
    writeIn(home, path, typeof content === 'function' ? content(cwd) : content);
  return profileFile(join(home, trace));
}

function writeIn(home, path, content) {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), Array.isArray(content) ? jsonLines(content) : content);
}

describe('Claude Code', () => {
  const compact = (trigger) => (run) => run.compact('We counted.', { trigger });
  const pause = (minutes) => (run) => run.wait(minutes * 60);
  const withSettings = (home, project = {}, steps = [30_000], model = 'claude-opus-5-6') =>
    profileAtHome({
      '.claude/settings.json': typeof home === 'string' ? home : JSON.stringify(home),
      'depot/.claude/settings.local.json': JSON.stringify(project),
      'run.jsonl': (cwd) => session(steps, { model, cwd }),
    });

  test.each([
    ['claude-sonnet-4-6', [160_000], 200_000, 167_000],
    ['claude-sonnet-4-6', [450_000], 1_000_000, 967_000],
    ['claude-opus-4-7', [30_000], 1_000_000, 367_000],
    ['claude-opus-5-6', [360_000, 375_000, 376_000], 1_000_000, 367_000],
    ['claude-opus-5-6', [370_000, 375_000, 376_000], 1_000_000, null],
    ['claude-opus-5-6', [450_000], 1_000_000, null],
    ['depot-1', [30_000], null, null],
  ])('%s, billed for %j, holds %s and compacts at %s', async (model, sizes, ...limits) => {
    expect(limitsIn(await profileOf(session(sizes, { model })))).toEqual(limits);
  });

  test.each([
    ['one far below the table sets the point', [150_000, compact('auto'), 30_000], 150_000],
    ['one near the table confirms it', [151_000, compact('auto'), 30_000], 167_000],
    [
      'the call that writes the summary is no sign of a later point',
      [170_000, 9000, compact('auto'), 30_000],
      167_000,
    ],
    ['one that was asked for shows nothing', [100_000, compact('manual'), 30_000], 167_000],
    ['one after a short pause counts', [100_000, pause(14), compact('auto'), 30_000], 100_000],
    ['one after a long pause shows nothing', [100_000, pause(16), compact('auto'), 30_000], 167_000],
    [
      'one that the run later went far past shows nothing',
      [100_000, compact('auto'), 140_000, 141_000, 142_000],
      167_000,
    ],
  ])('of compactions, %s', async (_, steps, tokens) => {
    expect(limitsIn(await profileOf(session(steps)))[1]).toBe(tokens);
  });

  test.each([
    [{ autoCompactWindow: 120_000 }, {}, 1_000_000, 87_000],
    [{ autoCompactWindow: 120_000 }, { autoCompactWindow: 100_000 }, 1_000_000, 67_000],
    [{ autoCompactWindow: 99_999 }, {}, 1_000_000, 367_000],
    [{ autoCompactWindow: { of: 'a later version' } }, {}, 1_000_000, 367_000],
    [
      { modelSettings: { opus: { autoCompactWindow: 140_000 } } },
      { autoCompactWindow: 300_000 },
      1_000_000,
      107_000,
    ],
    [
      { autoCompactWindow: 300_000, modelSettings: { 'claude-opus-5-6': { autoCompactWindow: 'auto' } } },
      {},
      1_000_000,
      367_000,
    ],
    [
      { env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '150000' } },
      { autoCompactWindow: 300_000 },
      1_000_000,
      117_000,
    ],
    [{ env: { CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: '50' } }, {}, 1_000_000, 490_000],
    [{ env: { CLAUDE_CODE_DISABLE_1M_CONTEXT: '1' } }, {}, 200_000, 167_000],
    [{ autoCompactEnabled: false }, {}, 1_000_000, null],
  ])(
    'with %j at home and %j in the project, it holds %s and compacts at %s',
    async (home, project, ...limits) => {
      expect(limitsIn(await withSettings(home, project))).toEqual(limits);
    },
  );

  test.each([
    ['2.1.17', 155_000],
    ['2.1.29', 167_000],
  ])('version %s compacts at %i', async (version, tokens) => {
    expect(limitsIn(await profileOf(session([30_000], { version })))[1]).toBe(tokens);
  });

  test('a run that went past what the settings say today was made without them', async () => {
    expect(
      limitsIn(await withSettings({ autoCompactWindow: 120_000 }, {}, [90_000, 95_000, 96_000]))[1],
    ).toBe(367_000);
  });

  test('a broken file is named and never quoted, and the totals stay whole', async () => {
    const profile = await withSettings('{ "autoCompactWindow": 120000,\n "env": { "KEY": sk-made-up } }');
    const report = reportFrom(profile);
    expect(limitsIn(profile)[1]).toBe(367_000);
    expect(report.problems).toMatchObject([{ file: 'settings.json', line: 2, isNote: true }]);
    expect(JSON.stringify(report)).not.toContain('sk-made-up');
  });

  test('an export has the same limits, and nothing else of the settings', async () => {
    const settings = {
      autoCompactWindow: 120_000,
      env: { KEY: 'sk-made-up' },
      modelSettings: { 'opus-zebra': { autoCompactWindow: 120_000 } },
    };
    const snapshot = takeSnapshot(await withSettings(`\ufeff${JSON.stringify(settings)}`), false);
    expect(limitsIn(restore(snapshot))[1]).toBe(87_000);
    expect(JSON.stringify(snapshot)).not.toMatch(/sk-made-up|zebra|depot/);
  });

  test("a run from another machine's home is not given this user's settings", async () => {
    const files = {
      '.claude/settings.json': '{"autoCompactWindow":120000}',
      'run.jsonl': session([30_000], { cwd: '/home/made-up-user/depot' }),
    };
    expect(limitsIn(await profileAtHome(files))[1]).toBe(167_000);
  });
});

describe('Codex', () => {
  const line = (type, payload) => ({ timestamp: '2026-10-05T09:00:00Z', type, payload });
  const rollout = (model, statedTokens) => (cwd) => [
    line('session_meta', { id: 's1', cwd, cli_version: '0.177.4' }),
    line('turn_context', { cwd, model }),
    line('response_item', {
      type: 'message',
      role: 'user',
      content: [{ type: 'input_text', text: 'Count.' }],
    }),
    line('response_item', {
      type: 'message',
      role: 'assistant',
      content: [{ type: 'output_text', text: 'Nine.' }],
    }),
    line('event_msg', {
      type: 'token_count',
      info: {
        last_token_usage: { input_tokens: 9000, output_tokens: 5 },
        model_context_window: statedTokens,
      },
    }),
  ];

  test.each([
    ['gpt-6.3-astra', undefined, 258_400, 244_800],
    ['gpt-6.2-sol', undefined, 475_000, 450_000],
    ['gpt-6.3-astra', 380_000, 380_000, 360_000],
  ])('%s, with %s stated, holds %s and compacts at %s', async (model, stated, ...limits) => {
    expect(limitsIn(await profileAtHome({ 'run.jsonl': rollout(model, stated) }))).toEqual(limits);
  });

  test.each([
    ['trusted', 60_000],
    ['untrusted', 244_800],
  ])('in a project that is %s, it compacts at %s', async (trust, tokens) => {
    const profile = await profileAtHome({
      '.codex/config.toml': (cwd) =>
        `model_auto_compact_token_limit = 900000\n[projects.'${cwd}']\ntrust_level = "${trust}"`,
      'depot/.codex/config.toml': 'model_auto_compact_token_limit = 60000',
      'run.jsonl': rollout('gpt-6.3-astra', 258_400),
    });
    expect(limitsIn(profile)[1]).toBe(tokens);
  });
});

test("Gemini CLI's project is the one that its folder of runs names", async () => {
  const chat = [
    { sessionId: 's1', projectHash: 'h', startTime: '2026-10-05T09:00:00Z', kind: 'main' },
    { id: 'u', type: 'user', content: [{ text: 'Count.' }] },
    {
      id: 'g',
      type: 'gemini',
      content: 'Nine.',
      model: 'gemini-3.8-flash',
      tokens: { input: 9000, output: 5 },
    },
  ];
  const trace = '.gemini/tmp/depot/chats/session-1.jsonl';
  const files = { [trace]: chat, 'depot/.gemini/settings.json': '{"model":{"compressionThreshold":0.25}}' };
  expect(limitsIn(await profileAtHome(files, trace))).toEqual([1_048_576, 524_288]);
  expect(
    limitsIn(await profileAtHome({ ...files, '.gemini/tmp/depot/.project_root': (cwd) => cwd }, trace))[1],
  ).toBe(262_144);
});

test.each([
  ['copilot-cli', 'claude-sonnet-4-6', {}, 128_000, 102_400],
  ['opencode', 'claude-sonnet-4-5', { compaction: { reserved: 50_000 } }, 200_000, 168_000],
  ['opencode', 'gpt-5.2', {}, 400_000, 252_000],
  ['opencode', 'gpt-5.2', { compaction: { reserved: 50_000 } }, 400_000, 222_000],
  ['opencode', 'gpt-4o', {}, 128_000, null],
  ['pi', 'claude-sonnet-4-5', {}, 200_000, 183_616],
  ['pi', 'claude-sonnet-4-5', { compaction: { reserveTokens: 50_000 } }, 200_000, 150_000],
])('%s on %s with %j compacts a window of %s at %s', (id, model, values, windowTokens, tokens) => {
  const { limits } = AGENTS.find((agent) => agent.id === id);
  const use = { model: traitsOf(model), peakTokens: 0, settings: limits.pickSettings(values) };
  expect(limits.compactsAtTokens(use, windowTokens)).toBe(tokens);
});

test('pi holds GPT to the size above which prices rise, from 5.6 on', () => {
  const { limits } = AGENTS.find(({ id }) => id === 'pi');
  const windowOf = (model) => limits.windowTokens({ model: traitsOf(model) }, 1_000_000);
  expect(['gpt-5.5', 'gpt-5.6'].map(windowOf)).toEqual([1_000_000, 272_000]);
});

test("a request to an API has the API's window, and no compaction point", async () => {
  expect(limitsIn(await profileOf([claude(0)]))).toEqual([1_000_000, null]);
});
