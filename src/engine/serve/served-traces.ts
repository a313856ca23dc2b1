import { stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AnthropicAccess, CountResult } from '../../core/views/counting';
import type { CallRef } from '../../core/model/finding';
import { InputError } from '../../core/basics/input-error';
import type { QueryName } from '../../core/views/queries';
import { largestOf } from '../../core/basics/sums';
import type { Profile } from '../../core/report/profile';
import { answer } from '../../core/report/queries';
import { buildTraceView } from '../../core/report/queries/trace-view';
import type { EngineEvents, OpenedTrace, SettingsOrigin } from '../../protocol/engine';
import type { Peer } from '../../protocol/rpc';
import { countCall } from '../anthropic/count-call';
import { freeMemory } from './free-memory';
import { OpenTrace } from '../read/open-trace';
import { loadSettings } from '../settings/settings-file';
import { TraceWatcher } from '../watch/trace-watcher';
import { WorkPriority } from './work-priority';

interface Served {
  trace: OpenTrace;
  watcher: TraceWatcher;
  profile?: Profile;
  view?: OpenedTrace['view'];
  revision: number;
  firstSizeBytes?: number;
  /** After a change, queries on the whole run wait for this, so that those on one call are answered first. */
  headStart?: Promise<void>;
}

type Choice = SettingsOrigin & { run?: number };

const PROGRESS_INTERVAL_MS = 100;
/** A guess: with more blocks the rules would delay the drawing of a new call, so their findings are sent after it. */
const MOST_BLOCKS_AT_ONCE = 1000;
const WHOLE_RUN_QUERIES = new Set<QueryName>([
  'summary',
  'map',
  'tasks',
  'costTree',
  'agents',
  'replayChoices',
  'replay',
]);
const HEAD_START_MS = 60;
/** Someone who goes from tab to tab closes many traces, and one collection does for all. */
const FREE_AFTER_MS = 2000;
/** A guess: a file that is written this long after its last call was copied or checked out, and is not live. */
const LONGEST_PAUSE_MS = 3_600_000;

/** The traces that the editor has open. */
export class ServedTraces {
  private readonly byFile = new Map<string, Served>();
  /** Starts at the clock, so that an engine that was restarted repeats no revision. */
  private lastRevision = Date.now();
  private readonly priority = new WorkPriority();
  private freeTimer: NodeJS.Timeout | undefined;

  constructor(private readonly host: Peer<unknown, EngineEvents>) {}

  open(file: string, choice: Choice, signal: AbortSignal): Promise<OpenedTrace> {
    return this.priority.urgently(() => this.read(file, choice, signal));
  }

  async query(file: string, name: QueryName, params: unknown): Promise<unknown> {
    if (WHOLE_RUN_QUERIES.has(name)) await this.byFile.get(file)?.headStart;
    const ask = (): Promise<unknown> => answer(this.profileOf(file), name, params as never);
    // The search for savings replays the whole run many times, and no picture waits for it.
    return name === 'savings' ? ask() : this.priority.urgently(ask);
  }

  private async read(
    file: string,
    { folder, editorSettings, run = 1 }: Choice,
    signal: AbortSignal,
  ): Promise<OpenedTrace> {
    const served = this.byFile.get(file) ?? this.add(file);
    if (served.trace.run !== run) served.trace = new OpenTrace(file, run);
    const settings = loadSettings(folder, editorSettings);
    const { size = 0, mtimeMs = 0 } = (await stat(file).catch(() => undefined)) ?? {};
    served.firstSizeBytes ??= size;
    const mayFindingsLag = (served.profile?.analysis.trace.blocks.length ?? 0) > MOST_BLOCKS_AT_ONCE;
    const profile = await served.trace
      .profile(settings, { signal, mayFindingsLag, onProgress: this.reporter(file, size) })
      // A trace that cannot be read now is still watched: its folder may be made again.
      .finally(() => this.byFile.get(file) === served && served.watcher.watch(served.trace.files));
    if (profile !== served.profile) this.replaceProfile(file, served, profile);
    const { files, areFindingsBehind } = served.trace;
    if (areFindingsBehind) void this.priority.quiet().then(() => this.host.emit('changed', { file }));
    // Telling which rules apply takes a pass over the run, so it waits with the findings.
    const earlier = areFindingsBehind ? served.view?.notApplicable : undefined;
    const view = (served.view = buildTraceView(profile.analysis, profile.findings, earlier));
    return {
      view,
      files,
      runTitles: profile.analysis.trace.runs?.titles,
      showsCopies: profile.analysis.trace.format.holdsCredentials || served.trace.isPacked,
      revision: served.revision,
      areFindingsBehind,
      activeMs: activeMsOf(profile, mtimeMs, size > served.firstSizeBytes),
    };
  }

  close(file: string): void {
    this.byFile.get(file)?.watcher.close();
    this.byFile.delete(file);
    clearTimeout(this.freeTimer);
    this.freeTimer = setTimeout(
      () =>
        void this.priority
          .quiet()
          .then(freeMemory)
          .catch(() => {}),
      FREE_AFTER_MS,
    );
  }

  profileOf(file: string): Profile {
    const profile = this.byFile.get(file)?.profile;
    if (!profile) throw new InputError(`${file}: the trace is no longer open.`);
    return profile;
  }

  async countCall(
    file: string,
    at: CallRef,
    access: AnthropicAccess,
    signal: AbortSignal,
  ): Promise<CountResult> {
    const result = await countCall(this.profileOf(file).analysis, at, access, signal);
    if (result.sections) this.byFile.get(file)?.trace.forgetAnalysis();
    return result;
  }

  private replaceProfile(file: string, served: Served, profile: Profile): void {
    served.headStart = served.profile && sleep(HEAD_START_MS);
    served.revision = ++this.lastRevision;
    served.profile = profile;
    profile.giveWay = () => this.giveWay(file, profile);
  }

  private async giveWay(file: string, profile: Profile): Promise<void> {
    await this.priority.quiet();
    if (this.byFile.get(file)?.profile !== profile) throw new InputError(`${file}: the trace has changed.`);
  }

  private add(file: string): Served {
    const watcher = new TraceWatcher(file, () => this.host.emit('changed', { file }));
    watcher.watch([file]);
    const served = { trace: new OpenTrace(file), watcher, revision: 0 };
    this.byFile.set(file, served);
    return served;
  }

  private reporter(file: string, sizeBytes: number): (readBytes: number) => void {
    let reportedMs = Date.now();
    return (readBytes) => {
      if (Date.now() - reportedMs < PROGRESS_INTERVAL_MS) return;
      reportedMs = Date.now();
      this.host.emit('progress', { file, share: Math.min(1, readBytes / sizeBytes) });
    };
  }
}

/** A file without times, which may just have been copied, counts as at work only once it is seen to grow. */
function activeMsOf({ analysis }: Profile, modifiedMs: number, hasGrown: boolean): number {
  const times = analysis.trace.threads.flatMap(({ calls }) => calls.at(-1)?.timeMs ?? []);
  if (times.length === 0) return hasGrown ? modifiedMs : 0;
  return Math.min(modifiedMs, largestOf(times) + LONGEST_PAUSE_MS);
}
