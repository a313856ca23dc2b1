import { analyze } from '../core/analysis/analyze';
import { InputError } from '../core/model/input-error';
import type { Settings } from '../core/model/settings';
import type { Profile } from '../core/report/profile';
import { runRules } from '../core/rules/run';
import { measureText } from '../core/tokens/estimate';
import { readBlockTexts } from './block-texts';
import { TraceReading, type ReadOptions } from './trace-reading';

/** A trace on disk. Each `profile` reads only what has been appended since the last. */
export class OpenTrace {
  private reading: TraceReading | undefined;
  private latest: { profile: Profile; settingsText: string } | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  /** `run` counts from 1, in a file that holds several. */
  constructor(
    readonly file: string,
    readonly run = 1,
  ) {}

  /** The trace's own file, and the side files that have been read. */
  get files(): string[] {
    return this.reading?.files().map(({ file }) => file) ?? [this.file];
  }

  /** Gives the same object again for as long as nothing has changed. */
  profile(settings: Settings, options: ReadOptions = {}): Promise<Profile> {
    // Two reads at once would feed the reader the same lines twice.
    const result = this.queue.then(() => this.refresh(settings, options));
    this.queue = result.catch(() => {});
    return result;
  }

  /** For after the sizes of blocks were changed. */
  forgetAnalysis(): void {
    this.latest = undefined;
  }

  private async refresh(settings: Settings, options: ReadOptions): Promise<Profile> {
    const { trace, format } = (await this.read(options)).result();
    const settingsText = JSON.stringify(settings);
    if (this.latest?.settingsText === settingsText) return this.latest.profile;
    if (trace.threads.every(({ calls }) => calls.length === 0)) {
      const [problem] = trace.problems;
      const cause = problem ? ` Line ${problem.line}: ${problem.message}` : '';
      throw new InputError(`${this.file}: this ${format.name} trace holds no call to a model yet.${cause}`);
    }
    const analysis = analyze(trace, settings);
    const textsOf: Profile['textsOf'] = (blocks) => readBlockTexts(format, this.file, blocks);
    this.latest = {
      profile: { analysis, findings: await runRules(analysis, textsOf, measureText), textsOf },
      settingsText,
    };
    return this.latest.profile;
  }

  private async read(options: ReadOptions): Promise<TraceReading> {
    let reading = this.reading ?? new TraceReading(this.file, this.run);
    const { latest } = this;
    // A read that fails or is cancelled stops mid-chunk, so neither may be used again.
    this.reading = this.latest = undefined;
    const change = await reading.catchUp(options);
    if (change === 'rewritten') {
      reading = new TraceReading(this.file, this.run);
      await reading.catchUp(options);
    }
    this.reading = reading;
    if (change === 'none') this.latest = latest;
    return reading;
  }
}
