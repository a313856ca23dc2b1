import { once } from 'node:events';
import { chmodSync, renameSync, rmSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { describe, expect, test, vi } from 'vitest';
import { CancellationToken, CancellationTokenSource, createMessageConnection } from 'vscode-jsonrpc/node';
import { DEFAULT_SETTINGS } from '../../src/core/model/settings';
import { signalOf } from '../../src/engine/serve/host';
import { OpenTrace } from '../../src/engine/read/open-trace';
import { Peer } from '../../src/protocol/rpc';
import { ClaudeSession, filler } from '../support/claude-session';
import { startEngine } from '../support/engine';
import { jsonLines, scratch, traceFile } from '../support/files';
import { profileFile, reportFrom } from '../support/profile';

/** Each of its tool calls adds about 150 kB. */
function run(title, toolCount = 0) {
  const session = new ClaudeSession({ name: title })
    .add({ type: 'custom-title', customTitle: title })
    .user('Go.');
  for (let n = 0; n < toolCount; n++) session.tool('Read', { file_path: `${n}.txt` }, filler(2000, title));
  return jsonLines(session.reply().records);
}

describe('a file that changes in the middle of a read', () => {
  const changeMidRead = (trace, change) => {
    let pending = change;
    const onProgress = () => {
      pending?.(trace.file);
      pending = undefined;
    };
    return trace.profile(DEFAULT_SETTINGS, { onProgress });
  };

  test.each([
    ['cut short', (file) => truncateSync(file, 400_000)],
    ['written over', (file) => writeFileSync(file, run('new', 30))],
  ])('and is %s gives no mixed picture, and then the right one', async (_, change) => {
    const trace = new OpenTrace(traceFile(run('old', 25)));
    await expect(changeMidRead(trace, change)).rejects.toThrow('rewritten while it was being read');
    expect(reportFrom(await trace.profile(DEFAULT_SETTINGS))).toEqual(
      reportFrom(await profileFile(trace.file)),
    );
  });

  test('and is deleted is read to its end, and then missed', async () => {
    const trace = new OpenTrace(traceFile(run('old', 25)));
    expect((await changeMidRead(trace, rmSync)).analysis.totals.calls).toBe(26);
    await expect(trace.profile(DEFAULT_SETTINGS)).rejects.toThrow('there is no such file');
  });
});

test('a file that is replaced by one of the same size and date is read afresh', async () => {
  const folder = scratch({ 'a.jsonl': run('old'), 'b.jsonl': run('new') });
  const [file, other] = [join(folder, 'a.jsonl'), join(folder, 'b.jsonl')];
  for (const own of [file, other]) utimesSync(own, 1e9, 1e9);
  const trace = new OpenTrace(file);
  await trace.profile(DEFAULT_SETTINGS);
  renameSync(other, file);
  expect((await trace.profile(DEFAULT_SETTINGS)).analysis.trace.title).toBe('new');
});

test('a request that is cancelled before its turn does not start to read', () => {
  expect(signalOf(CancellationToken.Cancelled).aborted).toBe(true);
});

// In another process a read could end before its cancellation arrives. Here each step waits for the one before.
describe('a read that is cancelled', () => {
  test('stops at its next stretch, and the file can be read again', async () => {
    const trace = new OpenTrace(traceFile(run('long', 25)));
    const reading = new AbortController();
    const onProgress = vi.fn(() => reading.abort());
    const cancelled = trace.profile(DEFAULT_SETTINGS, { signal: reading.signal, onProgress });
    await expect(cancelled).rejects.toThrow(/abort/);
    expect(onProgress).toHaveBeenCalledOnce();
    expect((await trace.profile(DEFAULT_SETTINGS)).analysis.totals.calls).toBe(26);
  });

  test('by the other end of a connection fails its request', async () => {
    const [requests, replies] = [new PassThrough(), new PassThrough()];
    const engine = new Peer(createMessageConnection(requests, replies));
    const editor = new Peer(createMessageConnection(replies, requests));
    const reading = new CancellationTokenSource();
    engine.serve({
      async read({ file }, token) {
        const signal = signalOf(token);
        reading.cancel();
        await once(signal, 'abort');
        return new OpenTrace(file).profile(DEFAULT_SETTINGS, { signal });
      },
    });
    for (const { connection } of [engine, editor]) connection.listen();
    const cancelled = editor.request('read', { file: traceFile(run('short')) }, reading.token);
    await expect(cancelled).rejects.toThrow(/abort/);
  });
});

describe('the engine process', () => {
  test('answers for each of 20 traces that are opened at once', async () => {
    const { peer } = startEngine();
    const titles = Array.from({ length: 20 }, (_, n) => `run${n}`);
    const shown = await Promise.all(
      titles.map(async (title, n) => {
        const file = traceFile(run(title, n % 3));
        const { view } = await peer.request('openTrace', { file });
        const { totals } = await peer.request('query', { file, name: 'summary', params: {} });
        return [view.title, totals.calls];
      }),
    );
    expect(shown).toEqual(titles.map((title, n) => [title, (n % 3) + 1]));
  });

  test('tells of a trace that is deleted and made again', async () => {
    const { peer } = startEngine();
    const file = traceFile(run('old'));
    let shown;
    const show = async () => {
      shown = await peer.request('openTrace', { file }).then(
        ({ view }) => view.title,
        ({ message }) => message,
      );
    };
    peer.on('changed', () => void show());
    await show();
    rmSync(join(file, '..'), { recursive: true });
    await expect.poll(() => shown, { timeout: 30_000 }).toContain('there is no such file');
    renameSync(scratch({ 's1.jsonl': run('new') }), join(file, '..'));
    await expect.poll(() => shown, { timeout: 30_000 }).toBe('new');
  });

  test.skipIf(process.platform === 'win32')(
    'names a trace, a side file and settings that it may not read',
    async () => {
      const folder = scratch({
        's1.jsonl': run('open'),
        's1/subagents/agent-a.jsonl': '',
        'shut.jsonl': '',
        '.ctxprof.json': '{}',
      });
      chmodSync(folder, 0o755);
      for (const name of ['s1/subagents/agent-a.jsonl', 'shut.jsonl', '.ctxprof.json'])
        chmodSync(join(folder, name), 0);
      // Root may read anything, so the engine becomes nobody. It does so only when it is idle and has
      // loaded its own files, which nobody may be able to read either.
      const becomeNobody =
        "process.on('SIGUSR2', () => { process.getuid() || process.setuid(65534); console.log('nobody'); });";
      const preload = join(scratch({ 'a.cjs': becomeNobody }), 'a.cjs');
      const { child, peer } = startEngine({ env: { NODE_OPTIONS: `--require ${preload}` } });
      await peer.request('summarize', { file: traceFile(run('first')) });
      child.kill('SIGUSR2');
      await once(child.stdout, 'data');
      const open = (name, more = {}) => peer.request('openTrace', { file: join(folder, name), ...more });
      await expect(open('shut.jsonl')).rejects.toThrow('shut.jsonl: permission to read it was denied');
      expect(JSON.stringify((await open('s1.jsonl')).view)).toContain(
        'agent-a.jsonl was left out: permission to read it was denied',
      );
      await expect(open('s1.jsonl', { folder })).rejects.toThrow(
        '.ctxprof.json: permission to read it was denied',
      );
    },
  );

  test('ends with its host, though it watches a trace', async () => {
    const { child, peer } = startEngine();
    await peer.request('openTrace', { file: traceFile(run('old')) });
    child.disconnect();
    expect(await once(child, 'exit')).toEqual([0, null]);
  });
});
