import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { plainText } from '../../core/basics/plain-text';
import type { FileChange } from '../../core/views/apply';
import { colors } from '../colors';
import { showPath } from '../terminal';

const NO_FILE = '/dev/null';
const PAINTS: Record<string, (text: string) => string> = {
  '+': colors.green,
  '-': colors.red,
  '@': colors.dim,
};

/** In the unified format, without the lines around a change: settings may hold keys, and this may be pasted or logged. */
export function diffOf({ file, before, after }: FileChange): string {
  const nameOf = (text: string | null): string => (text === null ? NO_FILE : showPath(file));
  return createTwoFilesPatch(nameOf(before), nameOf(after), before ?? '', after ?? '', undefined, undefined, {
    context: 0,
    headerOptions: FILE_HEADERS_ONLY,
  });
}

export function diffLines(diff: string): string[] {
  return plainText(diff)
    .trimEnd()
    .split('\n')
    .map((line) => PAINTS[line.charAt(0)]?.(line) ?? line);
}
