import type { ShellCommand } from '../model/tool-fact';

const PIP_OPTIONS = ['-r', '--requirement', '-e', '-c', '-i', '--index-url', '-t', '--target'];
/** Options that take the next word as their value, from each program's manual. */
const VALUE_OPTIONS = new Map<string, string[]>([
  ['git', ['-C', '-c', '-m', '-am', '--message', '-F', '--author', '--git-dir', '--work-tree']],
  ['head', ['-n', '-c']],
  ['tail', ['-n', '-c']],
  ['sed', ['-e', '-f']],
  ['perl', ['-e']],
  ['awk', ['-F', '-v', '-f']],
  ['grep', ['-e', '-f', '-A', '-B', '-C', '-m', '--exclude', '--include', '--exclude-dir']],
  ['rg', ['-e', '-f', '-A', '-B', '-C', '-m', '-g', '--glob', '-t', '--type']],
  ['truncate', ['-s']],
  ['gh', ['-t', '--title', '-b', '--body', '-R', '--repo']],
  ['make', ['-C', '-f']],
  ['npm', ['-w', '--workspace', '--prefix', '--registry', '--omit', '--include', '--cache', '--loglevel']],
  ['pnpm', ['-F', '--filter', '-C', '--dir', '--registry']],
  ['yarn', ['--cwd']],
  ['pip', PIP_OPTIONS],
  ['pip3', PIP_OPTIONS],
  ['uv', [...PIP_OPTIONS, '--group', '--python']],
]);

/** The words that are neither options nor their values. */
export function operandsOf({ program, args }: Pick<ShellCommand, 'program' | 'args'>): string[] {
  const valueOptions = VALUE_OPTIONS.get(program);
  return args.filter((arg, index) => !arg.startsWith('-') && !valueOptions?.includes(args[index - 1] ?? ''));
}

export function optionsOf({ program, args }: Pick<ShellCommand, 'program' | 'args'>): string[] {
  const valueOptions = VALUE_OPTIONS.get(program);
  return args.filter((arg, index) => arg.startsWith('-') && !valueOptions?.includes(args[index - 1] ?? ''));
}
