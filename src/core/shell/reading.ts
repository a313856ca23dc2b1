import type { Effect, LineRange, ShellCommand, ToolFact } from '../model/tool-fact';
import { operandsOf } from './arguments';
import { commandsOf, type ParsedLines } from './parse';

// Tells the commands that only read from those that may do anything.

const SEARCHERS = new Set(['rg', 'grep', 'find']);
const READERS = new Set(
  'cat head tail nl rg grep ls wc tree pwd cd echo sort uniq cut awk jq stat'.split(' '),
);
const READING_GIT_COMMANDS = new Set('log diff show status grep blame ls-files rev-parse'.split(' '));
/** Most lines fail this test of their first words, and so are never parsed. */
const MAY_ONLY_READ = new RegExp(
  `^(?:cd \\S+ && )?(?!cd \\S+ &&)(?:${[...READERS, 'sed -n', 'find', `git (?:-C|${[...READING_GIT_COMMANDS].join('|')})`].join('|')})(?: |$)`,
);
const FILE_PRINTERS = new Set(['cat', 'nl', 'sed']);
const SED_LINES = /^(\d+),(\d+)p$/;

/** The effect of a call, with a look at its command: `cat` reads, `rg` searches and `sleep` waits. */
export function effectOf(fact: ToolFact, parsed?: ParsedLines): Effect {
  const { effect, command } = fact;
  if (effect !== 'run' || command === undefined) return effect;
  if (command.includes('sleep ') && commandsOf(fact, parsed).some(({ program }) => program === 'sleep'))
    return 'wait';
  if (!MAY_ONLY_READ.test(command)) return 'run';
  const commands = commandsOf(fact, parsed);
  if (commands.length === 0 || !commands.every(onlyReads)) return 'run';
  return commands.some(searches) ? 'search' : 'read';
}

function onlyReads(command: ShellCommand): boolean {
  const { program, args, outputFiles } = command;
  if (outputFiles.length > 0) return false;
  if (program === 'sed') return args[0] === '-n' && !args.includes('-i');
  if (program === 'find') return !args.some((arg) => /^-(?:delete|exec)/.test(arg));
  return program === 'git' ? READING_GIT_COMMANDS.has(operandsOf(command)[0] ?? '') : READERS.has(program);
}

function searches(command: ShellCommand): boolean {
  return SEARCHERS.has(command.program === 'git' ? (operandsOf(command)[0] ?? '') : command.program);
}

/** The one file that a reading command prints, as `cat a`, `sed -n 1,9p a` and `nl a | sed -n 1,9p` do. */
export function printedFileOf(fact: ToolFact): { path: string; lines: LineRange | undefined } | undefined {
  const commands = commandsOf(fact);
  const { 0: first, 1: filter } = commands;
  if (!first || commands.length > 2 || !FILE_PRINTERS.has(first.program)) return undefined;
  if (filter && (first.program === 'sed' || filter.program !== 'sed')) return undefined;
  const sed = first.program === 'sed' ? first : filter;
  const sedWords = sed ? operandsOf(sed) : [];
  const paths = sedWords.slice(1).concat(first === sed ? [] : operandsOf(first));
  const { 0: path } = paths;
  if (!path || path.includes('*') || paths.length > 1) return undefined;
  if (!sed) return { path, lines: undefined };
  const range = SED_LINES.exec(sedWords[0] ?? '');
  return range ? { path, lines: { first: Number(range[1]), last: Number(range[2]) } } : undefined;
}
