import ignore, { type Ignore } from 'ignore';
import { dirname } from 'pathe';
import { pathIn } from './disk';
import { MOST_GLOB_CHARS } from './globs';
import type { Workspace } from './workspace';

export interface IgnoreFile {
  folder: string;
  rules: Ignore;
}

/** Whether the `.gitignore` files above a path name it, as a file or as a folder. It need not exist. */
export function isIgnoredPath(workspace: Workspace, path: string): boolean {
  const files = workspace.chain(dirname(path)).flatMap((folder) => ignoreFileIn(workspace, folder));
  return isIgnored(path, files) || isIgnored(`${path}/`, files);
}

export function ignoreFileIn(workspace: Workspace, folder: string): IgnoreFile[] {
  const document = workspace.open(pathIn(folder, '.gitignore'));
  const rules = document?.remember('ignore rules', () => {
    const lines = document.text.split('\n').filter((line) => line.length <= MOST_GLOB_CHARS);
    return ignore({ allowRelativePaths: true }).add(lines.join('\n'));
  });
  return rules ? [{ folder, rules }] : [];
}

/** The nearest file that speaks of it decides. A folder's path ends in a slash. */
export function isIgnored(path: string, ignoreFiles: IgnoreFile[]): boolean {
  for (const { folder, rules } of ignoreFiles.toReversed()) {
    const { ignored, unignored } = rules.test(path.slice(pathIn(folder, '').length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
