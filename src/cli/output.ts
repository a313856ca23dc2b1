import { explainWriteError } from '../engine/file-errors';
import { forbidRestart } from './restart';

let isOpen = true;

/**
 * Called once, before the command starts. A reader such as `head` may close the pipe early, which is no failure. The
 * command goes on without printing, since its exit status and the files that it writes must not depend on the reader.
 */
export function guardOutput(fail: (error: unknown) => void): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (isOpen && error.code !== 'EPIPE') fail(explainWriteError(error, 'standard output'));
    isOpen = false;
  });
  // With `2>&1` it closes too, and there is nowhere left to say so.
  process.stderr.on('error', () => {});
}

/** For a command that prints as it goes, and has no reason to go on unread. */
export function onOutputClosed(listener: () => void): void {
  process.stdout.on('error', listener);
}

export function print(text: string, onWritten?: () => void): void {
  forbidRestart();
  if (isOpen) process.stdout.write(text, onWritten);
  else onWritten?.();
}

/** Waits for the reader after each piece. Node would otherwise keep all that a slow reader has not taken. */
export async function printInTurn(pieces: Iterable<string>): Promise<void> {
  for (const piece of pieces) {
    await new Promise<void>((written) => print(piece, () => written()));
    if (!isOpen) return;
  }
}
