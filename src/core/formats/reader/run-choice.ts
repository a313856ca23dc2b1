import { remember } from '../../basics/remember';
import type { Source } from '../../model/block';
import type { Runs, Trace } from '../../model/trace';
import { preview } from '../../wording/quantities';

/** Runs count from 1. A reading of this one adds none of them, and notes where the records of each lie. */
export const NO_RUN = 0;

/** Lists the runs of a file that may hold several, and says which records belong to the one that is read. */
export class RunChoice {
  readonly list: Runs = { shown: 1, titles: [] };
  /** By a run's number. Only a reading of `NO_RUN` fills it. */
  readonly sources = new Map<number, Source[]>();
  private readonly numbers = new Map<unknown, number>();
  private takesAll = false;

  constructor(private readonly trace: Trace) {}

  /** Lists a run, once for each key, and gives its number. */
  offer(key: unknown, title: string): number {
    if (this.takesAll) return this.list.shown;
    const { titles } = this.list;
    const run = remember(this.numbers, key, () => titles.push(preview(title) || 'Untitled'));
    if (titles.length > 1) this.trace.runs = this.list;
    return run;
  }

  /** Whether a record of that run is to be read. */
  takes(run: number, source: Source): boolean {
    const { shown } = this.list;
    if (shown === NO_RUN) remember(this.sources, run, () => []).push(source);
    return this.takesAll || run === shown;
  }

  /** For a reader that is given the records of one run alone, from a file whose runs are known. */
  takeAllAs(shown: number, titles: string[]): void {
    this.takesAll = true;
    this.trace.runs = Object.assign(this.list, { shown, titles });
  }
}
