import { join } from 'node:path';
import { expect, test } from 'vitest';
import { summarize } from '../../../src/core/report/summary';
import { compareRuns, comparisonNote, formatChange, makersOf } from '../../../src/core/wording/comparison';
import { formatQuantity } from '../../../src/core/wording/quantities';
import { ClaudeSession, filler } from '../../support/claude-session';
import { FIXTURES } from '../../support/format-fixtures';
import { profileFile, profileOf } from '../../support/profile';
import { claude } from '../../support/requests';

const summaryOf = async (records) => summarize((await profileOf(records)).analysis);
const transcript = (lines) =>
  summaryOf(
    new ClaudeSession()
      .user('Count the crates.')
      .tool('Read', { file_path: '/depot/a.txt' }, filler(lines))
      .tool('Bash', { command: 'cat b.txt' }, filler(20))
      .reply().records,
  );

function tableOf(a, b) {
  const cells = (row) => [formatQuantity(row.a), formatQuantity(row.b), formatChange(row)];
  const sections = compareRuns(a, b);
  return Object.fromEntries(
    sections.flatMap(({ title, rows }) => rows.map((row) => [`${title}: ${row.name}`, cells(row)])),
  );
}

test('against a record of a part of each window, only counts and output are compared', async () => {
  const a = await transcript(100);
  const b = summarize((await profileFile(join(FIXTURES, 'copilot-chat/export.json'))).analysis);
  const table = tableOf(a, b);
  const changed = Object.keys(table).filter((name) => table[name][2] !== '');
  expect(changed.filter((name) => !/Calls|Output|Compactions/.test(name))).toEqual([]);
  expect(table['Cache: Breaks']).toEqual(['0', 'unknown', '']);
  expect(table['Cache: Cost of breaks'][1]).toBe('unknown');
  expect(table['Calls by tool: Read files'][0]).toBe('2');
  expect(comparisonNote(a, b)).toContain('The input of B');
  expect(tableOf(b, b)['Run: Input tokens'][2]).toBe('same');
  expect(b.verdict).toContain('a window may have been larger');
  expect(a.verdict).not.toMatch(/larger|if nothing was cached/);
  expect(makersOf(a)).toBe('Claude Code · claude-sonnet-4-6');
});

test('a layer that may lie in the unrecorded part is unknown, and not zero', async () => {
  const [a, log] = [await transcript(100), await summaryOf([claude(0), claude(1)])];
  const table = tableOf(a, log);
  expect(table['Input tokens by layer: Tools']).toEqual(['unknown', expect.stringMatching(/^≈/), '']);
  expect(table['Input tokens by layer: Unrecorded'][2]).toBe('');
  const withUnrecorded = (tokens) => {
    const layers = [
      { ...log.layers[0], layer: 'system', tokens: 1000 },
      { ...log.layers[0], layer: 'unrecorded', tokens },
    ];
    return tableOf({ ...log, layers }, log)['Input tokens by layer: System'][0];
  };
  expect([withUnrecorded(90), withUnrecorded(110)]).toEqual(['≈1k', '≈1k+']);
});

test("one agent's tools keep their names, and what is left has not fallen by 100%", async () => {
  const table = tableOf(await transcript(2000), await transcript(1));
  expect(table['Result tokens by tool: Read'][2]).toBe('−99%');
  expect(table['Input tokens by layer: Unrecorded'][2]).toBe('same');
  expect(table['Calls by tool: Bash']).toEqual(['1', '1', 'same']);
});

test.each([
  [0.09, ''],
  [0.11, '+'],
])('with an unrecorded part of %f of its set-up, the tools of a run are marked "%s"', async (share, mark) => {
  const a = await summaryOf([claude(0)]);
  const setUp = a.layers.filter(({ layer }) => layer !== 'user');
  const tokens = (setUp[0].tokens + setUp[1].tokens) * share;
  const b = { ...a, layers: [...a.layers, { ...setUp[0], layer: 'unrecorded', tokens }] };
  expect(tableOf(a, b)['Input tokens by layer: Tools'][1].replace(/\d+/, '')).toBe(`≈${mark}`);
});
