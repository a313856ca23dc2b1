import { CLIENT_FILE } from '../views/prompt-files';
import { SETTINGS_FILE_NAME } from '../model/settings';
import { remember } from '../basics/remember';
import { pathIn, type FolderEntry } from './disk';
import { matcherAt } from './globs';
import { ignoreFileIn, isIgnored, type IgnoreFile } from './ignore-files';
import type { Workspace } from './workspace';

/** Other people's code, whether or not an ignore file says so. */
const FOREIGN_FOLDERS = new Set(['.git', 'node_modules', '.venv', 'site-packages', '__pycache__']);
/** Sample projects in tests are not where anyone starts an agent. */
const SAMPLE_FOLDER = /^_*(?:fixtures?|testdata)_*$/;

export interface ScanOptions {
  /** Instead of the workspace's own. */
  folder?: string;
  /** The listings of an earlier scan that still hold. */
  listings?: ReadonlyMap<string, FolderEntry[]>;
}

/** One walk through a folder. It is the only step whose time grows with the number of files. */
export class Scan {
  readonly files: string[] = [];
  /** The folder itself, and those below it that hold something for a client. Parents come first. */
  readonly startFolders: string[] = [];
  /** Those below it with settings of their own. */
  readonly settingsFolders: string[] = [];
  private readonly matches = new Map<string, string[]>();
  private readonly liveGlobs = new Map<string, boolean>();
  private readonly listings: Map<string, FolderEntry[]>;
  private ofRoot: Scan | undefined;
  private filesByName: Map<string, string[]> | undefined;

  readonly folder: string;

  /** A scan that is not deep looks into no sub-folder. */
  constructor(
    workspace: Workspace,
    readonly isDeep: boolean,
    { folder = workspace.folder, listings }: ScanOptions = {},
  ) {
    this.folder = folder;
    this.listings = new Map(listings);
    const above = workspace.chain(this.folder).slice(0, -1);
    this.visit(
      workspace,
      this.folder,
      above.flatMap((path) => ignoreFileIn(workspace, path)),
      true,
    );
  }

  /** Only the folders above and below the paths that have come or gone are listed again. */
  after(workspace: Workspace, changedPaths: ReadonlySet<string>): Scan {
    const above = new Set([...changedPaths].flatMap((path) => workspace.ancestry(path)));
    const holds = ([folder]: [string, unknown]): boolean =>
      !above.has(folder) && !workspace.ancestry(folder).some((path) => changedPaths.has(path));
    return new Scan(workspace, this.isDeep, { listings: new Map([...this.listings].filter(holds)) });
  }

  /** A scan of the whole repository. Outside one, there is no telling how much a deeper walk would meet. */
  whole(workspace: Workspace): Scan {
    const { root } = workspace;
    const isEnough = (this.isDeep && this.folder === root) || !workspace.kindOf(pathIn(root, '.git'));
    return isEnough ? this : (this.ofRoot ??= new Scan(workspace, true, { folder: root }));
  }

  /** The files that match any of some globs, which start at `base`. */
  matching(base: string, globs: string[]): string[] {
    return remember(this.matches, JSON.stringify([base, globs]), () =>
      globs.length > 0 ? this.files.filter(matcherAt(base, globs)) : [],
    );
  }

  hasMatch(base: string, globs: string[]): boolean {
    return remember(this.liveGlobs, JSON.stringify([base, globs]), () =>
      globs.some((glob) => this.candidatesFor(glob).some(matcherAt(base, [glob]))),
    );
  }

  /** The files of this name, and those below a folder of this name. */
  filesThrough(name: string): string[] {
    this.filesByName ??= indexByName(this.files, this.folder);
    return this.filesByName.get(name) ?? [];
  }

  /** A match must pass through each plain name in the glob, so the rarest narrows the search. */
  private candidatesFor(glob: string): string[] {
    const names = glob.replace(/[{([\\].*/, '*').split('/');
    const lists = names
      .filter((name) => /^\.?[\w-][\w.-]*$/.test(name))
      .map((name) => this.filesThrough(name));
    return lists.reduce((best, list) => (list.length < best.length ? list : best), this.files);
  }

  private visit(workspace: Workspace, folder: string, inherited: IgnoreFile[], mayStart: boolean): void {
    const entries = remember(this.listings, folder, () => workspace.disk.list(folder));
    const hasIgnoreFile = entries.some(({ name }) => name === '.gitignore');
    const ignoreFiles = hasIgnoreFile ? [...inherited, ...ignoreFileIn(workspace, folder)] : inherited;
    if (folder === this.folder || (mayStart && entries.some(({ name }) => CLIENT_FILE.test(name))))
      this.startFolders.push(folder);
    if (folder !== this.folder && mayStart && entries.some(({ name }) => name === SETTINGS_FILE_NAME))
      this.settingsFolders.push(folder);
    for (const { name, isFolder } of entries) {
      const path = pathIn(folder, name);
      if (!isFolder) this.files.push(path);
      // Only folders are pruned: a client loads an ignored file such as CLAUDE.local.md all the same.
      else if (this.isDeep && !FOREIGN_FOLDERS.has(name) && !isIgnored(`${path}/`, ignoreFiles))
        this.visit(
          workspace,
          path,
          ignoreFiles,
          mayStart && !CLIENT_FILE.test(name) && !SAMPLE_FOLDER.test(name),
        );
    }
  }
}

function indexByName(files: string[], folder: string): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const file of files)
    for (const name of file.slice(folder.length).split('/')) remember(index, name, () => []).push(file);
  return index;
}
