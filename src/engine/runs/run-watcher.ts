import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { RunList } from '../../core/views/run';
import { attempt } from '../attempt';
import { FolderWatcher, type Concern } from '../watch/folder-watcher';
import { RunFinder, type RunQuery } from './run-finder';

const SETTLE_MS = 250;
/** Systems limit their watches. Past this, the folders that changed longest ago go without. */
const MOST_WATCHED_FOLDERS = 500;

/** Lists a workspace's runs, and tells when the list may have changed, until it is closed. */
export class RunWatcher {
  private readonly folders: FolderWatcher;
  private isClosed = false;

  constructor(
    onChange: () => void,
    private readonly finder = new RunFinder(),
  ) {
    this.folders = new FolderWatcher(SETTLE_MS, onChange);
  }

  async list(query: RunQuery): Promise<RunList> {
    this.isClosed = false;
    const list = await this.finder.list(query);
    const searched = [...this.finder.visited];
    const watched = new Set([...list.runs.map(({ file }) => dirname(file)), ...mostRecent(searched)]);
    if (!this.isClosed)
      this.folders.watch([...watched].map((folder): [string, Concern] => [folder, () => true]));
    return list;
  }

  close(): void {
    this.isClosed = true;
    this.folders.close();
  }
}

function mostRecent(folders: string[]): string[] {
  if (folders.length <= MOST_WATCHED_FOLDERS) return folders;
  const dated = folders.map((folder) => ({
    folder,
    modifiedMs: attempt(() => statSync(folder).mtimeMs) ?? Date.now(),
  }));
  return dated
    .sort((a, b) => b.modifiedMs - a.modifiedMs)
    .slice(0, MOST_WATCHED_FOLDERS)
    .map(({ folder }) => folder);
}
