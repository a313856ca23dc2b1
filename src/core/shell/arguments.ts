import type { ShellCommand } from '../model/tool-fact';

/** Options that take the next word as their value, from each program's manual. */
const VALUE_OPTIONS = new Map<string, string[]>([
  ['git', ['-C', '-c', '-m', '--message', '-F', '--author', '--git-dir', '--work-tree']],
  ['head', ['-n', '-c']],
  ['tail', ['-n', '-c']],
  ['sed', ['-e', '-f']],
]);

/** The words that are neither options nor their values. */
export function operandsOf({ program, args }: Pick<ShellCommand, 'program' | 'args'>): string[] {
  const valueOptions = VALUE_OPTIONS.get(program);
  return args.filter((arg, index) => !arg.startsWith('-') && !valueOptions?.includes(args[index - 1] ?? ''));
}
