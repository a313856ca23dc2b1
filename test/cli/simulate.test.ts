import { expect, test } from 'vitest';
import { ctxprof } from '../support/cli';
import { traceFile } from '../support/files';
import { started, work } from '../support/findings';

const simulate = (...args) =>
  ctxprof(['simulate', traceFile(work(started(), 60, 100).reply().records), ...args]);

test('with no policy, after is before', () => {
  const { before, after } = JSON.parse(simulate('--json').stdout);
  expect(before).toMatchObject({ calls: 61, basis: 'billed' });
  for (const name of [
    'calls',
    'inputTokens',
    'cacheReadTokens',
    'cacheWriteTokens',
    'outputTokens',
    'costUsd',
  ])
    expect(after[name]).toBeCloseTo(before[name], 8);
  expect(after.basis).toBe('estimated');
});

test('options combine into one policy', () => {
  const { policy, savedUsd } = JSON.parse(
    simulate(
      '--trigger',
      '30k',
      '--clear-at-least',
      '10k',
      '--cap',
      'Bash=1.5k',
      '--sub-agent',
      '2-9',
      '--json',
    ).stdout,
  );
  expect(policy).toEqual({
    clear: { triggerTokens: 30_000, keep: 3, clearAtLeastTokens: 10_000, excludeTools: [] },
    caps: [{ tool: 'Bash', tokens: 1500 }],
    subAgent: { firstCall: 1, lastCall: 8 },
  });
  expect(savedUsd).toBeGreaterThan(0);
});

test('a suggestion says who can act on it, and comes with the caveat', () => {
  const { stdout } = simulate('--suggest');
  expect(stdout).toMatch(
    /The cheapest of \d+ settings[^]*It saves[^]*Peak window[^]*Claude Code has no setting to clear[^]*assumes the same actions/,
  );
  expect(stdout).not.toContain('context_management');
});

test.for([
  [['--trigger', 'soon'], 'Give tokens'],
  [['--summary', '2k'], '--summary needs --compact'],
  [['--drop-tools', 'unused'], 's1.jsonl: The trace does not record tool definitions'],
])('refuses %j', ([args, reason]) => {
  expect(simulate(...(args as string[]))).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(reason),
  });
});
