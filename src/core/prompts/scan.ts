import ignore, { type Ignore } from 'ignore';
import picomatch from 'picomatch';
import { CLIENT_FILE } from '../views/prompt-files';
import { remember } from '../basics/remember';
import { isWithin, pathIn } from './disk';
import type { Workspace } from './workspace';

/** Other people's code, whether or not an ignore file says so. */
const FOREIGN_FOLDERS = new Set(['.git', 'node_modules', '.venv', 'site-packages', '__pycache__']);
/** Sample projects in tests are not where anyone starts an agent. */
const SAMPLE_FOLDER = /^_*(?:fixtures?|testdata)_*$/;

/** Where Claude Code stops expanding the patterns of one rule (code.claude.com/docs/en/memory). */
const MOST_GLOBS = 1000;
const MOST_GLOB_CHARS = 1000;
/** Each star within one name multiplies the time that a failing match takes. */
const MOST_STARS_IN_NAME = 5;

interface IgnoreFile {
  folder: string;
  rules: Ignore;
}

/** One walk through a folder. It is the only step whose time grows with the number of files. */
export class Scan {
  readonly files: string[] = [];
  /** The folder itself, and those below it that hold something for a client. Parents come first. */
  readonly startFolders: string[] = [];
  private readonly matches = new Map<string, string[]>();
  private readonly liveGlobs = new Map<string, boolean>();
  private filesByName: Map<string, string[]> | undefined;

  readonly folder: string;

  /** A scan that is not deep looks into no sub-folder. */
  constructor(
    workspace: Workspace,
    readonly isDeep: boolean,
  ) {
    this.folder = workspace.folder;
    const above = workspace.chain(this.folder).slice(0, -1);
    this.visit(
      workspace,
      this.folder,
      above.flatMap((path) => ignoreFileIn(workspace, path)),
      true,
    );
  }

  /** The files that match any of some globs, which start at `base`. */
  matching(base: string, globs: string[]): string[] {
    return remember(this.matches, JSON.stringify([base, globs]), () =>
      globs.length > 0 ? this.files.filter(matcherAt(base, globs)) : [],
    );
  }

  hasMatch(base: string, globs: string[]): boolean {
    return remember(this.liveGlobs, JSON.stringify([base, globs]), () =>
      globs.slice(0, MOST_GLOBS).some((glob) => this.candidatesFor(glob).some(matcherAt(base, [glob]))),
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
    const entries = workspace.disk.list(folder);
    const hasIgnoreFile = entries.some(({ name }) => name === '.gitignore');
    const ignoreFiles = hasIgnoreFile ? [...inherited, ...ignoreFileIn(workspace, folder)] : inherited;
    if (folder === this.folder || (mayStart && entries.some(({ name }) => CLIENT_FILE.test(name))))
      this.startFolders.push(folder);
    for (const { name, isFolder } of entries) {
      const path = pathIn(folder, name);
      if (!isFolder) this.files.push(path);
      // Only folders are pruned: a client loads an ignored file such as CLAUDE.local.md all the same.
      else if (this.isDeep && !FOREIGN_FOLDERS.has(name) && !isIgnored(path, ignoreFiles))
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

/** Tests absolute paths against globs that start at `base`. */
export function matcherAt(base: string, globs: string[]): (path: string) => boolean {
  const isMatch = picomatch(globs.filter(isUsableGlob), { dot: true });
  const prefixLength = pathIn(base, '').length;
  return (path) => isWithin(base, path) && isMatch(path.slice(prefixLength));
}

export function isUsableGlob(glob: string): boolean {
  const starCounts = glob.split(/[/,|]/).map((name) => name.match(/\*+/g)?.length ?? 0);
  return glob.length > 0 && glob.length <= MOST_GLOB_CHARS && Math.max(...starCounts) <= MOST_STARS_IN_NAME;
}

function ignoreFileIn(workspace: Workspace, folder: string): IgnoreFile[] {
  const document = workspace.open(pathIn(folder, '.gitignore'));
  const lines = document?.text.split('\n').filter((line) => line.length <= MOST_GLOB_CHARS);
  return lines ? [{ folder, rules: ignore({ allowRelativePaths: true }).add(lines.join('\n')) }] : [];
}

/** The nearest file that speaks of it decides. */
function isIgnored(path: string, ignoreFiles: IgnoreFile[]): boolean {
  for (const { folder, rules } of ignoreFiles.toReversed()) {
    const { ignored, unignored } = rules.test(`${path.slice(pathIn(folder, '').length)}/`);
    if (ignored || unignored) return ignored;
  }
  return false;
}
