import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';
import { AGENTS } from '../../core/agents';
import { attempt } from '../attempt';
import { storedPath } from '../read/file-bytes';
import { LOG_SUFFIX } from '../read/sqlite/pages';
import { FolderWatcher, type Concern } from './folder-watcher';

/** One reply is several writes. Waiting this long reads them in one go. */
const SETTLE_MS = 25;
const SUB_AGENT_FILES = AGENTS.flatMap(({ subAgentFiles }) => subAgentFiles ?? []);

/**
 * Tells when a trace may have changed. It watches folders, not files, so that it also sees a file
 * that is replaced, deleted or made again, and the first file of a new sub-agent.
 */
export class TraceWatcher {
  private readonly folders: FolderWatcher;

  constructor(
    private readonly file: string,
    onChange: () => void,
  ) {
    this.folders = new FolderWatcher(SETTLE_MS, onChange);
  }

  /** Called after each read, since folders for side files come into being as the run goes on. */
  watch(files: string[]): void {
    // A link's own folder hears nothing of writes to the file that it leads to.
    const realFile = attempt(() => realpathSync(storedPath(this.file))) ?? this.file;
    const { dir, name } = parse(realFile);
    const ownFiles = [this.file, realFile, realFile + LOG_SUFFIX, ...files];
    const ownNames = new Set(ownFiles.map((file) => basename(file)));
    // Other runs share these folders. Their growth is no concern, but a new file may be a sub-agent's.
    const isOwnOrNew: Concern = (changed, event) =>
      event === 'rename' ||
      ownNames.has(changed) ||
      SUB_AGENT_FILES.some(({ prefix }) => changed.startsWith(prefix));
    const sharedFolders = new Set(ownFiles.map((file) => dirname(file)));
    // A trace can be a folder itself.
    const ownFolders = attempt(() => statSync(this.file))?.isDirectory()
      ? [this.file]
      : SUB_AGENT_FILES.map(({ folder }) => join(dir, name, folder));
    this.folders.watch([
      ...[...sharedFolders].map((folder): [string, Concern] => [folder, isOwnOrNew]),
      ...ownFolders.map((folder): [string, Concern] => [folder, () => true]),
    ]);
  }

  close(): void {
    this.folders.close();
  }
}
