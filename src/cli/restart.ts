import { writeFileSync } from 'node:fs';
import { Writable } from 'node:stream';
import { takenStandardInput } from '../engine/read/standard-input';
import { attempt } from '../engine/attempt';
import { UNUSABLE_INPUT_STATUS } from './exit-status';

// Starts the command again as a child, with the same input, output and exit status. The child can have other options
// for Node, and this process can put V8's dump into a sentence if the child runs out of memory.

/** Set in the child. It holds the parent's process id. */
const PARENT_VARIABLE = 'CTXPROF_PARENT_PID';
/** The child's own messages go here, and only V8 writes to its standard error. */
const MESSAGE_DESCRIPTOR = 3;
/** Such a path, as a shell makes for `<(…)`, would lead nowhere in a child. */
const OWN_DESCRIPTOR = /\/(?:dev|proc\/self)\/(?:fd\/|stderr)/;
const MB = 2 ** 20;
/** The heap's limit includes this much for new objects, which cannot hold a trace. */
const YOUNG_BYTES = 48 * MB;
const CHECK_EVERY_MS = 100;

let isAllowed = false;

/** Called once, before the command starts. */
export function prepareRestart(): void {
  const parentId = Number(process.env[PARENT_VARIABLE]);
  if (parentId) actAsChild(parentId);
  else isAllowed = !process.argv.slice(2).some((arg) => OWN_DESCRIPTOR.test(arg));
}

export function mayRestart(): boolean {
  return isAllowed;
}

/** Once something has been printed, a second start would print it again. */
export function forbidRestart(): void {
  isAllowed = false;
}

export function heapLimitBytes(): number {
  return process.getBuiltinModule('node:v8').getHeapStatistics().heap_size_limit - YOUNG_BYTES;
}

/** It waits in place, so that the work which this process had begun never goes on. */
export function restartAsChild(nodeOptions: string[] = []): void {
  const taken = takenStandardInput();
  if (!isAllowed || (taken && !taken.content)) return;
  const { status, signal, stderr } = process
    .getBuiltinModule('node:child_process')
    .spawnSync(process.execPath, [...nodeOptions, ...process.execArgv, ...process.argv.slice(1)], {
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
  const megabytes = Math.round(heapLimitBytes() / MB);
  return `the input needs more than the ${megabytes} MB of memory that Node.js allows. Give it more with NODE_OPTIONS=--max-old-space-size=${2 * megabytes}.`;
}

function actAsChild(parentId: number): void {
  delete process.env[PARENT_VARIABLE];
  Object.defineProperty(process, 'stderr', { value: messageStream() });
  // The parent cannot pass on a signal while it waits, and `--watch` would outlive it.
  setInterval(() => attempt(() => process.kill(parentId, 0)) ?? process.exit(), CHECK_EVERY_MS).unref();
}

/** It writes at once, so that messages keep their place among the output, and an exit loses none. */
function messageStream(): Writable {
  const tty = process.getBuiltinModule('node:tty');
  if (tty.isatty(MESSAGE_DESCRIPTOR)) return new tty.WriteStream(MESSAGE_DESCRIPTOR);
  return new Writable({
    write(chunk: Buffer, _encoding, done) {
      attempt(() => writeFileSync(MESSAGE_DESCRIPTOR, chunk));
      done();
    },
  });
}
