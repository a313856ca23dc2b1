import type { Run, RunList } from '../../core/views/run';
import { Search } from './disk';
import { previewRun, labelOf, type Found } from './run-preview';
import { findCandidates, thisMachine, type Candidate, type RunPlaces } from './run-search';

export interface RunQuery extends RunPlaces {
  /** The most runs to describe. */
  limit: number;
}

interface Known extends Found {
  label: ReturnType<typeof labelOf>;
  preview?: Awaited<ReturnType<typeof previewRun>> | null;
}

/** Finds a workspace's runs. It reads a file again only when that has changed. */
export class RunFinder {
  /** Where the last search looked. */
  visited = new Set<string>();
  private readonly known = new Map<string, Known>();

  constructor(private readonly machine = thisMachine()) {}

  async list(query: RunQuery): Promise<RunList> {
    const search = new Search();
    const candidates = findCandidates(query, search, this.machine);
    this.visited = search.visited;
    const runs: Run[] = [];
    for (const candidate of candidates) {
      const run = await this.runOf(candidate);
      if (run && runs.length === query.limit) return { runs, hasMore: true };
      if (run) runs.push(run);
    }
    return { runs, hasMore: false };
  }

  private async runOf({ isElsewhere, ...found }: Candidate): Promise<Run | undefined> {
    let known = this.known.get(found.file);
    if (known?.sizeBytes !== found.sizeBytes || known.modifiedMs !== found.modifiedMs)
      this.known.set(found.file, (known = { ...found, label: labelOf(found) }));
    if (known.label.isSubAgent || isElsewhere(known.label.folder)) return undefined;
    // Only JSON that is nested too deeply makes a reader throw. Opening the file says so.
    if (known.preview === undefined) known.preview = (await previewRun(found).catch(() => undefined)) ?? null;
    return known.preview && !isElsewhere(known.preview.folder) ? known.preview.run : undefined;
  }
}
