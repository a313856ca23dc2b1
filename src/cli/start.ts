import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { attempt } from '../engine/attempt';
import { fewCoreOptions } from '../protocol/node-options';
import { guardMemory } from './memory';
import { prepareRestart, restartAsChild } from './restart';

// What is decided before the commands are loaded, since a second start loads them again.

/** Measured on two cores: on less, a second start costs about as much as Node's options save. */
const LEAST_LARGE_BYTES = 12 * 2 ** 20;

function isLargeFile(path: string): boolean {
  return (attempt(() => statSync(path, { throwIfNoEntry: false }))?.size ?? 0) >= LEAST_LARGE_BYTES;
}

function restartForSpeed(args: string[]): void {
  if (!args.some(isLargeFile)) return;
  const options = fewCoreOptions(availableParallelism());
  if (options.length > 0) restartAsChild(options);
}

prepareRestart();
restartForSpeed(process.argv.slice(2));
guardMemory();
void import('./main');
