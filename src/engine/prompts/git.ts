// Reads the files of a commit. Only git's plumbing runs, which starts no hook, filter or download.
import { execFileSync } from 'node:child_process';
import { basename, dirname } from 'pathe';
import { InputError } from '../../core/basics/input-error';
import { remember } from '../../core/basics/remember';
import {
  isWithin,
  MOST_FILE_BYTES,
  pathFrom,
  pathIn,
  type Disk,
  type FolderEntry,
} from '../../core/prompts/disk';
import { isIgnoredPath } from '../../core/prompts/ignore-files';
import type { Workspace } from '../../core/prompts/workspace';
import { CLIENT_FILE } from '../../core/views/prompt-files';
import { attempt } from '../attempt';
import { diskWith } from './disk';

interface Blob {
  mode: string;
  id: string;
  sizeBytes: number;
}

const [LINK_MODE, SUBMODULE_MODE] = ['120000', '160000'];
const TREE_ENTRY = /(\d+) \w+ (\w+) +(\S+)\t([^\0]+)/g;
/** Linux follows as many. */
const MOST_LINKS = 40;
// Both are guesses, far above what listing a million files takes.
const TIMEOUT_MS = 20_000;
const MOST_OUTPUT_BYTES = 2 ** 28;

/** Undefined where git fails or is not installed. */
export function askGit(root: string, args: string[], input?: string): Buffer | undefined {
  const env = { ...process.env, GIT_NO_LAZY_FETCH: '1', GIT_TERMINAL_PROMPT: '0' };
  // Windows would take a git.exe from the working folder, so that is not the repository.
  const options = {
    cwd: dirname(process.execPath),
    env,
    input,
    timeout: TIMEOUT_MS,
    maxBuffer: MOST_OUTPUT_BYTES,
  };
  return attempt(() =>
    execFileSync('git', ['-C', root, ...args], { ...options, stdio: 'pipe', windowsHide: true }),
  );
}

export function commitIdOf(root: string, ref: string): string | undefined {
  return askGit(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`])
    ?.toString()
    .trim();
}

export class Commit {
  private readonly blobs = new Map<string, Blob>();
  private readonly folders = new Map<string, FolderEntry[]>();
  private readonly texts = new Map<string, string>();

  constructor(
    private readonly root: string,
    readonly id: string,
  ) {
    const listing = askGit(root, ['ls-tree', '-r', '-l', '-z', id])?.toString() ?? '';
    for (const [, mode = '', blobId = '', size, name = ''] of listing.matchAll(TREE_ENTRY)) {
      this.blobs.set(pathIn(root, name), { mode, id: blobId, sizeBytes: Number(size) });
      this.addEntry(pathIn(root, name), false);
    }
    // One process for each skill would be slow.
    const isLikely = (path: string): boolean =>
      /\.mdc?$/.test(path) && CLIENT_FILE.test(path.slice(root.length));
    this.fetch([...this.blobs].flatMap(([path, blob]) => (isLikely(path) ? blob : [])));
  }

  /** What git does not hold is taken as it is now: the user's own files, ignored files and submodules. */
  diskFor(now: Workspace): Disk {
    const saved = diskWith();
    const isHeld = (path: string): boolean => {
      if (!isWithin(this.root, path) || basename(path) === '.git') return false;
      if (now.ancestry(path).some((own) => this.blobs.get(own)?.mode === SUBMODULE_MODE)) return false;
      return this.kindOf(path) !== undefined || !now.kindOf(path) || !isIgnoredPath(now, path);
    };
    const ask = <Result>(
      path: string,
      own: (real: string) => Result,
      other: (real: string) => Result,
    ): Result => {
      const real = this.realPath(path, now);
      return isHeld(real) ? own(real) : other(real);
    };
    const listHeld = (folder: string): FolderEntry[] => {
      const isExtra = ({ name }: FolderEntry): boolean =>
        !this.kindOf(pathIn(folder, name)) && !isHeld(pathIn(folder, name));
      return [...(this.folders.get(folder) ?? []), ...saved.list(folder).filter(isExtra)].sort((a, b) =>
        a.name < b.name ? -1 : 1,
      );
    };
    return {
      realPath: (path) => ask(path, (real) => real, saved.realPath),
      kindOf: (path) => ask(path, (real) => this.kindOf(real), saved.kindOf),
      read: (path) => ask(path, (real) => this.read(real), now.disk.read),
      list: (path) => ask(path, listHeld, saved.list),
    };
  }

  private addEntry(path: string, isFolder: boolean): void {
    const folder = dirname(path);
    if (folder !== this.root && !this.folders.has(folder)) this.addEntry(folder, true);
    remember(this.folders, folder, () => []).push({ name: basename(path), isFolder });
  }

  private kindOf(path: string): 'file' | 'folder' | undefined {
    return this.blobs.has(path)
      ? 'file'
      : this.folders.has(path) || path === this.root
        ? 'folder'
        : undefined;
  }

  private realPath(path: string, now: Workspace, linksLeft = MOST_LINKS): string {
    const link = now.ancestry(path).find((own) => this.blobs.get(own)?.mode === LINK_MODE);
    if (link === undefined || linksLeft === 0) return path;
    return this.realPath(
      pathFrom(dirname(link), this.read(link)) + path.slice(link.length),
      now,
      linksLeft - 1,
    );
  }

  private read(file: string): string {
    const blob = this.blobs.get(file);
    if (blob && !this.texts.has(blob.id)) this.fetch([blob]);
    const text = blob && this.texts.get(blob.id);
    if (text === undefined) throw new InputError(`${file}: it is too large, or git does not hold it.`);
    return text;
  }

  /** Git answers each id with a line of its own, the content and a line feed. */
  private fetch(blobs: Blob[]): void {
    const wanted = blobs.filter(({ sizeBytes }) => sizeBytes <= MOST_FILE_BYTES);
    const output = askGit(this.root, ['cat-file', '--batch'], wanted.map(({ id }) => `${id}\n`).join(''));
    if (!output) return;
    let offset = 0;
    for (const { id, sizeBytes } of wanted) {
      const start = output.indexOf('\n', offset) + 1;
      const isMissing = output.toString('utf8', offset, start).includes('missing');
      if (!isMissing) this.texts.set(id, output.toString('utf8', start, start + sizeBytes));
      offset = isMissing ? start : start + sizeBytes + 1;
    }
  }
}
