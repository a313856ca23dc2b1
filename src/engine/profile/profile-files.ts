import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { attempt } from '../attempt';
import { Search } from '../runs/disk';
import {
  findCandidates,
  newestFirst,
  thisMachine,
  tracesBelow,
  type Candidate,
  type RunPlaces,
} from '../runs/run-search';

/** The runs of a workspace or of every project, or named files and folders. */
export type ProfileSource = RunPlaces | { paths: string[] };

export interface ProfileFile extends Candidate {
  /** The user named it, so they are told why it holds no run. */
  isNamed?: boolean;
}

export interface ProfileFiles {
  /** The newest first. */
  files: ProfileFile[];
  /** The folders that were searched, less those that lie in one of the others. */
  searched: string[];
}

/** A home folder holds Codex's runs five levels down. The limit keeps a search of a whole disk short. */
const NAMED_FOLDER_DEPTH = 8;

export function findProfileFiles(source: ProfileSource): ProfileFiles {
  const search = new Search();
  const files =
    'paths' in source ? filesAt(source.paths, search) : findCandidates(source, search, thisMachine());
  return { files, searched: [...search.visited].filter((folder) => !search.visited.has(dirname(folder))) };
}

function filesAt(paths: string[], search: Search): ProfileFile[] {
  const folders = paths.filter((path) => attempt(() => statSync(path).isDirectory()));
  const named = new Set(paths.filter((path) => !folders.includes(path)));
  const below = folders.flatMap((folder) => tracesBelow(folder, search, NAMED_FOLDER_DEPTH));
  const found = newestFirst(new Set([...named, ...below]));
  // What is missing, empty or a pipe is read too, since reading says what is wrong with it.
  const listed = new Set(found.map(({ file }) => file));
  const others = [...named]
    .filter((file) => !listed.has(file))
    .map((file) => ({ file, modifiedMs: Infinity, sizeBytes: 0 }));
  return [...others, ...found].map((own) => ({
    ...own,
    isNamed: named.has(own.file),
    isElsewhere: () => false,
  }));
}
