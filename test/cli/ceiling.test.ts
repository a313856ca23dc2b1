import { expect, test } from 'vitest';
import { ctxprof } from '../support/cli';
import { scratch } from '../support/files';
import { troubledRun } from '../support/findings';

const workspace = () =>
  scratch({
    '.ctxprof.json': '{ "runFolders": ["runs"] }',
    'notes.jsonl': [{ city: 'Tartu' }],
    ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`runs/${name}.jsonl`, troubledRun(name)])),
  });

test("counts across the folder's runs", () => {
  const { stdout } = ctxprof(['ceiling', '--by', 'tokens'], { cwd: workspace() });
  expect(stdout).toContain('Trouble rises from 50k tokens: 108 of 219');
  expect(stdout).toMatch(/0 to 10k +3 +21 +0 +0 +too little data/);
});

test('a file that is no trace is named and left out, and fails the command only when it is the last', () => {
  const cwd = workspace();
  const { tokens, skipped } = JSON.parse(
    ctxprof(['ceiling', 'runs/a.jsonl', 'notes.jsonl', '--json'], { cwd }).stdout,
  );
  expect(tokens).toMatchObject({ runs: 1, ceiling: null });
  expect(skipped).toEqual([expect.stringContaining('notes.jsonl')]);
  expect(ctxprof(['ceiling', 'notes.jsonl'], { cwd }).status).toBe(2);
});
