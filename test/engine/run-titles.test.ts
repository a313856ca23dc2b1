import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { runTitle, TITLE_BYTES } from '../../src/core/report/run-title';
import { OpenTrace } from '../../src/engine/read/open-trace';
import { previewRun } from '../../src/engine/runs/run-preview';
import { loadSettings } from '../../src/engine/settings/settings-file';
import { put } from '../support/agent-homes';
import { ClaudeSession } from '../support/claude-session';

const folder = mkdtempSync(join(tmpdir(), 'ctxprof-titles-'));
afterAll(() => rmSync(folder, { recursive: true }));

const INIT = '<command-name>/init</command-name>';
const start = (request) => new ClaudeSession().user(request).reply('The shed has two doors.');

function work(session, bytes) {
  for (let call = 0; call < bytes / 50_000; call++) session.tool('Bash', { call }, 'x'.repeat(48_000));
  return session.reply();
}

const lateTask = (bytes) =>
  work(work(start(INIT), bytes).user('Oil the hinges.'), 200_000)
    .user('push')
    .reply();

function namedEarly() {
  const session = start('Look at the shed.');
  session.records.push({ type: 'ai-title', aiTitle: 'Shed survey', sessionId: 's1' });
  return work(session, 600_000);
}

test.each([
  ['its first request', start('Rake.').user('Now sweep the floor.').reply(), 'Rake.'],
  ['a request in any script', start('整理工具棚'), '整理工具棚'],
  [
    'the request after a bare answer',
    start('Yes, go ahead!').user('Oil the hinges.').reply(),
    'Oil the hinges.',
  ],
  ['a request far into the file', lateTask(TITLE_BYTES * 0.9), 'Oil the hinges.'],
  [
    'the reply, where a request comes too late',
    lateTask(TITLE_BYTES * 1.1),
    '/init · The shed has two doors.',
  ],
  ['the reply, where no request names a task', start('push'), 'push · The shed has two doors.'],
  ['the name that the agent gave it', namedEarly(), 'Shed survey'],
])('the list and the panel title a run by %s', async (name, { records }, title) => {
  const file = put(join(folder, `${name}.jsonl`), records);
  const { analysis } = await new OpenTrace(file).profile(loadSettings(undefined, {}));
  const { run } = await previewRun({ file, modifiedMs: 0, sizeBytes: statSync(file).size });
  expect([runTitle(analysis.trace), run.title]).toEqual([title, title]);
});
