import { heapLimitBytes, mayRestart, restartAsChild } from './restart';

// A process that runs out of memory prints V8's dump and aborts, and nothing in it can catch that. So a
// command that may come near the limit starts again as a child.

const MB = 2 ** 20;
/** Of the limit. A guess, which leaves the analysis more room than the reading took. */
const MOST_SHARE = 0.4;
/** Parsed, a list of empty objects takes about 20 times its text. Blocks are made beside it. */
const MOST_GROWTH_IN_PARSING = 40;
/** No default limit is near this, so a small run does not pay for loading `node:v8` to ask. */
const ALWAYS_SAFE_BYTES = 64 * MB;
/** Under a limit that the user set this low, one step between two checks can fill the heap. */
const LOW_LIMIT_BYTES = 1024 * MB;
const CHECK_EVERY_MS = 100;

/** Called once, before the command starts. */
export function guardMemory(): void {
  const options = `${process.env.NODE_OPTIONS} ${process.execArgv.join(' ')}`;
  if (/max.old.space/.test(options) && heapLimitBytes() <= LOW_LIMIT_BYTES) restartAsChild();
  setInterval(() => restartIfShort(0), CHECK_EVERY_MS).unref();
}

/** Takes a read's progress, in which `pendingBytes` are about to be parsed in one step. The timer sees to small steps. */
export function checkMemory(_readBytes: number, pendingBytes = 0): void {
  if (pendingBytes > MB) restartIfShort(pendingBytes);
}

function restartIfShort(pendingBytes: number): void {
  if (!mayRestart()) return;
  const neededBytes = process.memoryUsage().heapUsed / MOST_SHARE + pendingBytes * MOST_GROWTH_IN_PARSING;
  if (neededBytes > ALWAYS_SAFE_BYTES / MOST_SHARE && neededBytes > heapLimitBytes()) restartAsChild();
}
