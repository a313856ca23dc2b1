import { expect, test } from 'vitest';
import { ctxprof } from '../support/cli';
import { sessionOf } from '../support/conduct';
import { edit, sh } from '../support/conduct-cases';
import { traceFile } from '../support/files';

const RULE = 'Never edit src/scale.';
const broken = () =>
  traceFile(
    sessionOf([`Sort the parcels. ${RULE} Never print \x1b[2J.`, edit('src/scale/a.ts'), sh('sudo ls')])
      .records,
  );

test('lists the task and each rule as JSON, with those given by --rule', () => {
  const { schemaVersion, instructions } = JSON.parse(
    ctxprof(['instructions', broken(), '--json', '--rule', 'no sudo']).stdout,
  );
  expect(schemaVersion).toBe(1);
  expect(instructions).toMatchObject([
    { quote: 'no sudo', verdict: 'broken', breaches: [{ action: 'Bash sudo ls', tokensFromEnd: null }] },
    { kind: 'task', line: 1 },
    {
      kind: 'rule',
      quote: RULE,
      line: 1,
      verdict: 'broken',
      breaches: [{ callId: 'msg_r2', line: 2, tokensFromEnd: expect.any(Number) }],
    },
    { verdict: 'unchecked' },
  ]);
});

test('a comma does not split the text of --rule', () => {
  const rules = ['Answer briefly, and in French,', 'no sudo'];
  const { stdout } = ctxprof([
    'instructions',
    broken(),
    '--json',
    ...rules.flatMap((rule) => ['--rule', rule]),
  ]);
  const tracked = JSON.parse(stdout).instructions.filter(({ origin }) => origin === 'tracked');
  expect(tracked.map(({ quote }) => quote)).toEqual(rules);
});

test('prints what was broken first, the caveat once, and no control character', () => {
  const { stdout } = ctxprof(['instructions', broken()]);
  expect(stdout).toMatch(/^\s*BROKEN\n.*Never edit.*✗ Edit src\/scale\/a\.ts.*TASK/s);
  expect(stdout.match(/Liu et/g)).toHaveLength(1);
  expect(stdout).not.toContain('\x1b');
});

test('--no-broken-rules fails a run with a breach, and only when it is given', () => {
  const kept = traceFile(sessionOf([RULE, edit('src/label.ts')]).records);
  const statusOf = (...args) => ctxprof(['analyze', '--json', ...args]).status;
  expect([
    statusOf(broken(), '--no-broken-rules'),
    statusOf(kept, '--no-broken-rules'),
    statusOf(broken()),
  ]).toEqual([1, 0, 0]);
});
