import { isAbsolute, join, normalize } from 'pathe';

/** Files beyond this are refused. It is twice the 4 MiB at which Claude Code skips an instruction file. */
export const MOST_FILE_BYTES = 8 * 2 ** 20;

export interface FolderEntry {
  name: string;
  /** A link to a folder is not one. */
  isFolder: boolean;
}

/** All that the core may do with files. Paths are absolute, with forward slashes. */
export interface Disk {
  /** Follows links. Undefined for anything but a plain file or a folder. */
  kindOf: (path: string) => 'file' | 'folder' | undefined;
  realPath: (path: string) => string;
  /** Sorted by name. Empty where there is no such folder. */
  list: (folder: string) => FolderEntry[];
  /** With the editor's unsaved changes. Throws an `InputError` where it cannot be read. */
  read: (file: string) => string;
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** Where a path that a file names leads. The `resolve` of pathe would take the host off a Windows network path. */
export function pathFrom(folder: string, path: string): string {
  return isAbsolute(path) ? normalize(path) : join(folder, path);
}

/** For a path that is already normal, and far quicker than joining. */
export function pathIn(folder: string, name: string): string {
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}
