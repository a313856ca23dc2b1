import { InputError } from '../core/basics/input-error';

const READ_CAUSES = new Map([
  ['ENOENT', 'there is no such file.'],
  ['ENOTDIR', 'there is no such file.'],
  ['EISDIR', 'this is a folder, not a file.'],
  ['EACCES', 'permission to read it was denied.'],
  ['EPERM', 'permission to read it was denied.'],
]);
const WRITE_CAUSES = new Map([
  ['ENOENT', 'its folder does not exist.'],
  ['ENOTDIR', 'its folder does not exist.'],
  ['EISDIR', 'this is a folder, not a file.'],
  ['EACCES', 'permission to write it was denied.'],
  ['EPERM', 'permission to write it was denied.'],
  ['ENOSPC', 'the disk is full.'],
]);

/** Puts an error of the file system into words. Any other error is given back as it is. */
export function explainFileError(error: unknown, file: string): unknown {
  return explain(error, file, READ_CAUSES, 'read');
}

/** The same, for a file that was to be written. */
export function explainWriteError(error: unknown, file: string): unknown {
  return explain(error, file, WRITE_CAUSES, 'written');
}

function explain(error: unknown, file: string, causes: Map<string, string>, deed: string): unknown {
  if (!(error instanceof Error) || !('syscall' in error)) return error;
  const { code = '' } = error as NodeJS.ErrnoException;
  return new InputError(`${file}: ${causes.get(code) ?? `it could not be ${deed} (${code}).`}`);
}
