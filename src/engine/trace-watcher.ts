import { watch, type FSWatcher } from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';

/** One reply is several writes. Waiting this long reads them in one go. */
const SETTLE_MS = 40;

/**
 * Tells when a trace may have changed. It watches folders, not files, so that it also sees a file
 * that is replaced, deleted or made again, and the first file of a new sub-agent.
 */
export class TraceWatcher {
  private watchers: FSWatcher[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly file: string,
    private readonly onChange: () => void,
  ) {}

  /** Called after each read, since folders for side files come into being as the run goes on. */
  watch(files: string[]): void {
    const { dir, name } = parse(this.file);
    const sideFolders = [
      join(dir, name),
      join(dir, name, 'subagents'),
      ...files.map((file) => dirname(file)),
    ];
    const ownNames = new Set([name, ...files.map((file) => basename(file))]);
    const previous = this.watchers;
    this.watchers = [...new Set([dir, ...sideFolders])].flatMap((folder) =>
      // Other runs share the trace's own folder.
      this.watchFolder(
        folder,
        (changed) => folder !== dir || ownNames.has(changed) || changed.startsWith('agent-'),
      ),
    );
    for (const watcher of previous) watcher.close();
  }

  close(): void {
    clearTimeout(this.timer);
    for (const watcher of this.watchers.splice(0)) watcher.close();
  }

  private watchFolder(folder: string, concernsTrace: (name: string) => boolean): FSWatcher[] {
    try {
      const watcher = watch(
        folder,
        (_event, name) => (name === null || concernsTrace(name)) && this.notify(),
      );
      return [watcher.on('error', () => this.notify())];
    } catch {
      // The folder does not exist yet. Its parent is watched.
      return [];
    }
  }

  private notify(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.onChange();
    }, SETTLE_MS);
  }
}
