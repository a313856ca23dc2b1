import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { attempt } from '../attempt';
import { Search } from './disk';
import { candidateFiles, databaseRuns } from './locations';
import { expandHome, isWithin, type Machine, type Scope } from './scope';
import type { Found } from './run-preview';

export interface RunPlaces {
  /** The workspace's folders. Runs that were started below one count too. */
  folders: string[];
  /** The `runFolders` setting. */
  runFolders: string[];
  editorStorage?: string;
  /** The runs of every project are wanted. */
  isEverywhere?: boolean;
}

/** A file that may be one of the wanted runs. */
export interface Candidate extends Found {
  /** Whether it is ruled out by the folder that it ran in, which is empty where that is unknown. */
  isElsewhere: (folder: string) => boolean;
}

const TRACE_NAME = /\.(?:jsonl?|ndjson|har|traj)(?:\.(?:gz|zst))?$/i;
/** A guess: room for folders by year, month and day, below one more. */
const RUN_FOLDER_DEPTH = 4;

export function thisMachine(): Machine {
  return { home: homedir(), env: process.env, platform: process.platform };
}

/** The newest first. It opens no trace. */
export function findCandidates(places: RunPlaces, search: Search, machine: Machine): Candidate[] {
  const { folders, runFolders, editorStorage, isEverywhere } = places;
  // Only the native call gives the letter case that an agent saw, and some name a folder by its hash.
  const real = folders.flatMap((folder) => attempt(() => realpathSync.native(folder)) ?? []);
  const scope: Scope = {
    ...machine,
    folders: [...new Set([...folders, ...real])],
    editorStorage,
    isEverywhere,
  };
  const added = new Set(
    runFolders.flatMap((path) =>
      (folders.length > 0 ? folders : [scope.home]).flatMap((folder) =>
        tracesBelow(resolve(folder, expandHome(path, scope.home)), search),
      ),
    ),
  );
  const files = new Set([
    ...(folders.length > 0 || isEverywhere ? candidateFiles(scope, search) : []),
    ...added,
  ]);
  return newestFirst(files, databaseRuns(scope, search)).map((found) => {
    // A trace that is kept inside the workspace is its own, wherever it ran.
    const isKeptHere = added.has(found.file) && isWithin(found.file, scope);
    return { ...found, isElsewhere: (folder) => !isKeptHere && folder !== '' && !isWithin(folder, scope) };
  });
}

/** The files whose names a trace could have. */
export function tracesBelow(folder: string, search: Search, depth = RUN_FOLDER_DEPTH): string[] {
  return search.files(folder, TRACE_NAME, depth);
}

export function newestFirst(files: Iterable<string>, others: Found[] = []): Found[] {
  const found = [...files].flatMap((file) => {
    const stats = attempt(() => statSync(file));
    return stats?.isFile() && stats.size > 0
      ? { file, modifiedMs: stats.mtimeMs, sizeBytes: stats.size }
      : [];
  });
  return found.concat(others).sort((a, b) => b.modifiedMs - a.modifiedMs);
}
