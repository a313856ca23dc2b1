import { appendFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/core/model/settings';
import { OpenTrace } from '../../src/engine/read/open-trace';
import { arbitraryRecords } from '../support/arbitrary-session';
import { ClaudeSession, filler } from '../support/claude-session';
import { jsonLines, traceFile } from '../support/files';
import { profileFile, reportFrom, windowAt } from '../support/profile';

const run = (words) => new ClaudeSession().user(words).reply().records;

test('any session, appended in any pieces, gives the report of the whole file', () =>
  fc.assert(
    fc.asyncProperty(arbitraryRecords, fc.array(fc.nat(), { maxLength: 5 }), async (records, cuts) => {
      const bytes = Buffer.from(jsonLines(records));
      const ends = [...cuts.map((cut) => cut % bytes.length).sort((a, b) => a - b), bytes.length];
      const trace = new OpenTrace(traceFile(''));
      let profile;
      for (const [index, end] of ends.entries()) {
        appendFileSync(trace.file, bytes.subarray(ends[index - 1] ?? 0, end));
        profile = await trace.profile(DEFAULT_SETTINGS).catch(() => undefined);
      }
      expect(reportFrom(profile)).toEqual(reportFrom(await profileFile(trace.file)));
    }),
    { numRuns: 30 },
  ));

test('an unchanged file gives the same profile, and a replaced one is read afresh', async () => {
  const trace = new OpenTrace(traceFile(run('Short.')));
  const first = await trace.profile(DEFAULT_SETTINGS);
  expect(await trace.profile(DEFAULT_SETTINGS)).toBe(first);
  writeFileSync(trace.file, jsonLines(run('Another run, with a longer prompt.')));
  expect((await windowAt(await trace.profile(DEFAULT_SETTINGS))).at(-1).text).toMatch(/^Another/);
});

test('a cancelled read leaves nothing behind that spoils the next', async () => {
  const trace = new OpenTrace(traceFile(run('Go.')));
  await expect(trace.profile(DEFAULT_SETTINGS, { signal: AbortSignal.abort() })).rejects.toThrow(/abort/i);
  expect((await trace.profile(DEFAULT_SETTINGS)).analysis.totals.calls).toBe(1);
});

test('findings that may lag do so until a pause or for three seconds, and never across a replaced file', async () => {
  const session = new ClaudeSession().user('Count the crates.').reply();
  const trace = new OpenTrace(traceFile(session.records));
  const rulesNow = async () =>
    (await trace.profile(DEFAULT_SETTINGS, { mayFindingsLag: true })).findings.map(({ rule }) => rule);
  const appendResult = (lines) => {
    const writtenCount = session.records.length;
    session.tool('Bash', { command: `./stock ${writtenCount}` }, filler(lines, writtenCount)).reply();
    appendFileSync(trace.file, jsonLines(session.records.slice(writtenCount)));
  };
  const found = expect.arrayContaining(['oversized-result']);
  expect(await rulesNow()).toEqual([]);
  appendResult(3000);
  expect([await rulesNow(), trace.areFindingsBehind]).toEqual([[], true]);
  expect([await rulesNow(), trace.areFindingsBehind]).toEqual([found, false]);
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  for (const isBehind of [true, true, false]) {
    vi.advanceTimersByTime(2000);
    appendResult(1);
    expect([await rulesNow(), trace.areFindingsBehind]).toEqual([found, isBehind]);
  }
  writeFileSync(trace.file, jsonLines(run('Another run.')));
  expect([await rulesNow(), trace.areFindingsBehind]).toEqual([[], false]);
});
