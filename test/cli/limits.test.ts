import { expect, test } from 'vitest';
import { ctxprof } from '../support/cli';
import { traceFile } from '../support/files';
import { started } from '../support/findings';

/** Windows of 10,000 and 30,000 tokens, a quarter of it all read from cache. */
function analyze(args, model = 'claude-sonnet-4-6') {
  const session = started({ model })
    .reply('One.', { read: 0, write: 10_000 })
    .user('Go on.')
    .reply('Two.', { read: 10_000, write: 20_000 });
  return ctxprof(['analyze', traceFile(session.records), ...args]);
}

test.for([
  ['--max-peak', '30k', '29999', 'is 30000; the most allowed is 29999'],
  ['--min-hit-rate', '25%', '0.3', 'hit rate is 25%; the least allowed is 30%'],
  ['--max-cost', '0.12', '0.10', 'cost is $0.12; the most allowed is $0.10'],
  ['--max-share', 'user=5%', 'unrecorded=50%', 'Unrecorded in the peak window is ≈'],
])('%s passes at %s and fails at %s', ([option, met, passed, message]) => {
  expect(analyze([option, met]).status).toBe(0);
  expect(analyze([option, passed])).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});

test('the JSON is whole, and lists the limits', () => {
  const { status, stdout } = analyze(['--max-peak', '20k', '--json']);
  expect(status).toBe(1);
  expect(JSON.parse(stdout).limits).toMatchObject([
    { name: 'peak-tokens', limit: 20_000, value: 30_000, isMet: false },
  ]);
});

test('what is unknown does not pass', () => {
  expect(analyze(['--max-cost', '100'], 'depot-1')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('cost is unknown'),
  });
  expect(analyze(['--max-share', 'tools=90%']).status).toBe(1);
});

test.for([
  ['--min-hit-rate', '80'],
  ['--max-share', 'boxes=10%'],
  ['--max-cost', '-1'],
])('refuses %s %s', (args) => {
  expect(analyze(args).status).toBe(2);
});
