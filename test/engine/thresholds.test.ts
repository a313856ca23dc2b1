import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Search } from '../../src/engine/runs/disk';
import { tracesBelow } from '../../src/engine/runs/run-search';
import { loadSettings } from '../../src/engine/settings/settings-file';
import { ClaudeSession } from '../support/claude-session';
import { jsonLines, scratch } from '../support/files';
import { profileOf } from '../support/profile';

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
