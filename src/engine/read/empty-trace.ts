import { InputError } from '../../core/basics/input-error';
import type { Trace } from '../../core/model/trace';

/** A trace with nothing to analyse. Among many runs that is no failure, unless something in it could not be read. */
export class EmptyTrace extends InputError {
  readonly hasProblems: boolean;
  /** Of its file. */
  readonly runCount: number;

  constructor({ file, format, problems, runs }: Trace) {
    const [problem] = problems;
    const cause = problem ? ` Line ${problem.line}: ${problem.message}` : '';
    super(`${file}: this ${format.name} trace holds no call to a model yet.${cause}`);
    this.hasProblems = problems.some(({ isNote }) => !isNote);
    this.runCount = runs?.titles.length ?? 1;
  }
}
