import { groupBy } from '../../basics/group';
import { remember } from '../../basics/remember';
import type { Gap } from '../../model/quantity';
import { MOST_PROBLEMS, type Call, type Problem } from '../../model/trace';
import { derived } from '../derived';
import type { Analysis, CallFacts } from '../facts';

/** The gap of some calls, such as a thread's or a task's, where a skipped line may have held one more of them. */
export function skippedAmong(analysis: Analysis, calls: CallFacts[]): Gap[] {
  const byCall = derived(analysis, findSkippedBeside);
  const count = byCall.size && new Set(calls.flatMap(({ call }) => byCall.get(call) ?? [])).size;
  return count > 0 ? [{ kind: 'unread', count }] : [];
}

/** A skipped line does not tell whose it was, so it counts for the calls on both sides of it in each thread. */
function findSkippedBeside({ trace: { problems, threads } }: Analysis): Map<Call, Problem[]> {
  const byCall = new Map<Call, Problem[]>();
  const skipped = problems.filter(({ isNote }) => !isNote);
  for (const { calls } of skipped.length > 0 ? threads : []) {
    const byFile = groupBy(calls, ({ source }) => source.file);
    for (const problem of skipped) {
      // The entry that ends a full list stands for any number of lines, anywhere.
      const beside =
        problem === problems[MOST_PROBLEMS] ? calls : neighboursOf(problem, byFile.get(problem.file) ?? []);
      for (const call of beside) remember(byCall, call, () => []).push(problem);
    }
  }
  return byCall;
}

function neighboursOf({ line }: Problem, calls: Call[]): Call[] {
  const before = calls.findLast(({ source }) => source.line < line);
  const after = calls.find(({ source }) => source.line > line);
  // A document on one line has all its calls there.
  return calls.filter((call) => call === before || call === after || call.source.line === line);
}
