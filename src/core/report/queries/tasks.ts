import { tasksOf, type Task } from '../../analysis/activity/tasks';
import { totalsAmong, totalsOf } from '../../analysis/cost/totals';
import { unrecordedAgents } from '../../analysis/cost/unrecorded';
import type { Analysis, CallFacts } from '../../analysis/facts';
import type { Page, TaskView } from '../../views/inspector';
import type { QueryParams } from '../../views/queries';
import { spendOf } from '../spend';
import type { Launch } from '../../model/trace';
import { knownPartOf, type Gap } from '../../model/quantity';

/** What each of the person's requests cost. */
export function buildTasks(analysis: Analysis, { isRanked, count }: QueryParams<'tasks'>): Page<TaskView> {
  const tasks = tasksOf(analysis);
  const missing = unrecordedAgents(analysis.trace);
  const items = (isRanked ? rank(tasks) : tasks).slice(0, count).map(({ calls, ...task }) => ({
    ...task,
    spend: spendOf(calls, totalsAmong(analysis, calls, gapsOf(calls, missing))),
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

function rank(tasks: Task[]): Task[] {
  return tasks
    .map((task) => ({ task, ...totalsOf(task.calls) }))
    .sort((a, b) => (knownPartOf(b.cost) ?? 0) - (knownPartOf(a.cost) ?? 0) || b.inputTokens - a.inputTokens)
    .map(({ task }) => task);
}
