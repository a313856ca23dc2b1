import { resolve } from 'node:path';
import { InputError } from '../core/basics/input-error';
import { runToFollow, type Run } from '../core/views/run';
import type { Profile } from '../core/report/profile';
import { OpenTrace } from '../engine/read/open-trace';
import { RunWatcher } from '../engine/runs/run-watcher';
import { loadSettings } from '../engine/settings/settings-file';
import { TraceWatcher } from '../engine/watch/trace-watcher';
import { checkMemory } from './memory';
import { noRunMessage, runQueryHere } from './newest-run';
import { onOutputClosed } from './output';
import { warn } from './terminal';
import { STANDARD_INPUT } from '../engine/read/standard-input';

/** Enough to keep the followed run in the list while other agents work. */
const LISTED_RUNS = 10;

/** Shows a trace now, and again whenever it changes, until the process is ended. With no path, it follows the newest run. */
export async function watchTrace(
  path: string | undefined,
  run: number | undefined,
  show: (profile: Profile) => Promise<void>,
): Promise<void> {
  if (path === STANDARD_INPUT) throw new InputError('--watch follows a file, and not standard input.');
  const settings = loadSettings(process.cwd());
  const query = runQueryHere(LISTED_RUNS);
  const changes = new Changes();
  onOutputClosed(() => changes.note('output'));
  const runs = new RunWatcher(() => changes.note('runs'));
  let listed: Run[] = [];
  let followed: { trace: OpenTrace; watcher: TraceWatcher } | undefined;
  let shown: Profile | string | undefined;
  for (let changed = new Set(['runs']); ; changed = await changes.next()) {
    // Only between reports, since a report's limits set the exit status at its end.
    if (changed.has('output')) process.exit();
    let file = path === undefined ? followed?.trace.file : resolve(path);
    if (path === undefined && changed.has('runs')) {
      const earlier = listed;
      listed = (await runs.list(query)).runs;
      file = runToFollow(listed, file, earlier)?.file ?? file;
    }
    if (file !== undefined && file !== followed?.trace.file) {
      followed?.watcher.close();
      followed = {
        trace: new OpenTrace(file, run),
        watcher: new TraceWatcher(file, () => changes.note('trace')),
      };
    }
    const result =
      (await followed?.trace.profile(settings, { onProgress: checkMemory }).catch(messageOf)) ??
      noRunMessage(query);
    followed?.watcher.watch(followed.trace.files);
    if (result === shown) continue;
    shown = result;
    if (typeof result === 'string') warn(`${result} Waiting.`);
    else await show(result);
  }
}

/** A file may be missing or empty for a moment. */
function messageOf(error: unknown): string {
  if (error instanceof InputError) return error.message;
  throw error;
}

/** Collects what changes while a report is being made. */
class Changes {
  private noted = new Set<string>();
  private wake: (() => void) | undefined;

  note(what: 'runs' | 'trace' | 'output'): void {
    this.noted.add(what);
    this.wake?.();
  }

  async next(): Promise<Set<string>> {
    if (this.noted.size === 0) await new Promise<void>((wake) => (this.wake = wake));
    const { noted } = this;
    this.noted = new Set();
    return noted;
  }
}
