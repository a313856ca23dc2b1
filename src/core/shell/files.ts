import type { ShellCommand } from '../model/tool-fact';
import { operandsOf } from './arguments';

/** What a command does to one file, as far as its words tell. */
export interface FileUse {
  /** `write` replaces the file, and `redirect` sends a program's output to it. */
  act: 'read' | 'change' | 'write' | 'redirect' | 'delete' | 'stage';
  path: string;
}

const PRINTERS = new Set([
  'cat',
  'head',
  'tail',
  'less',
  'more',
  'nl',
  'bat',
  'strings',
  'xxd',
  'source',
  '.',
]);
/** Their first operand is a pattern or a program, unless an option gives that. */
const FILTERS = new Set(['grep', 'rg', 'sed', 'awk', 'jq', 'perl']);
/** What these send to a file is its new text, and no log. */
const WRITERS = new Set(['cat', 'echo', 'printf', 'sed', 'awk', 'jq']);

export function fileUsesOf(command: ShellCommand): FileUse[] {
  const { program, args, outputFiles, inputFiles, isAppending } = command;
  const as = (act: FileUse['act'], paths: string[]): FileUse[] => paths.map((path) => ({ act, path }));
  const output = WRITERS.has(program) ? (isAppending ? 'change' : 'write') : 'redirect';
  const uses = [...as(output, outputFiles), ...as('read', inputFiles)];
  const operands = operandsOf(command).filter(Boolean);
  const [subCommand, ...others] = operands;
  if (PRINTERS.has(program)) return [...uses, ...as('read', operands)];
  if (FILTERS.has(program)) {
    const isInPlace =
      (program === 'sed' || program === 'perl') && args.some((arg) => /^-[nEpr0]*i|^--in-place/.test(arg));
    const files = args.includes('-e') || args.includes('-f') ? operands : others;
    return [...uses, ...as(isInPlace ? 'change' : 'read', files)];
  }
  if (program === 'rm' || program === 'unlink') return [...uses, ...as('delete', operands)];
  if (program === 'mv' || program === 'truncate') return [...uses, ...as('change', operands)];
  if (program === 'cp') return args.includes('-t') ? uses : [...uses, ...as('write', others.slice(-1))];
  if (program === 'touch') return [...uses, ...as('write', operands)];
  if (program === 'tee')
    return [...uses, ...as(command.input === undefined ? 'redirect' : 'write', operands)];
  if (program !== 'git' || args.includes('--cached')) return uses;
  const act =
    subCommand === 'rm'
      ? 'delete'
      : subCommand === 'mv'
        ? 'change'
        : subCommand === 'add'
          ? 'stage'
          : undefined;
  return act ? [...uses, ...as(act, others)] : uses;
}
