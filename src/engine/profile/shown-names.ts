import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { normalize } from 'pathe';
import type { ShowName } from '../../core/analysis/profile/cost-tree';
import type { ProfileRun } from '../../core/views/profile';
import { attempt } from '../attempt';
import { storedPath } from '../read/file-bytes';
import { previewRun } from '../runs/run-preview';

/** Shortens the paths of files in the workspace's folder and in the home folder. */
export function namesFrom(folder: string | undefined): ShowName {
  const home = `${normalize(homedir())}/`;
  const own = folder === undefined ? undefined : `${normalize(folder)}/`;
  // The editor writes a drive letter in lower case, and agents in upper case.
  const isIn = (name: string, start: string): boolean =>
    process.platform === 'win32'
      ? name.toLowerCase().startsWith(start.toLowerCase())
      : name.startsWith(start);
  return (name) => {
    if (own !== undefined && isIn(name, own)) return name.slice(own.length);
    return isIn(name, home) ? `~/${name.slice(home.length)}` : name;
  };
}

/** Reads the two ends of each file. A later run of a file, or one whose ends do not tell, gets no title. */
export async function addTitles(runs: ProfileRun[]): Promise<void> {
  for (const run of runs) {
    const stats =
      run.run === 1 && run.title === undefined ? attempt(() => statSync(storedPath(run.file))) : undefined;
    if (!stats?.isFile()) continue;
    const found = { file: run.file, modifiedMs: stats.mtimeMs, sizeBytes: stats.size };
    run.title = (await previewRun(found).catch(() => undefined))?.run.title;
  }
}
