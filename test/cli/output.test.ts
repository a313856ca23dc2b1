import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { printJson } from '../../src/cli/terminal';
import { startCtxprof } from '../support/cli';
import { scratch, traceFile } from '../support/files';
import { started } from '../support/findings';

const trace = () => traceFile(started().reply('One.', { read: 0, write: 10_000 }).records);

async function outcomeOf(child) {
  const [[status], stderr] = await Promise.all([
    once(child, 'exit'),
    child.stderr.destroyed ? '' : text(child.stderr),
  ]);
  return { status, stderr };
}

/** Runs the command with a reader that has left, as `head` does. */
function unread(args, { cwd = scratch(), closed = ['stdout'] } = {}) {
  const child = startCtxprof(args, { cwd });
  for (const name of closed) child[name].destroy();
  return outcomeOf(child);
}

test.for([[[]], [['--json']], [['--markdown']], [['--watch']], [['--watch', '--json']]])(
  'a limit decides the status of an unread report %j',
  async ([form]) => {
    const analyze = (peak, closed) => unread(['analyze', trace(), '--max-peak', peak, ...form], { closed });
    expect(await analyze('9k')).toEqual({ status: 1, stderr: expect.stringMatching(/^Limit failed.*\n$/) });
    expect(await analyze('11k')).toEqual({ status: 0, stderr: expect.stringMatching(/^Limit met.*\n$/) });
    expect((await analyze('9k', ['stdout', 'stderr'])).status).toBe(1);
    expect((await analyze('11k', ['stdout', 'stderr'])).status).toBe(0);
  },
);

test.for(['text', 'json', 'sarif'])('lint fails though nobody reads its %s', async (format) => {
  const cwd = scratch({ '.git/HEAD': '', 'CLAUDE.md': 'Water the seed trays each morning.\n'.repeat(100) });
  const lint = (budget) => unread(['lint', '--format', format, '--budget', budget], { cwd });
  expect(await lint('10')).toEqual({ status: 1, stderr: '' });
  expect(await lint('100k')).toEqual({ status: 0, stderr: '' });
});

test('an export is saved though the one before it was not read', async () => {
  const cwd = scratch();
  expect(
    (await unread(['analyze', trace(), '--markdown', '--html', 'a.html', '--export-json', 'a.json'], { cwd }))
      .status,
  ).toBe(0);
  expect(JSON.parse(readFileSync(join(cwd, 'a.json'), 'utf8')).totals.calls).toBe(1);
});

test.for([
  ['analyze', '--watch'],
  ['profile', '--rows'],
])('%s %s ends quietly when its reader has left', async ([command, option]) => {
  expect(await unread([command, trace(), option])).toEqual({ status: 0, stderr: '' });
});

test.skipIf(!existsSync('/dev/full'))('a full disk is named once', async () => {
  const full = openSync('/dev/full', 'w');
  onTestFinished(() => closeSync(full));
  expect(await outcomeOf(startCtxprof(['analyze', trace()], { stdio: ['ignore', full, 'pipe'] }))).toEqual({
    status: 2,
    stderr: 'ctxprof: standard output: the disk is full.\n',
  });
});

test('JSON is made no faster than it is read', async () => {
  const value = { calls: Array.from({ length: 50_000 }, (_, index) => ({ id: `call-${index}` })) };
  let [received, mostHeldBytes] = ['', 0];
  const slowReader = new Writable({
    write(chunk, _, done) {
      received += chunk;
      mostHeldBytes = Math.max(mostHeldBytes, this.writableLength);
      setImmediate(done);
    },
  });
  const stdout = vi.spyOn(process, 'stdout', 'get').mockReturnValue(slowReader);
  await printJson(value).finally(() => stdout.mockRestore());
  expect(received).toBe(`${JSON.stringify(value)}\n`);
  expect(mostHeldBytes).toBeLessThan(received.length / 10);
});
