import { remember } from '../../basics/remember';
import { finalCallOf, type Action, type Activity, type FileRead } from './actions';

/** After ten public compactions, the next fifteen calls added less than a tenth to what these read again. */
export const CALLS_AFTER_COMPACTION = 15;
/** A guess, which keeps the search linear. */
const MOST_READS_OF_A_FILE = 16;

export function covers(read: FileRead, other: FileRead): boolean {
  return read.firstLine <= other.firstLine && read.lastLine >= other.lastLine;
}

export function overlaps(read: FileRead, other: FileRead): boolean {
  return read.firstLine <= other.lastLine && read.lastLine >= other.firstLine;
}

/** The files that an action changed, as far as its call names them. */
export function filesWrittenBy({ effect, outcome, tool }: Action): readonly string[] {
  return effect === 'edit' && outcome === 'done' ? tool.paths : [];
}

/** The reads, soon after a compaction, of lines that it dropped. `compactedAt` is the first call after it. */
export function readsAfterCompaction({
  thread,
  fileReads,
}: Activity): (FileRead & { compactedAt: number })[] {
  const compactions = thread.calls
    .filter(({ isAfterCompaction }) => isAfterCompaction)
    .map(({ index }) => index);
  if (compactions.length === 0) return [];
  const earlier = new Map<string, FileRead[]>();
  const again: (FileRead & { compactedAt: number })[] = [];
  let passed = 0;
  for (const read of fileReads) {
    const { callIndex } = read.action;
    while ((compactions[passed] ?? Infinity) < callIndex) passed++;
    const compactedAt = compactions[passed - 1] ?? -Infinity;
    const reads = remember(earlier, read.path, () => []);
    const isDropped = (old: FileRead): boolean =>
      finalCallOf(old.action.result) === compactedAt - 1 && overlaps(old, read);
    if (
      callIndex - compactedAt <= CALLS_AFTER_COMPACTION &&
      reads.slice(-MOST_READS_OF_A_FILE).some(isDropped)
    )
      again.push({ ...read, compactedAt });
    reads.push(read);
  }
  return again;
}
