import { InputError } from '../../core/basics/input-error';
import { MOST_HELD_BYTES, MOST_HELD_WORDS } from './unpack';

/** In the place of a path. No other file has this name, since all others are named in full. */
export const STANDARD_INPUT = '-';

// A process has one standard input, which can be read once.
let taken: { reading: Promise<Buffer>; content?: Buffer } | undefined;

/** All of it, however often it is asked for. */
export async function readStandardInput(): Promise<Buffer> {
  const own = (taken ??= { reading: readToEnd() });
  return (own.content = await own.reading);
}

/** Undefined while it is untouched. `content` is there once it has been read to its end. */
export function takenStandardInput(): { content?: Buffer } | undefined {
  return taken;
}

async function readToEnd(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let sizeBytes = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((sizeBytes += chunk.length) > MOST_HELD_BYTES)
      throw new InputError(`standard input: it is larger than ${MOST_HELD_WORDS}. Save it to a file first.`);
  }
  return Buffer.concat(chunks);
}
