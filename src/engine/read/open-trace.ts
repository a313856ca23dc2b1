import { analyze } from '../../core/analysis/analyze';
import { InputError } from '../../core/basics/input-error';
import type { Settings } from '../../core/model/settings';
import type { Profile } from '../../core/report/profile';
import { runRules } from '../../core/rules/traces/run';
import { measureText } from '../../core/tokens/estimate';
import { withLimitSettings } from '../settings/agent-settings';
import { readBlockTexts } from './block-texts';
import { TraceReading, type ReadOptions } from './trace-reading';

interface ProfileOptions extends ReadOptions {
  /** A trace that has only grown may keep its earlier findings. The next `profile` brings them up to date. */
  mayFindingsLag?: boolean;
}

/** A trace on disk. Each `profile` reads only what has been appended since the last. */
export class OpenTrace {
  private reading: TraceReading | undefined;
  private latest: { profile: Profile; settingsText: string; areFindingsBehind: boolean } | undefined;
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

  /** One of its files is compressed or in UTF-16. */
  get isPacked(): boolean {
    return this.reading?.files().some(({ isHeld }) => isHeld) ?? false;
  }

  get areFindingsBehind(): boolean {
    return this.latest?.areFindingsBehind ?? false;
  }

  /** Gives the same object again for as long as nothing has changed. */
  profile(settings: Settings, options: ProfileOptions = {}): Promise<Profile> {
    // Two reads at once would feed the reader the same lines twice.
    const result = this.queue.then(() => this.refresh(settings, options));
    this.queue = result.catch(() => {});
    return result;
  }

  /** For after the sizes of blocks were changed. */
  forgetAnalysis(): void {
    this.latest = undefined;
  }

  private async refresh(settings: Settings, options: ProfileOptions): Promise<Profile> {
    const before = { reading: this.reading, latest: this.latest };
    const reading = await this.read(options);
    const settingsText = JSON.stringify(settings);
    const unchanged = this.latest?.settingsText === settingsText ? this.latest : undefined;
    if (unchanged && !unchanged.areFindingsBehind) return unchanged.profile;
    this.latest = undefined;
    const profile = unchanged?.profile ?? this.unjudged(reading, settings);
    const hasOnlyGrown = reading === before.reading && before.latest?.settingsText === settingsText;
    // Never twice in a row, so that findings keep up with a run that does not pause.
    const mayLag = options.mayFindingsLag && hasOnlyGrown && !before.latest?.areFindingsBehind;
    const earlier = mayLag ? before.latest?.profile.findings : undefined;
    profile.findings =
      earlier ?? (await runRules(profile.analysis, (blocks) => profile.textsOf(blocks), measureText));
    this.latest = { profile, settingsText, areFindingsBehind: earlier !== undefined };
    return profile;
  }

  private unjudged(reading: TraceReading, settings: Settings): Profile {
    const { trace, format } = reading.result();
    if (trace.threads.every(({ calls }) => calls.length === 0)) {
      const [problem] = trace.problems;
      const cause = problem ? ` Line ${problem.line}: ${problem.message}` : '';
      throw new InputError(`${this.file}: this ${format.name} trace holds no call to a model yet.${cause}`);
    }
    return {
      analysis: analyze(withLimitSettings(trace), settings),
      findings: [],
      textsOf: (blocks) => readBlockTexts(format, reading, blocks),
    };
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
