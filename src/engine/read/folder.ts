import { lstat, readdir, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import type { Folder } from '../../core/formats/reader/format';
import { findInHead } from './file-head';
import { plainPath, storedPath } from './file-bytes';

/** A run that is filed by day has side files under other days. */
const DAY_FOLDER = /(?<=[\\/]\w*sessions)[\\/]\d{4}[\\/]\d\d[\\/]\d\d$/;

/** The side files of a link lie beside the file that it leads to, or else beside the link. */
export async function homesOf(traceFile: string): Promise<string[]> {
  const path = storedPath(traceFile);
  return (await lstat(path)).isSymbolicLink() ? [await realpath(path), traceFile] : [traceFile];
}

/** The full path of a side file. Undefined outside the trace's folder, since a trace can name any path. */
export function resolveBeside(traceFile: string, path: string): string | undefined {
  const fullPath = join(dirname(traceFile), path);
  return isOutside(rootOf(traceFile), fullPath) || path.includes('\0') ? undefined : fullPath;
}

/** Whether a link takes a path out of the trace's folder. A path that does not exist leads nowhere. */
export async function leadsOutside(traceFile: string, fullPath: string): Promise<boolean> {
  const real = await realpath(storedPath(fullPath)).catch(() => undefined);
  return real !== undefined && isOutside(await realpath(rootOf(traceFile)), real);
}

function rootOf(traceFile: string): string {
  return dirname(traceFile).replace(DAY_FOLDER, '');
}

function isOutside(root: string, path: string): boolean {
  const steps = relative(root, path);
  return steps.split(sep)[0] === '..' || isAbsolute(steps);
}

export function folderOf(traceFile: string): Folder {
  const reach = async (path: string): Promise<string | undefined> => {
    const fullPath = resolveBeside(traceFile, path);
    return fullPath === undefined || (await leadsOutside(traceFile, fullPath)) ? undefined : fullPath;
  };
  return {
    fileName: basename(plainPath(traceFile)),
    async list(path, options) {
      const folder = await reach(path);
      const entries = folder
        ? await readdir(folder, { ...options, withFileTypes: true }).catch(() => [])
        : [];
      const files = entries
        .filter((entry) => entry.isFile() || entry.isSymbolicLink())
        .map((entry) => plainPath(join(entry.parentPath, entry.name)));
      return [...new Set(files)]
        .map((file) => relative(dirname(traceFile), file).replaceAll(sep, '/'))
        .sort();
    },
    async firstRecord(path) {
      const file = await reach(path);
      return file === undefined ? undefined : findInHead(file, () => true);
    },
  };
}
