import type { Command } from 'commander';
import { InputError } from '../core/basics/input-error';
import { plural } from '../core/wording/quantities';
import type { RunScan, ScanOptions } from '../engine/profile/run-scan';
import { loadSettings } from '../engine/settings/settings-file';
import { tracePath } from './load';
import { checkMemory } from './memory';
import { runQueryHere } from './newest-run';

export interface RunOptions {
  all?: boolean;
  index: boolean;
}

/** The argument and the options that say which runs to read. */
export function addRunOptions(command: Command): Command {
  return command
    .argument('[path...]', "traces, and folders to search (default: this folder's agent runs)")
    .option('--all', 'the runs of every project on this machine')
    .option('--no-index', 'read every trace, and neither use nor write the index of summaries');
}

/** Reads the runs that the command names. It fails only where there is not one. */
export async function scanRuns(
  paths: string[],
  { all, index }: RunOptions,
  more: Pick<ScanOptions, 'sinceDay' | 'onRows'> = {},
): Promise<RunScan> {
  if (all && paths.length > 0) throw new InputError('Give either --all or paths.');
  const { RunScan } = await import('../engine/profile/run-scan');
  const source =
    paths.length > 0 ? { paths: paths.map(tracePath) } : { ...runQueryHere(Infinity), isEverywhere: all };
  const scan: RunScan = new RunScan(source, {
    ...more,
    settings: loadSettings(process.cwd()),
    usesIndex: index,
    onProgress: checkMemory,
    onRead: () => showProgress(`Read ${scan.doneCount} of ${plural(scan.files.length, 'file')}`),
  });
  await scan.read();
  showProgress('');
  if (scan.hasRuns || scan.hasOlderFiles) return scan;
  if (scan.unread.length > 0) throw new InputError(scan.unread.map(({ message }) => message).join('\n'));
  const subject =
    'folders' in source && !all
      ? `${source.folders[0]}: no run was found for this folder`
      : 'no run was found';
  throw new InputError([`${subject}. These folders were searched:`, ...scan.searched].join('\n  '));
}

/** Each call replaces the words before. */
function showProgress(words: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r${words}\x1b[K`);
}
