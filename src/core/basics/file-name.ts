/** A trace may come from another system, so either slash ends a folder's name. */
export function fileNameOf(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

export function relativeTo(folder: string, path: string): string {
  const isInside = folder !== '' && path.startsWith(folder) && /[\\/]/.test(path.charAt(folder.length));
  return isInside ? path.slice(folder.length + 1) : path;
}

/** With the separator before it, and a range of lines after it. */
export const FILE_NAME_AT_END = /[\\/][^\\/\s]{0,40}\.\w{1,8}(?::[\d-]+)?$/;

/** For a path with forward slashes. A look at a Windows share would contact whatever host a trace names. */
export function isOnShare(path: string): boolean {
  return path.startsWith('//');
}
