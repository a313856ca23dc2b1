import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ClaudeSession, filler } from '../support/claude-session';
import { startEngine } from '../support/engine';
import { jsonLines, traceFile } from '../support/files';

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
