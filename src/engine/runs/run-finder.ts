import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Run, RunList } from '../../core/views/run';
import { attempt } from '../attempt';
import { Search } from './disk';
import { previewRun, labelOf, type Found } from './run-preview';
import { candidateFiles, expandHome, isWithin, type Machine, type Scope } from './locations';

export interface RunQuery {
  /** The workspace's folders. Runs that were started below one count too. */
  folders: string[];
  /** The `runFolders` setting. */
  runFolders: string[];
  editorStorage?: string;
  /** The most runs to describe. */
  limit: number;
}

const TRACE_NAME = /\.(?:jsonl?|ndjson|har|traj)$/i;
const RUN_FOLDER_DEPTH = 4;

interface Known extends Found {
  label: ReturnType<typeof labelOf>;
  preview?: Awaited<ReturnType<typeof previewRun>> | null;
}

/** Finds a workspace's runs. It reads a file again only when that has changed. */
export class RunFinder {
  /** Where the last search looked. */
  visited = new Set<string>();
  private readonly known = new Map<string, Known>();

  constructor(
    private readonly machine: Machine = { home: homedir(), env: process.env, platform: process.platform },
  ) {}

  async list({ folders, runFolders, editorStorage, limit }: RunQuery): Promise<RunList> {
    // Only the native call gives the letter case that an agent saw, and some name a folder by its hash.
    const real = folders.flatMap((folder) => attempt(() => realpathSync.native(folder)) ?? []);
    const scope = { ...this.machine, folders: [...new Set([...folders, ...real])], editorStorage };
    const search = new Search();
    const paths = runFolders.flatMap((path) =>
      (folders.length > 0 ? folders : [scope.home]).flatMap((folder) =>
        search.files(resolve(folder, expandHome(path, scope.home)), TRACE_NAME, RUN_FOLDER_DEPTH),
      ),
    );
    const added = new Set(paths);
    const files = new Set([...(folders.length > 0 ? candidateFiles(scope, search) : []), ...added]);
    this.visited = search.visited;
    const runs: Run[] = [];
    for (const found of newestFirst(files)) {
      // A trace that is kept inside the workspace is its own, wherever it ran.
      const isKeptHere = added.has(found.file) && isWithin(found.file, scope);
      const run = await this.runOf(found, isKeptHere ? undefined : scope);
      if (run && runs.length === limit) return { runs, hasMore: true };
      if (run) runs.push(run);
    }
    return { runs, hasMore: false };
  }

  private async runOf(found: Found, scope: Scope | undefined): Promise<Run | undefined> {
    let known = this.known.get(found.file);
    if (known?.sizeBytes !== found.sizeBytes || known.modifiedMs !== found.modifiedMs)
      this.known.set(found.file, (known = { ...found, label: labelOf(found.file) }));
    const isElsewhere = (folder: string): boolean =>
      scope !== undefined && folder !== '' && !isWithin(folder, scope);
    if (known.label.isSubAgent || isElsewhere(known.label.folder)) return undefined;
    // Only JSON that is nested too deeply makes a reader throw. Opening the file says so.
    if (known.preview === undefined) known.preview = (await previewRun(found).catch(() => undefined)) ?? null;
    return known.preview && !isElsewhere(known.preview.folder) ? known.preview.run : undefined;
  }
}

function newestFirst(files: Set<string>): Found[] {
  const found = [...files].flatMap((file) => {
    const stats = attempt(() => statSync(file));
    return stats?.isFile() && stats.size > 0
      ? { file, modifiedMs: stats.mtimeMs, sizeBytes: stats.size }
      : [];
  });
  return found.sort((a, b) => b.modifiedMs - a.modifiedMs);
}
