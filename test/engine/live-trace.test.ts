import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIVE_MS } from '../../src/core/views/run';
import { ClaudeSession, filler } from '../support/claude-session';
import { startEngine } from '../support/engine';
import { jsonLines, traceFile } from '../support/files';
import { FIXTURES } from '../support/format-fixtures';
import { claude } from '../support/requests';

test('a large trace shows a new call first, and then announces its findings unasked', async () => {
  const session = new ClaudeSession().user('Go.');
  for (let call = 0; call < 3000; call++)
    session.tool('Bash', { command: `./stock ${call}` }, `${call} crates`);
  const file = traceFile(session.reply().records);
  const { peer } = startEngine();
  const open = () => peer.request('openTrace', { file, editorSettings: {} });
  const isOversized = ({ view }) => view.findings.some(({ rule }) => rule === 'oversized-result');
  const callCount = (await open()).view.totals.calls;

  const grown = [];
  peer.on('changed', async () => {
    const opened = await open().catch(() => undefined);
    if (opened?.view.totals.calls === callCount + 2) grown.push(opened);
  });
  const writtenCount = session.records.length;
  session.tool('Bash', { command: './stock --all' }, filler(3000)).reply();
  appendFileSync(file, jsonLines(session.records.slice(writtenCount)));

  await expect.poll(() => grown.some(isOversized), { timeout: 30_000 }).toBe(true);
  expect(grown.at(-1)).toMatchObject({ areFindingsBehind: false, revision: grown[0].revision });
});

test('a file without times is live only once it has grown', async () => {
  const line = (turn) => ({ request: claude(turn).request });
  const file = traceFile([line(0)]);
  const { peer } = startEngine();
  const ageMs = async () =>
    Date.now() - (await peer.request('openTrace', { file, editorSettings: {} })).activeMs;
  expect(await ageMs()).toBeGreaterThan(LIVE_MS);
  appendFileSync(file, jsonLines([line(1)]));
  expect(await ageMs()).toBeLessThan(LIVE_MS);
});

test.each([
  [55, true],
  [65, false],
])('a file that is written %i minutes after its last call is live: %s', async (minutes, isLive) => {
  const timestamp = new Date(Date.now() - minutes * 60_000).toISOString();
  const file = traceFile([{ ...claude(0), timestamp }]);
  const { activeMs } = await startEngine().peer.request('openTrace', { file, editorSettings: {} });
  expect(Date.now() - activeMs < LIVE_MS).toBe(isLive);
});

test("plain data, and a browser's capture with no call to a model, are no traces to follow", async () => {
  const entry = {
    request: { method: 'GET', url: 'https://example.com/', headers: [] },
    response: { status: 200 },
  };
  const files = [
    traceFile([{ city: 'Tartu' }]),
    traceFile(JSON.stringify({ log: { entries: [entry] } })),
    join(FIXTURES, 'har/mixed.har'),
  ];
  const { peer } = startEngine();
  expect(await Promise.all(files.map((file) => peer.request('isTrace', { file })))).toEqual([
    false,
    false,
    true,
  ]);
});
