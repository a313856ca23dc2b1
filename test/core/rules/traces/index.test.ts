import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RULES } from '../../../../src/core/rules/traces';
import { filler } from '../../../support/claude-session';
import { edit, FAILED, findingsOf, read, started, work } from '../../../support/findings';
import { profileOf, reportOf } from '../../../support/profile';

test('a rule that lacks what it needs says so', async () => {
  const { notApplicable } = await reportOf(started().reply().records);
  expect(notApplicable).toContainEqual({
    rule: 'unused-tools',
    reason: 'The trace does not record tool definitions.',
  });
  expect(notApplicable).toContainEqual({ rule: 'repeated-call', reason: 'The trace holds no tool results.' });
});

test('a copy that is also oversized is counted once, until the first rule is off', async () => {
  const session = work(read(work(read(started(), 'sort.ts', filler(800)), 1), 'sort.ts', filler(800)), 10);
  const [duplicate] = await findingsOf('duplicate-content', session);
  const [oversized] = await findingsOf('oversized-result', session);
  expect(oversized.blockIds).not.toContain(duplicate.blockIds[0]);
  const [alone] = await findingsOf('oversized-result', session, { rules: { 'duplicate-content': 'off' } });
  expect(alone.blockIds).toContain(duplicate.blockIds[0]);
});

const STEPS = [
  (session, n) => read(session, `f${n}.ts`, filler(200 + n * 300, `f${n}`)),
  (session, n) => read(session, `f${n}.ts`, filler(200, `version ${session.records.length}`)),
  (session, n) => edit(session, `f${n}.ts`),
  (session) => session.tool('Bash', { command: 'make' }, filler(50), FAILED),
  (session, n) => work(session, n * 5),
  (session) => session.reply().compact('Sorting.'),
];

test('savings never add up to more than the run cost, and come largest first', async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom(...STEPS), fc.nat(2)), {
    minLength: 1,
    maxLength: 25,
    size: 'max',
  });
  const holds = async (chosen) => {
    const session = chosen.reduce((so, [step, n]) => step(so, n), started()).reply();
    const { analysis, findings } = await profileOf(session.records);
    expect(findings.filter(({ title }) => title.endsWith('could not run'))).toEqual([]);
    expect(findings.reduce((total, { costUsd }) => total + (costUsd ?? 0), 0)).toBeLessThan(
      analysis.totals.costUsd,
    );
    const savings = findings
      .filter(({ severity }) => severity === 'warning')
      .map(({ costUsd }) => costUsd ?? 0);
    expect(savings).toEqual(savings.toSorted((a, b) => b - a));
  };
  await fc.assert(fc.asyncProperty(steps, holds), { numRuns: 25 });
});

test('past a dozen, warnings become notes', async () => {
  const session = started().user(
    'Never touch the billing tables. Never rename the shelf columns. Never delete old invoices.',
  );
  for (const n of [1, 2, 3]) {
    read(session, `big${n}.ts`, filler(800, `big ${n}`));
    for (let round = 0; round < 3; round++)
      session.tool(`Crane${n}`, {}, `No such tool available: Crane${n}`, FAILED);
    for (const flag of ['a', 'b', 'c'])
      session.tool('Bash', { command: `lift${n} -${flag}` }, `sh: lift${n}: command not found`, FAILED);
  }
  const { findings } = await profileOf(session.reply().compact('Sorting.').reply().records);
  expect(findings.filter(({ severity }) => severity === 'warning')).toHaveLength(12);
  expect(findings.filter(({ rule }) => rule === 'oversized-result').map(({ severity }) => severity)).toEqual(
    Array(3).fill('warning'),
  );
});

test('every rule is in the manual', () => {
  const manual = readFileSync('docs/findings.md', 'utf8');
  expect(RULES.map(({ id }) => id).filter((id) => !manual.includes(`\`${id}\``))).toEqual([]);
});
