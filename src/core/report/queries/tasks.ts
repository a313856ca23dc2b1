import { totalsOf } from '../../analysis/cost/totals';
import { unrecordedAgents } from '../../analysis/cost/unrecorded';
import type { Analysis, CallFacts, ThreadFacts } from '../../analysis/facts';
import type { Block } from '../../model/block';
import type { CallRef } from '../../model/finding';
import type { Page, TaskView } from '../../views/inspector';
import type { QueryParams } from '../../views/queries';
import { spendOf } from '../spend';
import type { Launch } from '../../model/trace';
import { knownPartOf, type Gap } from '../../model/quantity';

interface Task {
  number: number | null;
  request: string;
  at: CallRef;
  calls: CallFacts[];
}

/** What each of the person's requests cost. Every call of the trace belongs to one row. */
export function buildTasks(
  { threads, trace }: Analysis,
  { isRanked, count }: QueryParams<'tasks'>,
): Page<TaskView> {
  const tasks = threads.filter(({ thread }) => thread.parentId === null).flatMap(tasksOf);
  tasks.forEach((task, index) => (task.number = index + 1));
  const rest = addSubAgents(tasks, threads);
  if (rest) tasks.push(rest);
  const missing = unrecordedAgents(trace);
  const items = (isRanked ? rank(tasks) : tasks).slice(0, count).map(({ calls, ...task }) => ({
    ...task,
    spend: spendOf(calls, totalsOf(calls, gapsOf(calls, missing))),
  }));
  return { items, itemCount: tasks.length };
}

/** A task that started a sub-agent with no file cost more than its recorded calls. */
function gapsOf(calls: CallFacts[], missing: Launch[]): Gap[] {
  if (missing.length === 0) return [];
  const ids = new Set(calls.flatMap(({ call }) => call.reply.flatMap(({ toolCallId }) => toolCallId ?? [])));
  const titles = missing.filter(({ toolCallId }) => ids.has(toolCallId)).map(({ title }) => title);
  return titles.length === 0 ? [] : [{ kind: 'unrecordedAgents', titles }];
}

function tasksOf({ calls, index }: ThreadFacts): Task[] {
  const tasks: Task[] = [];
  const seen = new Set<Block>();
  for (const facts of calls) {
    const prompts = facts.entered.filter(({ block }) => block.kind === 'prompt' && !seen.has(block));
    for (const { block } of prompts) seen.add(block);
    const request = (prompts.at(-1)?.block ?? commandOf(facts))?.label;
    if (request !== undefined || tasks.length === 0) {
      const at = { thread: index, call: facts.index };
      tasks.push({ number: null, request: request ?? 'No request is recorded', at, calls: [] });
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

function rank(tasks: Task[]): Task[] {
  return tasks
    .map((task) => ({ task, ...totalsOf(task.calls) }))
    .sort((a, b) => (knownPartOf(b.cost) ?? 0) - (knownPartOf(a.cost) ?? 0) || b.inputTokens - a.inputTokens)
    .map(({ task }) => task);
}
