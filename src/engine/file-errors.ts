import { InputError } from '../core/model/input-error';

const CAUSES = new Map([
  ['ENOENT', 'there is no such file.'],
  ['ENOTDIR', 'there is no such file.'],
  ['EISDIR', 'this is a folder, not a file.'],
  ['EACCES', 'permission to read it was denied.'],
  ['EPERM', 'permission to read it was denied.'],
]);

/** Puts an error of the file system into words. Any other error is given back as it is. */
export function explainFileError(error: unknown, file: string): unknown {
  if (!(error instanceof Error) || !('syscall' in error)) return error;
  const { code = '' } = error as NodeJS.ErrnoException;
  return new InputError(`${file}: ${CAUSES.get(code) ?? `it could not be read (${code}).`}`);
}
