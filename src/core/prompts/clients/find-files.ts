import picomatch from 'picomatch';
import { pathFrom, pathIn } from '../disk';
import { matcherAt } from '../globs';
import type { Workspace } from '../workspace';

/** How deep a search with no limit of its own goes. A guess, well past any layout that we have seen. */
export const MOST_SEARCH_DEPTH = 8;

export interface FolderSearch {
  /** The levels of sub-folders to enter. */
  depth: number;
  /** Whether to enter a sub-folder, by its name. */
  enters?: (name: string) => boolean;
  takes: (path: string) => boolean;
}

/** The files that a search takes, the shallowest first. Links are followed, and each real folder is listed once. */
export function findFiles(workspace: Workspace, top: string, search: FolderSearch): string[] {
  const found: string[] = [];
  const listed = new Set<string>();
  const list = (folder: string): string[] => {
    const real = workspace.realPath(folder);
    if (listed.has(real) || !workspace.mayReach(folder, folder)) return [];
    listed.add(real);
    return workspace.disk.list(folder).flatMap(({ name, isFolder }) => {
      const path = pathIn(folder, name);
      if (isFolder || workspace.kindOf(path) === 'folder')
        return name !== 'node_modules' && name !== '.git' && (search.enters?.(name) ?? true) ? path : [];
      if (search.takes(path)) found.push(path);
      return [];
    });
  };
  let folders = workspace.kindOf(top) === 'folder' ? [top] : [];
  for (let depth = 0; depth <= search.depth && folders.length > 0; depth++) folders = folders.flatMap(list);
  return found;
}

/** The files that a glob matches, from a folder. `mayRead` is asked before any folder is searched. */
export function filesMatching(
  workspace: Workspace,
  folder: string,
  pattern: string,
  mayRead: (path: string) => boolean,
): string[] {
  const { base, glob } = picomatch.scan(pattern);
  const top = pathFrom(folder, base);
  if (!mayRead(top)) return [];
  if (!glob) return workspace.kindOf(top) === 'file' ? [top] : [];
  const depth = glob.includes('**') ? MOST_SEARCH_DEPTH : glob.split('/').length - 1;
  return workspace
    .remember(`glob ${top} ${glob}`, () =>
      findFiles(workspace, top, { depth, takes: matcherAt(top, [glob]) }),
    )
    .filter(mayRead);
}

/** The folders in a folder, links to folders included. */
export function foldersIn(workspace: Workspace, folder: string): string[] {
  return workspace.remember(`folders ${folder}`, () =>
    (workspace.kindOf(folder) ? workspace.disk.list(folder) : [])
      .map(({ name }) => pathIn(folder, name))
      .filter((path) => workspace.kindOf(path) === 'folder'),
  );
}
