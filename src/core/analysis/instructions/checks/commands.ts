import type { ShellCommand } from '../../../model/tool-fact';
import { operandsOf, optionsOf } from '../../../shell/arguments';
import { ANY_LINT, ANY_TESTS } from './check';

// Holds the words of a rule against a parsed command.

const SAME_PROGRAM: [RegExp, string][] = [
  [/^pip3(?:\.\d+)?$/, 'pip'],
  [/^apt-get$/, 'apt'],
];
const SAME_OPTION = new Map([
  ['--force', '-f'],
  ['--recursive', '-r'],
  ['-R', '-r'],
  ['--global', '-g'],
]);
const RUNS_TESTS = /^(?:pytest|jest|vitest|rspec|mocha|phpunit|tox|nox|ctest|unittest|playwright)$/;
const TASK_RUNNERS =
  /^(?:npm|pnpm|yarn|bun|deno|go|cargo|make|just|mise|task|dotnet|mvn|gradlew?|mix|swift)$/;
/** Anything that may run the checks under another name. */
const MAY_RUN: Record<string, RegExp> = {
  [ANY_TESTS]: /test|spec|jest|mocha|tox|check|verify|validate|preflight|\bci\b|\ball\b/i,
  [ANY_LINT]: /lint|ruff|clippy|flake8|biome|vet|check|verify|validate|preflight|pre-commit|\bci\b|\ball\b/i,
};
/** These only show the words that they are given, or look for them. */
const QUOTING_PROGRAMS = new Set(['echo', 'printf', 'grep', 'rg', 'man', 'which', 'type', 'command']);

function programOf(name: string): string {
  return SAME_PROGRAM.find(([pattern]) => pattern.test(name))?.[1] ?? name;
}

/** `npm run test` is `npm test`, and `npm i` is `npm install`. */
function comparable(program: string, operands: string[]): string[] {
  if (!/^(?:npm|pnpm|yarn|bun)$/.test(program)) return operands;
  return operands
    .filter((word, index) => word !== 'run' || index > 0 || operands.length === 1)
    .map((word) => (word === 'i' ? 'install' : word));
}

/** `-rf` is `-r` and `-f`, and `--force` is `-f`. */
function optionSet(options: string[]): Set<string> {
  const single = options.flatMap((option) =>
    /^-[a-zA-Z]{2,3}$/.test(option)
      ? option
          .slice(1)
          .split('')
          .map((letter) => `-${letter}`)
      : [option.replace(/=.*/, '')],
  );
  return new Set(single.map((option) => SAME_OPTION.get(option) ?? option));
}

/** The command starts the program with the sub-command, and has all the other words and options. */
export function isCommand(command: ShellCommand, [program = '', ...words]: string[]): boolean {
  if (program === ANY_TESTS) return runsTests(command);
  const isProgram =
    program === ''
      ? !QUOTING_PROGRAMS.has(command.program)
      : programOf(command.program) === programOf(program.replace(/^.*\//, ''));
  if (!isProgram) return false;
  // `-f` is `--force` to git, and a file or "follow" to other programs.
  if (program === '' && command.program !== 'git')
    return words.every(
      (word) => !/^-\w$/.test(word) && command.args.some((arg) => arg.split('=')[0] === word),
    );
  const wanted = comparable(program, operandsOf({ program, args: words }));
  const operands = comparable(command.program, operandsOf(command));
  // `make lint test` has two targets, but `git stash push` is no `git push`.
  if (wanted[0] !== undefined && operands[0] !== wanted[0] && program !== 'make') return false;
  const options = optionSet(optionsOf(command));
  if (operands[0] === 'push' && operands.some((operand) => operand.startsWith('+'))) options.add('-f');
  return (
    wanted.every((word) => operands.includes(word)) &&
    [...optionSet(optionsOf({ program, args: words }))].every((option) => options.has(option))
  );
}

/** For a command that must have come first, where a wider reading accuses less. */
export function mayBeCommand(command: ShellCommand, words: string[]): boolean {
  const mayRun = MAY_RUN[words[0] ?? ''];
  if (!mayRun)
    return isCommand(
      command,
      words.filter((word) => (!word.startsWith('-') && !word.startsWith('.')) || word === words[0]),
    );
  return (
    command.program !== 'git' &&
    !QUOTING_PROGRAMS.has(command.program) &&
    mayRun.test([command.program, ...command.args].join(' '))
  );
}

/** It may do the job of these words under another name, as `make test` may run `pytest`, or a script anything. */
export function mayStandFor(command: ShellCommand, words: string[]): boolean {
  return (
    /\.(?:ba)?sh$/.test(/^(?:ba)?sh$/.test(command.program) ? (command.args[0] ?? '') : command.program) ||
    Object.entries(MAY_RUN).some(
      ([kind, pattern]) => pattern.test(words.join(' ')) && mayBeCommand(command, [kind]),
    )
  );
}

function runsTests(command: ShellCommand): boolean {
  const { program } = command;
  return (
    RUNS_TESTS.test(program) ||
    (TASK_RUNNERS.test(program) && /^test(?::|$)/.test(comparable(program, operandsOf(command))[0] ?? ''))
  );
}

/** It only asks about the program, or says what it would do. */
export function isHarmless(command: ShellCommand): boolean {
  const { program, args } = command;
  if (args.some((arg) => /^--(?:help|version|dry-run)/.test(arg))) return true;
  if (args.length === 1 && /^(?:-[vVh]|version|help)$/.test(args[0] ?? '')) return true;
  if (program !== 'git' && program !== 'make') return false;
  const operands = operandsOf(command).join(' ');
  const options = optionSet(optionsOf(command));
  if (program === 'make') return options.has('-n');
  return (
    ['-h', '--abort', '--list'].some((option) => options.has(option)) ||
    (options.has('-n') && /^(?:push|clean|add|rm|mv)\b/.test(operands)) ||
    (options.has('-l') && operands.startsWith('tag')) ||
    /^(?:stash (?:list|show)|worktree list|(?:tag|branch|remote)$)/.test(operands)
  );
}

export function lineOf({ program, args }: ShellCommand): string {
  return [program, ...args].join(' ');
}
