import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { InputError } from '../core/basics/input-error';
import { RunFinder, type RunQuery } from '../engine/runs/run-finder';
import { loadSettings } from '../engine/settings/settings-file';

/** The runs of the working folder. In a repository, those of all of it, as an editor that has it open lists them. */
export function runQueryHere(limit: number): RunQuery {
  const folder = repositoryOf(process.cwd()) ?? process.cwd();
  return { folders: [folder], runFolders: loadSettings(process.cwd()).runFolders, limit };
}

export function noRunMessage({ folders }: RunQuery): string {
  return `${folders[0]}: no run of a coding agent was found for this folder.`;
}

export async function newestRunFile(): Promise<string> {
  const query = runQueryHere(1);
  const [newest] = (await new RunFinder().list(query)).runs;
  if (!newest) throw new InputError(`${noRunMessage(query)} Name a trace file instead.`);
  return newest.file;
}

/** A home folder can be a repository of settings, which is no project. */
function repositoryOf(folder: string): string | undefined {
  if (folder === homedir() || dirname(folder) === folder) return undefined;
  return existsSync(join(folder, '.git')) ? folder : repositoryOf(dirname(folder));
}
