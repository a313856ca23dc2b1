import { NO_RUN } from '../../core/formats/reader/run-choice';
import type { ReadTexts } from '../../core/model/block';
import type { Trace } from '../../core/model/trace';
import { freeMemory } from '../serve/free-memory';
import { contextOf, isContextOf, TraceFold, type AnalysisContext } from '../../core/analysis/analyze';
import type { Analysis } from '../../core/analysis/facts';
import type { Settings } from '../../core/model/settings';
import type { Profile } from '../../core/report/profile';
import { runTraceRules } from '../../core/rules/traces/run';
import { measureText } from '../../core/tokens/estimate';
import { withLimitSettings } from '../settings/agent-settings';
import { readBlockTexts } from './block-texts';
import { EmptyTrace } from './empty-trace';
import type { SharedFolders } from './folder';
import { keepTrackedTexts } from './tracked-texts';
import { TraceReading, type Change, type ReadOptions } from './trace-reading';

interface ProfileOptions extends ReadOptions {
  /** A trace that has only grown may keep its earlier findings. The next `profile` brings them up to date. */
  mayFindingsLag?: boolean;
}

/** Findings keep up with a run that never pauses. A guess at how long nobody misses them. */
const MOST_LAG_MS = 3000;

/** A guess at where the memory that a full collection gives back is worth its time. */
const MOST_BLOCKS_WITHOUT_COLLECTING = 100_000;

interface Latest {
  profile: Profile;
  fold: TraceFold;
  blockCount: number;
  /** Since when its findings have been those of an earlier state of the trace. */
  behindSinceMs: number | undefined;
}

/** A trace on disk. Each `profile` reads only what has been appended since the last. */
export class OpenTrace {
  private reading: TraceReading | undefined;
  private latest: Latest | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  /** `run` counts from 1, in a file that holds several. */
  constructor(
    readonly file: string,
    readonly run = 1,
    private readonly shared?: SharedFolders,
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
    return this.latest?.behindSinceMs !== undefined;
  }

  /** Gives the same object again for as long as nothing has changed. */
  profile(settings: Settings, options: ProfileOptions = {}): Promise<Profile> {
    // Two reads at once would feed the reader the same lines twice.
    const result = this.queue.then(() => this.refresh(settings, options));
    this.queue = result.catch(() => {});
    return result;
  }

  /** For a trace that is read once, and whose findings nobody wants. */
  async analysis(context: AnalysisContext, options: ReadOptions = {}): Promise<Analysis> {
    const { reading } = await this.read(options);
    return (await unjudged(readTraceOf(reading), new TraceFold(context))).analysis;
  }

  /** For a trace that is read once. What each stage keeps in order to go on is let go before the next needs room. */
  async profileOnce(settings: Settings, options: ReadOptions = {}): Promise<Profile> {
    const read = await this.read(options).then(({ reading }) => readTraceOf(reading));
    this.reading = undefined;
    const isHuge = read.trace.blocks.length > MOST_BLOCKS_WITHOUT_COLLECTING;
    if (isHuge) await freeMemory();
    const profile = await unjudged(read, new TraceFold(contextOf(settings)));
    if (isHuge) await freeMemory();
    return judged(profile);
  }

  /** For after the sizes of blocks were changed. */
  forgetAnalysis(): void {
    this.latest = undefined;
  }

  private async refresh(settings: Settings, options: ProfileOptions): Promise<Profile> {
    const { latest } = this;
    // Work that fails or is cancelled stops halfway, so nothing of it may be used again.
    this.latest = undefined;
    const { reading, change } = await this.read(options);
    const isSameStart = change !== 'rewritten' && isContextOf(settings, latest?.fold.context);
    const earlier = isSameStart ? latest : undefined;
    const fold = earlier?.fold ?? new TraceFold(contextOf(settings));
    const profile =
      earlier && change === 'none'
        ? earlier.profile
        : await unjudged(readTraceOf(reading), fold, earlier?.blockCount);
    let behindSinceMs = earlier?.behindSinceMs;
    if (earlier && change === 'appended' && options.mayFindingsLag && !isOverdue(behindSinceMs)) {
      profile.findings = earlier.profile.findings;
      behindSinceMs ??= Date.now();
    } else if (profile !== earlier?.profile || behindSinceMs !== undefined) {
      await judged(profile);
      behindSinceMs = undefined;
    }
    this.latest = { profile, fold, behindSinceMs, blockCount: profile.analysis.trace.blocks.length };
    return profile;
  }

  private async read(options: ReadOptions): Promise<{ reading: TraceReading; change: Change }> {
    let reading = this.reading ?? new TraceReading(this.file, this.run, this.shared);
    this.reading = undefined;
    const change = await reading.catchUp(options);
    if (change === 'rewritten') {
      reading = new TraceReading(this.file, this.run);
      await reading.catchUp(options);
    }
    this.reading = reading;
    return { reading, change };
  }
}

/**
 * The runs after the first, of a file that holds several. One pass finds the records of each, so time grows with the
 * file and not with its square. A run without a call is passed over.
 */
export async function* laterRuns(
  file: string,
  context: AnalysisContext,
  options: ReadOptions = {},
  shared?: SharedFolders,
): AsyncGenerator<{ analysis: Analysis; files: string[] }> {
  const whole = new TraceReading(file, NO_RUN, shared);
  await whole.catchUp(options);
  const runCount = whole.result().trace.runs?.titles.length ?? 1;
  for (let run = 2; run <= runCount; run++) {
    const reading = await whole.readOnly(run, options);
    if (!hasCalls(reading.result().trace)) continue;
    const { analysis } = await unjudged(readTraceOf(reading), new TraceFold(context));
    yield { analysis, files: reading.files().map((read) => read.file) };
  }
}

function hasCalls({ threads }: Trace): boolean {
  return threads.some(({ calls }) => calls.length > 0);
}

/** A trace and the way back to its texts, with nothing of the reader. */
function readTraceOf(reading: TraceReading): { trace: Trace; textsOf: ReadTexts } {
  const { trace, format } = reading.result();
  if (!hasCalls(trace)) throw new EmptyTrace(trace);
  const [traceFile, files] = [reading.file, reading.files()];
  return { trace, textsOf: (blocks) => readBlockTexts(format, traceFile, files, blocks) };
}

async function unjudged(
  { trace, textsOf }: ReturnType<typeof readTraceOf>,
  fold: TraceFold,
  firstNewBlock = 0,
): Promise<Profile> {
  const { track } = fold.context.settings.instructions;
  if (track.length > 0) await keepTrackedTexts(trace.blocks.slice(firstNewBlock), track, textsOf);
  return { analysis: fold.update(withLimitSettings(trace)), findings: [], textsOf };
}

async function judged(profile: Profile): Promise<Profile> {
  profile.findings = await runTraceRules(profile.analysis, profile.textsOf, measureText);
  return profile;
}

function isOverdue(behindSinceMs: number | undefined): boolean {
  return behindSinceMs !== undefined && Date.now() - behindSinceMs > MOST_LAG_MS;
}
