import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findProgram } from './support/install';
import { ctxprof } from '../support/cli';
import { scratch } from '../support/files';
import { setupRun } from '../support/setup-run';

test("the documented query merges two machines' rows without counting a call twice", () => {
  const shared = () => setupRun('north').tool('Read', { file_path: '/depot/a.ts' }, 'let a;').reply();
  const cwd = scratch({
    'one/north.jsonl': shared().records,
    'two/fork.jsonl': shared().user('And the crates.').reply().records,
    'two/south.jsonl': setupRun('south').reply().records,
  });
  const rowsOf = (machine) => ctxprof(['profile', machine, '--rows'], { cwd }).stdout;
  const rows = scratch({ 'rows/one.jsonl': rowsOf('one'), 'rows/two.jsonl': rowsOf('two') });
  const [, query] = /```sql\n([^]*?)```/.exec(readFileSync('docs/profile.md', 'utf8'));
  const options = { cwd: rows, env: { HOME: scratch() }, encoding: 'utf8' };
  const table = JSON.parse(execFileSync(findProgram('DUCKDB', ['duckdb']), ['-json', '-c', query], options));
  const { totals, tree } = JSON.parse(ctxprof(['profile', '.', '--json'], { cwd }).stdout);
  const retrieved = tree.children.find(({ part }) => part === 'retrieved');
  expect(table).toMatchObject([
    { calls: 4, usd: expect.closeTo(totals.costUsd, 6), retrieved_usd: expect.closeTo(retrieved.costUsd, 6) },
  ]);
});
