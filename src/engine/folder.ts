import { readdir } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import type { Folder } from '../core/formats/format';
import { findInHead } from './file-head';

/** A run that is filed by day has side files under other days. */
const DAY_FOLDER = /(?<=[\\/]\w*sessions)[\\/]\d{4}[\\/]\d\d[\\/]\d\d$/;

/** The full path of a side file. Undefined outside the trace's folder, since a trace can name any path. */
export function resolveBeside(traceFile: string, path: string): string | undefined {
  const folder = dirname(traceFile);
  const fullPath = join(folder, path);
  const steps = relative(folder.replace(DAY_FOLDER, ''), fullPath);
  return steps.split(sep)[0] === '..' || isAbsolute(steps) || path.includes('\0') ? undefined : fullPath;
}

export function folderOf(traceFile: string): Folder {
  return {
    fileName: basename(traceFile),
    async list(path, options) {
      const folder = resolveBeside(traceFile, path);
      const entries = folder
        ? await readdir(folder, { ...options, withFileTypes: true }).catch(() => [])
        : [];
      const files = entries
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name));
      return files.map((file) => relative(dirname(traceFile), file).replaceAll(sep, '/')).sort();
    },
    async firstRecord(path) {
      const file = resolveBeside(traceFile, path);
      return file === undefined ? undefined : findInHead(file, () => true);
    },
  };
}
