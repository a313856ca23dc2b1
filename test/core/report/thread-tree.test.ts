import { expect, test } from 'vitest';
import { threadTree } from '../../../src/core/report/queries/thread-tree';

const call = (timeMs, ...launched) => ({ timeMs, reply: launched.map((toolCallId) => ({ toolCallId })) });
const thread = (id, parentId, calls, spawnedByToolCallId) => ({
  thread: { id, parentId, calls, spawnedByToolCallId },
  calls,
});

test('sub-agents stand under their parent in launch order, whichever answered first', () => {
  const threads = [
    thread('main', null, [call(0, 't1', 't2'), call(50, 't3')]),
    thread('third', 'main', [call(51)], 't3'),
    thread('second', 'main', [call(1)], 't2'),
    thread('nested', 'first', [call(70)], 't4'),
    thread('side call', 'main', [call(20)]),
    thread('first', 'main', [call(2, 't4')], 't1'),
    thread('empty', 'main', []),
  ];
  expect(threadTree(threads).map(({ thread: facts, depth }) => `${depth} ${facts.thread.id}`)).toEqual([
    '0 main',
    '1 first',
    '2 nested',
    '1 second',
    '1 side call',
    '1 third',
  ]);
});
