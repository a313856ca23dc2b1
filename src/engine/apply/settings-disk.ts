import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { refuse } from '../../core/basics/input-error';
import type { FileChange } from '../../core/views/apply';
import { attempt } from '../attempt';
import { explainFileError, explainWriteError } from '../file-errors';
import { MOST_SETTINGS_BYTES } from '../settings/agent-settings';

/** With its byte order mark, so that the text gives back the very bytes. Null where there is no such file. */
export function readExactly(file: string): string | null {
  try {
    if (!lstatSync(file, { throwIfNoEntry: false })) return null;
    if (!existsSync(file)) refuse(`${file}: it is a link that leads nowhere, so it was left alone.`);
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > MOST_SETTINGS_BYTES)
      refuse(`${file}: it is not a file of at most 1 MB, so it was left alone.`);
    const bytes = readFileSync(file);
    return (
      attempt(() => new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes)) ??
      refuse(`${file}: it is not UTF-8 text, so it was left alone.`)
    );
  } catch (error) {
    throw explainFileError(error, file);
  }
}

export function reversed({ file, before, after }: FileChange): FileChange {
  return { file, before: after, after: before };
}

/** Makes all of the changes, or none. */
export function writeChanges([first, ...rest]: FileChange[]): void {
  if (!first) return;
  write(first);
  try {
    writeChanges(rest);
  } catch (error) {
    write(reversed(first));
    throw error;
  }
}

/** It goes through a link, and keeps the file's mode and owner. */
function write({ file, before, after }: FileChange): void {
  if (readExactly(file) !== before)
    refuse(`${file}: it has changed since the diff was made, so it was left alone.`);
  try {
    // Putting a new file in its place would get around a file's protection.
    if (before !== null) accessSync(file, constants.W_OK);
    if (after === null) return remove(file);
    mkdirSync(dirname(file), { recursive: true });
    writeFileAtomic.sync(file, after);
  } catch (error) {
    throw explainWriteError(error, file);
  }
}

/** An agent's folder that is left empty goes too, since it is taken as a sign that the agent is used there. */
function remove(file: string): void {
  rmSync(file);
  if (/[\\/]\.(?:claude|codex|gemini)$/.test(dirname(file))) attempt(() => rmdirSync(dirname(file)));
}
