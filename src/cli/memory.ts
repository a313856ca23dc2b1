import { takenStandardInput } from '../engine/read/standard-input';
import { attempt } from '../engine/attempt';
import { UNUSABLE_INPUT_STATUS } from './exit-status';

// A process that runs out of memory prints V8's dump and aborts, and nothing in it can catch that. So a
// command that may come near the limit starts again as a child, whose dump this process puts into a
// sentence. Other commands pay for no second process.

/** Set in the child. It holds the parent's process id. */
const PARENT_VARIABLE = 'CTXPROF_PARENT_PID';
/** The child's own messages go here, and only V8 writes to its standard error. */
const MESSAGE_DESCRIPTOR = 3;
const MB = 2 ** 20;
/** The heap's limit includes this much for new objects, which cannot hold a trace. */
const YOUNG_BYTES = 48 * MB;
/** Of the limit. A guess, which leaves the analysis more room than the reading took. */
const MOST_SHARE = 0.4;
/** Parsed, a list of empty objects takes about 20 times its text. Blocks are made beside it. */
const MOST_GROWTH_IN_PARSING = 40;
/** No default limit is near this, so a small run does not pay for loading `node:v8` to ask. */
const ALWAYS_SAFE_BYTES = 64 * MB;
/** Under a limit that the user set this low, one step between two checks can fill the heap. */
const LOW_LIMIT_BYTES = 1024 * MB;
const CHECK_EVERY_MS = 100;

let mayRestart = false;

/** Called once, before the command starts. */
export function guardMemory(): void {
  const parentId = Number(process.env[PARENT_VARIABLE]);
  if (parentId) return actAsChild(parentId);
  mayRestart = true;
  const options = `${process.env.NODE_OPTIONS} ${process.execArgv.join(' ')}`;
  if (/max.old.space/.test(options) && limitBytes() <= LOW_LIMIT_BYTES) restartAsChild();
  setInterval(() => restartIfShort(0), CHECK_EVERY_MS).unref();
}

/** Takes a read's progress, in which `pendingBytes` are about to be parsed in one step. The timer sees to small steps. */
export function checkMemory(_readBytes: number, pendingBytes = 0): void {
  if (pendingBytes > MB) restartIfShort(pendingBytes);
}

function restartIfShort(pendingBytes: number): void {
  if (!mayRestart) return;
  const neededBytes = process.memoryUsage().heapUsed / MOST_SHARE + pendingBytes * MOST_GROWTH_IN_PARSING;
  if (neededBytes > ALWAYS_SAFE_BYTES / MOST_SHARE && neededBytes > limitBytes()) restartAsChild();
}

/** Once something has been printed, a second start would print it again. */
export function forbidRestart(): void {
  mayRestart = false;
}

function limitBytes(): number {
  return process.getBuiltinModule('node:v8').getHeapStatistics().heap_size_limit - YOUNG_BYTES;
}

/** It waits in place, so that the work which this process had begun never goes on. */
function restartAsChild(): void {
  const taken = takenStandardInput();
  if (taken && !taken.content) return;
  const { status, signal, stderr } = process
    .getBuiltinModule('node:child_process')
    .spawnSync(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
      env: { ...process.env, [PARENT_VARIABLE]: String(process.pid) },
      stdio: [taken ? 'pipe' : 0, 1, 'pipe', 2],
      input: taken?.content,
      encoding: 'utf8',
    });
  const failure = failureOf(stderr, signal);
  if (status === null || failure)
    process.stderr.write(`ctxprof: ${failure ?? `it was ended by ${signal}.`}\n`);
  else process.stderr.write(stderr);
  process.exit(failure ? UNUSABLE_INPUT_STATUS : (status ?? UNUSABLE_INPUT_STATUS));
}

function failureOf(dump: string, signal: NodeJS.Signals | null): string | undefined {
  if (signal === 'SIGKILL') return 'the system ended it, as it does when the machine runs out of memory.';
  if (!/out of memory|invalid (table |array )?(size|length)/i.test(dump)) return undefined;
  const megabytes = Math.round(limitBytes() / MB);
  return `the input needs more than the ${megabytes} MB of memory that Node.js allows. Give it more with NODE_OPTIONS=--max-old-space-size=${2 * megabytes}.`;
}

function actAsChild(parentId: number): void {
  delete process.env[PARENT_VARIABLE];
  const [tty, fs] = [process.getBuiltinModule('node:tty'), process.getBuiltinModule('node:fs')];
  const messages = tty.isatty(MESSAGE_DESCRIPTOR)
    ? new tty.WriteStream(MESSAGE_DESCRIPTOR)
    : fs.createWriteStream('', { fd: MESSAGE_DESCRIPTOR });
  Object.defineProperty(process, 'stderr', { value: messages });
  // The parent cannot pass on a signal while it waits, and `--watch` would outlive it.
  setInterval(() => attempt(() => process.kill(parentId, 0)) ?? process.exit(), CHECK_EVERY_MS).unref();
}
