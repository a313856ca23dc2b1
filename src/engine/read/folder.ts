import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { groupBy } from '../../core/basics/group';
import { asObject, asString } from '../../core/basics/json';
import { remember } from '../../core/basics/remember';
import type { Folder } from '../../core/formats/reader/format';
import { findInHead } from './file-head';
import { attempt } from '../attempt';
import { plainPath, storedPath } from './file-bytes';

/** Codex keeps runs in a folder for each day, so a run's side files can be in the folder of another day. */
const DAY_FOLDER = /(?<=[\\/]\w*sessions)[\\/]\d{4}[\\/]\d\d[\\/]\d\d$/;

/** Qwen Code keeps its sub-agents' files beside the folder of its chats. */
const CHATS_FOLDER = /(?<=[\\/]projects[\\/][^\\/]+)[\\/]chats$/;

/** The side files of a link lie beside the file that it leads to, or else beside the link. */
export function homesOf(traceFile: string): string[] {
  const path = storedPath(traceFile);
  if (!lstatSync(path).isSymbolicLink()) return [traceFile];
  // The link that a shell makes for a pipe leads to no path.
  return [attempt(() => realpathSync.native(path)) ?? traceFile, traceFile];
}

/** The full path of a side file. Undefined outside the trace's folder, since a trace can name any path. */
function resolveBeside(traceFile: string, path: string): string | undefined {
  const fullPath = join(dirname(traceFile), path);
  return isOutside(rootOf(traceFile), fullPath) || path.includes('\0') ? undefined : fullPath;
}

/** Whether a link takes a path out of the trace's folder. A path that does not exist leads nowhere. */
export function leadsOutside(traceFile: string, fullPath: string): boolean {
  const real = attempt(() => realpathSync.native(storedPath(fullPath)));
  return real !== undefined && isOutside(realpathSync.native(rootOf(traceFile)), real);
}

function rootOf(traceFile: string): string {
  return dirname(traceFile).replace(DAY_FOLDER, '').replace(CHATS_FOLDER, '');
}

function isOutside(root: string, path: string): boolean {
  const steps = relative(root, path);
  return steps.split(sep)[0] === '..' || isAbsolute(steps);
}

/**
 * What one look at the folders that many runs share has shown. Without it, each of a thousand runs would list the
 * other thousand.
 */
export class SharedFolders {
  /** A trace that has changed since may have side files that are not listed here. */
  readonly sinceMs = Date.now();
  readonly listings = new Map<string, Promise<string[]>>();
  readonly groupings = new Map<string, Promise<Map<string, string[]>>>();
}

/** The folder of one trace, for as long as that is followed. */
export class HomeFolder implements Folder {
  readonly fileName: string;
  /** What the first record of a file gave for a field. That record never changes. */
  private readonly firstFields = new Map<string, string>();
  private readonly fullPaths = new Map<string, string | undefined>();

  constructor(
    readonly traceFile: string,
    private readonly shared?: SharedFolders,
  ) {
    this.fileName = basename(plainPath(traceFile));
  }

  /** As `resolveBeside`. Every side file is named again at each new call. */
  resolve(path: string): string | undefined {
    return remember(this.fullPaths, path, () => resolveBeside(this.traceFile, path));
  }

  list(path: string, options?: { recursive: boolean }): Promise<string[]> {
    const list = (): Promise<string[]> => listFiles(this.reach(path), dirname(this.traceFile), options);
    // Only the trace's own folder, and those above it, are shared.
    return this.shared && path.startsWith('.')
      ? remember(this.shared.listings, this.keyOf(path), list)
      : list();
  }

  async firstRecord(path: string): Promise<unknown> {
    const file = this.reach(path);
    return file && findInHead(file, () => true);
  }

  filesBy(field: string, namePattern: RegExp): Promise<Map<string, string[]>> {
    const group = async (): Promise<Map<string, string[]>> => {
      const names = (await this.list('.')).filter((name) => namePattern.test(name));
      const keyOf = (name: string): string => `${field}\0${name}`;
      for (const name of names.filter((each) => !this.firstFields.get(keyOf(each))))
        this.firstFields.set(keyOf(name), asString(asObject(await this.firstRecord(name))[field]));
      return groupBy(names, (name) => this.firstFields.get(keyOf(name)) ?? '');
    };
    return this.shared
      ? remember(this.shared.groupings, this.keyOf(`${field} ${namePattern}`), group)
      : group();
  }

  private reach(path: string): string | undefined {
    const fullPath = this.resolve(path);
    // Most of what is asked for is missing, and a failed read takes far longer than this look.
    const isThere = fullPath !== undefined && existsSync(storedPath(fullPath));
    return isThere && !leadsOutside(this.traceFile, fullPath) ? fullPath : undefined;
  }

  private keyOf(name: string): string {
    return `${dirname(this.traceFile)}\0${name}`;
  }
}

/** Relative to `from`, with forward slashes. */
async function listFiles(
  folder: string | undefined,
  from: string,
  options?: { recursive: boolean },
): Promise<string[]> {
  const entries = folder ? await readdir(folder, { ...options, withFileTypes: true }).catch(() => []) : [];
  const starts = new Map<string, string>();
  const startOf = (parent: string): string =>
    remember(starts, parent, () => relative(from, parent).replaceAll(sep, '/').replace(/.$/, '$&/'));
  const files = entries
    .filter((entry) => entry.isFile() || entry.isSymbolicLink())
    .map(({ parentPath, name }) => startOf(parentPath) + plainPath(name));
  return [...new Set(files)].sort();
}
