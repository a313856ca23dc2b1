import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { MOST_RECORD_BYTES } from '../../src/engine/read/json-text';
import { recordText } from '../../src/engine/read/record-text';
import { loadSettings } from '../../src/engine/settings/settings-file';
import { exercise } from '../fuzz/exercise';
import { ClaudeSession } from '../support/claude-session';
import { ctxprof } from '../support/cli';
import { scratch, traceFile } from '../support/files';
import { profileOf, reportFrom } from '../support/profile';

const nested = (levels) => '['.repeat(levels) + ']'.repeat(levels);

describe('nesting', () => {
  /** Five of its levels are the request's own. */
  const line = (levels) =>
    `{"request":{"model":"gpt-4.1","messages":[{"role":"user","content":{"a":${nested(levels - 5)}}}]}}\n`;

  test('of 1,000 levels is read and shown, and a record of one more is named', async () => {
    const profile = await profileOf(line(1000) + line(1001) + line(200_000));
    const message = expect.stringContaining('limit of 1,000 levels');
    expect(reportFrom(profile)).toMatchObject({
      totals: { calls: 1 },
      problems: [
        { line: 2, message },
        { line: 3, message },
      ],
    });
    await exercise(profile, 0);
    const { trace } = profile.analysis;
    expect(await recordText(trace, { file: trace.file, line: 1 })).toContain('gpt-4.1');
  });

  test.each([line(1001), `{\n${line(1001).slice(1)}`])(
    'past the limit is the reason for a refusal: %#',
    async (text) => {
      await expect(profileOf(text)).rejects.toThrow(
        'line 1 is nested more deeply than the limit of 1,000 levels',
      );
    },
  );

  test('of millions of levels is refused in a small heap', () => {
    const env = { NODE_OPTIONS: '--max-old-space-size=64' };
    const { status, stderr } = ctxprof(['analyze', traceFile(nested(10_000_000))], { env });
    expect([status, stderr]).toEqual([2, expect.stringContaining('limit of 1,000 levels')]);
  });

  test.each([999, 200_000])('of %i levels within a text loses no call', async (levels) => {
    const call = { id: 'c', type: 'function', function: { name: 'f', arguments: `{"a":${nested(levels)}}` } };
    const messages = [
      { role: 'assistant', tool_calls: [call] },
      { role: 'tool', tool_call_id: 'c', content: nested(levels) },
    ];
    const profile = await profileOf([{ request: { model: 'claude-sonnet-4-6', messages } }]);
    expect(reportFrom(profile)).toMatchObject({ totals: { calls: 1 }, problems: [] });
    const { trace } = profile.analysis;
    expect(await recordText(trace, { file: trace.file, line: 1 })).toContain('tool_call_id');
  });
});

test.each([
  ['{\n', 'this JSON document'],
  ['{}\n{', 'line 2'],
])('a record past the limit of size is refused in a small heap: %j', (start, what) => {
  const file = traceFile(start);
  truncateSync(file, MOST_RECORD_BYTES + 10);
  const { status, stderr } = ctxprof(['analyze', file], { env: { NODE_OPTIONS: '--max-old-space-size=64' } });
  expect([status, stderr]).toEqual([
    2,
    expect.stringContaining(`${what} is larger than the limit of 400 MB`),
  ]);
});

test('a trace that outgrows the memory of the command gets one sentence', () => {
  const session = new ClaudeSession().user('Go.').reply();
  // A prompt's text is kept for the rules.
  const prompts = Array.from({ length: 1200 }, (_, n) => ({
    ...session.records[0],
    uuid: `p${n}`,
    message: { role: 'user', content: `${n} ${'parcel '.repeat(8000)}` },
  }));
  const file = traceFile(session.records, { 's1/subagents/agent-a.jsonl': prompts });
  const { status, stderr } = ctxprof(['analyze', file], { env: { NODE_OPTIONS: '--max-old-space-size=48' } });
  expect([status, stderr]).toEqual([
    2,
    expect.stringMatching(/^ctxprof: .* 48 MB .*max-old-space-size=96\.\n$/),
  ]);
});

test.each([
  ['one document', ['analyze', 's1.jsonl']],
  ['standard input', ['window', '-']],
  ['a scan of runs', ['ceiling', 's1.jsonl']],
])('so does %s that outgrows it', (_, args) => {
  const input = `{"request":{"messages":[${'{},'.repeat(3_000_000)}{}]}}`;
  const options = { cwd: scratch({ 's1.jsonl': input }), input: args.includes('-') ? input : '' };
  const { status, stderr } = ctxprof(args, { ...options, env: { NODE_OPTIONS: '--max-old-space-size=48' } });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^ctxprof: .* 48 MB .*\n$/)]);
});

test('a command that starts again for a large record keeps its input, output and status', () => {
  const input = `{"request":{"model":"house","messages":[{"role":"user","content":"Go."}]}${' '.repeat(40e6)}}`;
  const env = { NODE_OPTIONS: '--max-old-space-size=1100' };
  const { status, stdout, stderr } = ctxprof(['analyze', '-', '--json', '--max-peak', '1'], { input, env });
  expect([status, JSON.parse(stdout).totals.calls]).toEqual([1, 1]);
  expect(stderr).toMatch(/^Limit failed.*\n$/);
});

describe('a settings file', () => {
  test.each([
    ['limit of 1 MB', ' '.repeat(2 ** 20 + 1)],
    ['nested too deeply', nested(200_000)],
  ])('is refused with the cause: %s', (cause, text) => {
    expect(() => loadSettings(scratch({ '.ctxprof.json': text }))).toThrow(cause);
  });

  test.skipIf(process.platform === 'win32')('that is a link to an endless device is not read', () => {
    const folder = scratch();
    symlinkSync('/dev/zero', join(folder, '.ctxprof.json'));
    expect(loadSettings(folder).folder).toBeUndefined();
  });
});
