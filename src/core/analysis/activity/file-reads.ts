import type { Action, FileRead } from './actions';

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
