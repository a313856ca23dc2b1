import type { Block } from '../../model/block';
import type { CallRef } from '../../model/finding';
import type { Analysis, CallFacts, ThreadFacts } from '../facts';

/** One request of the person's, with the calls that it led to. */
export interface Task {
  number: number | null;
  request: string;
  at: CallRef;
  calls: CallFacts[];
}

export const NO_REQUEST = 'No request is recorded';

/** Every call of the trace belongs to one task. */
export function tasksOf({ threads }: Analysis): Task[] {
  const tasks = threads.filter(({ thread }) => thread.parentId === null).flatMap(ownTasksOf);
  tasks.forEach((task, index) => (task.number = index + 1));
  const rest = addSubAgents(tasks, threads);
  return rest ? [...tasks, rest] : tasks;
}

function ownTasksOf({ calls, index }: ThreadFacts): Task[] {
  const tasks: Task[] = [];
  const seen = new Set<Block>();
  for (const facts of calls) {
    const prompts = facts.entered.filter(({ block }) => block.kind === 'prompt' && !seen.has(block));
    for (const { block } of prompts) seen.add(block);
    const request = (prompts.at(-1)?.block ?? commandOf(facts))?.label;
    if (request !== undefined || tasks.length === 0) {
      const at = { thread: index, call: facts.index };
      tasks.push({ number: null, request: request ?? NO_REQUEST, at, calls: [] });
    }
    tasks.at(-1)?.calls.push(facts);
  }
  return tasks;
}

/** A slash command with no words after it is a request too. */
function commandOf({ call, entered }: CallFacts): Block | undefined {
  if (!call.events.some(({ kind }) => kind === 'prompt')) return undefined;
  return entered.findLast(({ block }) => block.layer === 'user' && block.kind === 'text')?.block;
}

/** A sub-agent's calls join the task whose tool call started it. The others make a row of their own. */
function addSubAgents(tasks: Task[], threads: ThreadFacts[]): Task | undefined {
  const launchers = new Map<string | undefined, Task>();
  const noteLaunches = (task: Task, calls: CallFacts[]): void => {
    for (const { call } of calls)
      for (const { toolCallId } of call.reply) if (toolCallId) launchers.set(toolCallId, task);
  };
  for (const task of tasks) noteLaunches(task, task.calls);
  let rest: Task | undefined;
  for (const { thread, calls, index } of threads) {
    if (thread.parentId === null || calls.length === 0) continue;
    const task =
      launchers.get(thread.spawnedByToolCallId) ??
      (rest ??= { number: null, request: 'Side calls', at: { thread: index, call: 0 }, calls: [] });
    task.calls = task.calls.concat(calls);
    noteLaunches(task, calls);
  }
  return rest;
}
