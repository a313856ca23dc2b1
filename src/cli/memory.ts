/** Not an `InputError`, which would only leave out the side file that was being read. */
export class OutOfMemory extends Error {}

const CHECK_EVERY_BYTES = 2 ** 21;
/** The heap's limit includes this much for new objects, which cannot hold a trace. */
const YOUNG_BYTES = 48 * 2 ** 20;
/** The analysis needs the rest. */
const MOST_SHARE = 0.75;

/** Takes a read's progress, and stops it before V8 would, which prints a dump and cannot be caught. */
export function memoryGuard(): (readBytes: number) => void {
  let checkedBytes = 0;
  return (readBytes) => {
    if (readBytes - checkedBytes < CHECK_EVERY_BYTES) return;
    checkedBytes = readBytes;
    // A small trace does not pay for loading it.
    const v8 = process.getBuiltinModule('node:v8');
    const limitBytes = v8.getHeapStatistics().heap_size_limit - YOUNG_BYTES;
    const oldSpaces = v8.getHeapSpaceStatistics().filter(({ space_name }) => !space_name.startsWith('new_'));
    if (oldSpaces.reduce((sum, space) => sum + space.space_used_size, 0) < limitBytes * MOST_SHARE) return;
    const megabytes = Math.round(limitBytes / 2 ** 20);
    throw new OutOfMemory(
      `the trace needs more than the ${megabytes} MB of memory that Node.js allows. Give it more with NODE_OPTIONS=--max-old-space-size=${2 * megabytes}.`,
    );
  };
}
