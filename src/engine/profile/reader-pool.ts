import { fork, type ChildProcess } from 'node:child_process';
import { availableParallelism, constants, setPriority } from 'node:os';
import { fileURLToPath } from 'node:url';
import { sum } from '../../core/basics/sums';
import { attempt } from '../attempt';
import type { ReadOptions } from '../read/trace-reading';
import type { FileJob, FileResult } from './read-file';

export interface PoolOptions extends ReadOptions {
  /** Reads nothing in this process, and gives way to the user's other work. */
  isBackground?: boolean;
}

/** Starting a process and warming it up takes about as long as reading this much. */
const BYTES_PER_PROCESS = 16 * 2 ** 20;
/** Each takes 150 MB or more. */
const MOST_PROCESSES = 8;

/** Reads the files in their order, on every core where that pays. `onResult` is called as each one ends. */
export async function readFiles(
  jobs: FileJob[],
  onResult: (result: FileResult, job: FileJob) => void,
  options: PoolOptions,
): Promise<void> {
  if (jobs.length === 0) return;
  const wanted = Math.ceil(sum(jobs.map(({ sizeBytes }) => sizeBytes)) / BYTES_PER_PROCESS);
  const count = Math.max(1, Math.min(wanted, jobs.length, availableParallelism(), MOST_PROCESSES));
  // A pipe or standard input has no size, and only this process can read it.
  const isOwn = ({ sizeBytes }: FileJob): boolean =>
    sizeBytes === 0 || (count === 1 && !options.isBackground);
  if (jobs.some(isOwn)) {
    const reader = new (await import('./read-file')).FileReader(options);
    for (const job of jobs.filter(isOwn)) onResult(await reader.read(job), job);
  }
  const queue = jobs.filter((job) => !isOwn(job)).values();
  await Promise.all(Array.from({ length: count }, () => work(queue, onResult, options)));
}

async function work(
  queue: Iterable<FileJob>,
  onResult: (result: FileResult, job: FileJob) => void,
  { signal, isBackground }: PoolOptions,
): Promise<void> {
  let child: ChildProcess | undefined;
  const stop = (): void => void child?.kill();
  signal?.addEventListener('abort', stop);
  try {
    for (const job of queue) {
      signal?.throwIfAborted();
      if (!child?.connected) child = start(isBackground);
      const result = await ask(child, job);
      signal?.throwIfAborted();
      onResult(result, job);
    }
  } finally {
    signal?.removeEventListener('abort', stop);
    // A process that was waited for counts in the time and memory that the system reports of this one.
    if (child?.connected) await new Promise((resolve) => child?.once('exit', resolve).kill());
  }
}

function start(isBackground = false): ChildProcess {
  // Its output is dropped, so that a crash report cannot put a trace's text into a log.
  const child = fork(fileURLToPath(new URL('profile-reader.js', import.meta.url)), {
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    execArgv: [],
  });
  const { pid } = child;
  if (isBackground && pid) attempt(() => setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL));
  return child.on('error', () => {});
}

function ask(child: ChildProcess, job: FileJob): Promise<FileResult> {
  return new Promise((resolve) => {
    const failure = `${job.file}: the process that read it stopped, perhaps because it ran out of memory.`;
    const fail = (): void => resolve({ runs: [], files: [job.file], failure });
    child.once('disconnect', fail).once('message', (result: FileResult) => {
      child.off('disconnect', fail);
      resolve(result);
    });
    child.send(job, (error) => error && fail());
  });
}
