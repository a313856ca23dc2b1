import { existsSync, watch, type FSWatcher } from 'node:fs';
import { basename, dirname } from 'node:path';

/** Whether a change to the named entry of a folder matters. `rename` also stands for a new or deleted entry. */
export type Concern = (name: string, event: 'rename' | 'change') => boolean;

/** Watches a set of folders that may change, and tells of a burst of changes once. */
export class FolderWatcher {
  private readonly watchers = new Map<string, FSWatcher>();
  private concerns = new Map<string, Concern>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly settleMs: number,
    private readonly onChange: () => void,
  ) {}

  watch(wanted: [folder: string, Concern][]): void {
    this.concerns = withParents(wanted);
    for (const folder of this.watchers.keys()) if (!this.concerns.has(folder)) this.drop(folder);
    const countBefore = this.watchers.size;
    for (const folder of this.concerns.keys()) if (!this.watchers.has(folder)) this.add(folder);
    // Something may have been written there since the caller looked.
    if (this.watchers.size > countBefore) this.notify();
  }

  close(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.watch([]);
  }

  private notify(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.onChange();
    }, this.settleMs);
  }

  private add(folder: string): void {
    const restart = (): void => {
      this.drop(folder);
      this.notify();
    };
    try {
      const watcher = watch(folder, (event, name) => {
        // A folder that was deleted reports its own name, and nothing more even if it is made again.
        if (event === 'rename' && name === basename(folder)) restart();
        else if (name === null || this.concerns.get(folder)?.(name, event)) this.notify();
      });
      this.watchers.set(folder, watcher.on('error', restart));
    } catch {
      // The folder has just gone, or may not be read. The next `watch` tries again.
    }
  }

  private drop(folder: string): void {
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
  }
}

/** A folder that is missing is waited for in its nearest parent. */
function withParents(concerns: [folder: string, Concern][]): Map<string, Concern> {
  const byFolder = new Map<string, Concern>();
  for (const [wanted, concern] of concerns) {
    const { folder, missing } = nearestExisting(wanted);
    const own: Concern = missing === undefined ? concern : (name) => name === basename(missing);
    const other = byFolder.get(folder);
    byFolder.set(folder, other ? (name, event) => own(name, event) || other(name, event) : own);
  }
  return byFolder;
}

function nearestExisting(folder: string): { folder: string; missing?: string } {
  let missing: string | undefined;
  let path = folder;
  while (dirname(path) !== path && !existsSync(path)) [missing, path] = [path, dirname(path)];
  return { folder: path, missing };
}
