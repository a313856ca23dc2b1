import { expect, test } from 'vitest';
import { edit, FAILED, findingsOf, started } from '../../../support/findings';

const check = (trace) => findingsOf('repeated-call', trace);

function rounds(count, round) {
  const session = started();
  for (let n = 0; n < count; n++) round(session, n);
  return session.reply();
}

test('the same call to the same result, with the fill at that moment', async () => {
  const [finding] = await check(
    rounds(4, (session) => session.tool('Grep', { pattern: 'tare' }, 'No matches')),
  );
  expect(finding.title).toBe('Same result 4 times: “Grep tare”');
  expect(finding.message).toMatch(/from call 2 to call 5\. The window then held 3\.\dk tokens \(2% full\)/);
});

test('a cycle of edits that undo each other', async () => {
  const [finding] = await check(
    rounds(4, (session) => edit(edit(session, 'sort.ts', 'up'), 'sort.ts', 'down')),
  );
  expect(finding.title).toBe('A cycle of 2 calls ran 4 times');
});

test('the same error after each new edit is a stall, and the same pass is not', async () => {
  const build = (options) =>
    rounds(3, (session) => edit(session, 'sort.ts').tool('Bash', { command: 'make' }, 'made', options));
  expect((await check(build(FAILED)))[0].title).toContain('Same error 3 times');
  expect(await check(build({}))).toEqual([]);
});

test.for([
  ['twice', 2, (session) => session.tool('Bash', { command: 'make' }, 'made')],
  ['polling', 5, (session) => session.tool('Bash', { command: 'sleep 5; cat status' }, 'running')],
  ['new results', 5, (session, n) => session.tool('Bash', { command: 'make' }, `${n} left`)],
  [
    'asked for each time',
    5,
    (session) => session.tool('Bash', { command: 'make' }, 'made').reply().user('Again.'),
  ],
])('no loop: %s', async ([, count, round]) => {
  expect(await check(rounds(count, round))).toEqual([]);
});

test('an error that is only said in words, with thinking in between', async () => {
  const round = (session, n) =>
    session.tool('book', { crate: 4 }, 'Error: too heavy').tool('think', { thought: `Try ${n}` }, '');
  expect((await check(rounds(3, round)))[0].title).toBe('Same error 3 times: “book”');
});
