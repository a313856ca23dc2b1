import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ClaudeSession } from '../support/claude-session';
import { scratch } from '../support/files';
import { profileFile, reportFrom } from '../support/profile';

const trajectory = (reference) => [
  {
    schema_version: 'ATIF-v1.6',
    agent: { name: 'sorter', model_name: 'gpt-4.1' },
    steps: [
      { source: 'user', message: 'Sort.' },
      { source: 'agent', message: 'Sorted.' },
    ],
    continued_trajectory_ref: reference,
  },
];
const session = (envelope = {}) => new ClaudeSession(envelope).user('Sort.').reply().records;
const SUB_AGENT = session({ name: 'a', isSidechain: true, agentId: 'a' });

/** The trace is `runs/s1.json`. Each file of it holds one call, so the calls tell how many were read. */
async function read(records, links = {}) {
  const root = scratch({
    'runs/s1.json': records,
    'runs/more/next.json': trajectory(),
    'runs/more/subagents/agent-a.jsonl': SUB_AGENT,
    'other/next.json': trajectory(),
    'other/subagents/agent-a.jsonl': SUB_AGENT,
  });
  for (const [path, target] of Object.entries(links)) symlinkSync(join(root, target), join(root, path));
  const { totals, problems } = reportFrom(await profileFile(join(root, 'runs/s1.json')));
  return { calls: totals.calls, problems: problems.map(({ message }) => message) };
}

test('a path that a trace names is followed only within its folder', async () => {
  expect((await read(trajectory('more/next.json'))).calls).toBe(2);
  expect((await read(trajectory('../other/next.json'))).calls).toBe(1);
  expect((await read(trajectory('more/../../other/next.json'))).calls).toBe(1);
  expect((await read(trajectory(join(scratch({ 'next.json': trajectory() }), 'next.json')))).calls).toBe(1);
});

test('an id that is a path is followed only within the folder', async () => {
  expect((await read(session({ sessionId: 'more' }))).calls).toBe(2);
  expect((await read(session({ sessionId: '../other' }))).calls).toBe(1);
});

describe.skipIf(process.platform === 'win32')('a link beside a trace', () => {
  test('is followed within the folder', async () => {
    expect((await read(trajectory('a.json'), { 'runs/a.json': 'runs/more/next.json' })).calls).toBe(2);
    expect((await read(session(), { 'runs/s1': 'runs/more' })).calls).toBe(2);
  });

  test('is not followed out of it', async () => {
    const leftOut = { calls: 1, problems: [expect.stringContaining("out of the trace's folder")] };
    expect(await read(trajectory('a.json'), { 'runs/a.json': 'other/next.json' })).toEqual(leftOut);
    expect(await read(trajectory('a/next.json'), { 'runs/a': 'other' })).toEqual(leftOut);
    expect((await read(session(), { 'runs/s1': 'other' })).calls).toBe(1);
  });

  test('may be the way to the folder itself', async () => {
    const root = scratch({ 'runs/s1.json': trajectory('next.json'), 'runs/next.json': trajectory() });
    symlinkSync(join(root, 'runs'), join(root, 'latest'));
    expect(reportFrom(await profileFile(join(root, 'latest/s1.json'))).totals.calls).toBe(2);
  });
});

test.skipIf(process.platform === 'win32')('a named pipe is not waited for', async () => {
  const root = scratch({ 's1.json': trajectory('pipe') });
  execFileSync('mkfifo', [join(root, 'pipe')]);
  const { problems } = reportFrom(await profileFile(join(root, 's1.json')));
  expect(problems).toMatchObject([{ file: 'pipe', message: expect.stringContaining('not a regular file') }]);
  await expect(profileFile(join(root, 'pipe'))).rejects.toThrow('not a regular file');
});
