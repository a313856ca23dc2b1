import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import zlib, { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/core/model/settings';
import { OpenTrace } from '../../src/engine/read/open-trace';
import { recordText } from '../../src/engine/read/record-text';
import { TraceWatcher } from '../../src/engine/watch/trace-watcher';
import { ClaudeSession, filler } from '../support/claude-session';
import { CLI, ctxprof } from '../support/cli';
import { jsonLines, scratch, traceFile } from '../support/files';
import { FORMAT_FIXTURES } from '../support/format-fixtures';
import { profileFile, profileOf, reportFrom, windowAt } from '../support/profile';

const lines = jsonLines(new ClaudeSession().user('Zähle 📦.').tool('Bash', {}, filler(40)).reply().records);
const agent = jsonLines(
  new ClaudeSession({ name: 'a', isSidechain: true, agentId: 'a' }).user('Look.').reply().records,
);
const utf16 = (text) => Buffer.from(text, 'utf16le');
const inHalves = (pack) => (text) => Buffer.concat([pack(text.slice(0, 30)), pack(text.slice(30))]);
const callsOf = async (file) => (await profileFile(file)).analysis.totals.calls;

const FORMS = {
  gzip: gzipSync,
  'gzip that was appended to': inHalves(gzipSync),
  'UTF-16': (text) => utf16(`\uFEFF${text}`),
  'UTF-16 with no mark': utf16,
  'big-endian UTF-16': (text) => utf16(`\uFEFF${text}`).swap16(),
  'gzipped UTF-16': (text) => gzipSync(utf16(`\uFEFF${text}`)),
  ...(zlib.zstdCompressSync && { zstd: inHalves(zlib.zstdCompressSync) }),
};

test.each(Object.entries(FORMS))(
  '%s gives the report, texts and records of the plain file',
  async (_, store) => {
    const [plain, stored] = [await profileOf(lines), await profileOf(store(lines))];
    expect(reportFrom(stored)).toEqual(reportFrom(plain));
    expect(await windowAt(stored)).toEqual(await windowAt(plain));
    const { trace } = stored.analysis;
    expect(await recordText(trace, trace.blocks[0].source)).toContain('Zähle 📦.');
  },
);

test.each(FORMAT_FIXTURES)('$formatId: $name is read from gzip', async ({ file }) => {
  const bytes = readFileSync(file);
  expect(reportFrom(await profileOf(gzipSync(bytes)))).toEqual(reportFrom(await profileOf(bytes)));
});

test.each([
  ['its gzip data is damaged or cut off', gzipSync(lines).subarray(0, 200)],
  ['zstd', Buffer.from('28b52ffdffffffffffff', 'hex')],
  ['zip is not read', Buffer.from('504b03040000', 'hex')],
  ['UTF-32 is not read', Buffer.from('fffe00007b000000', 'hex')],
])('what cannot be unpacked is named: %s', (cause, bytes) => expect(profileOf(bytes)).rejects.toThrow(cause));

test('a folder that was compressed file by file keeps its sub-agents', async () => {
  const folder = scratch({
    's1.jsonl.gz': gzipSync(lines),
    's1/subagents/agent-a.jsonl.gz': gzipSync(agent),
  });
  expect(await callsOf(join(folder, 's1.jsonl.gz'))).toBe(3);
});

test('a compressed trace is read again only when it changes', async () => {
  const trace = new OpenTrace(traceFile(gzipSync(lines)));
  const first = await trace.profile(DEFAULT_SETTINGS);
  expect(await trace.profile(DEFAULT_SETTINGS)).toBe(first);
  writeFileSync(trace.file, gzipSync(agent));
  expect((await trace.profile(DEFAULT_SETTINGS)).analysis.totals.calls).toBe(1);
});

test.each(['analyze -', 'window - --text', 'simulate -', 'compare - -', 'ceiling -'])(
  'ctxprof %s reads standard input, compressed or not',
  (line) => {
    const run = (name, input) =>
      ctxprof([...line.replaceAll(/ -(?= |$)/g, ` ${name}`).split(' '), '--json'], {
        input,
        cwd: scratch({ saved: lines }),
      });
    expect(run('-', gzipSync(lines)).stdout).toBe(run('saved', '').stdout.replaceAll('"saved"', '"-"'));
    expect(run('-', lines).status).toBe(0);
  },
);

describe.skipIf(process.platform === 'win32')('a link', () => {
  function linkTo(file, besideLink = {}) {
    const link = join(scratch(besideLink), 'latest.jsonl');
    symlinkSync(file, link);
    return link;
  }

  test('has the side files of its target, or else those beside it', async () => {
    expect(await callsOf(linkTo(traceFile(lines, { 's1/subagents/agent-a.jsonl': agent })))).toBe(3);
    expect(await callsOf(linkTo(traceFile(lines), { 'latest/subagents/agent-a.jsonl': agent }))).toBe(3);
  });

  test('is seen to change when its target grows', async () => {
    const [file, onChange] = [traceFile(lines), vi.fn()];
    const watcher = new TraceWatcher(linkTo(file), onChange);
    onTestFinished(() => watcher.close());
    watcher.watch([]);
    await vi.waitFor(() => expect(onChange).toHaveBeenCalledTimes(1), 10_000);
    appendFileSync(file, '\n');
    await vi.waitFor(() => expect(onChange).toHaveBeenCalledTimes(2), 10_000);
  });

  test("in the place of a side file is named, where it leads out of the trace's folder", async () => {
    const file = traceFile(lines, { 's1/subagents/notes.txt': '' });
    symlinkSync(traceFile(agent), join(file, '../s1/subagents/agent-a.jsonl'));
    expect(reportFrom(await profileFile(file))).toMatchObject({
      totals: { calls: 2, isLowerBound: true },
      problems: [{ message: expect.stringContaining('a link leads') }],
    });
  });
});

test.skipIf(process.platform === 'win32')('a pipe that is named by its link is not called missing', () => {
  const script = 'echo {} | "$0" "$1" analyze /dev/stdin';
  const env = { HOME: scratch() };
  const { stderr } = spawnSync('/bin/sh', ['-c', script, process.execPath, CLI], { env, encoding: 'utf8' });
  expect(stderr).toContain('name it as -');
});
