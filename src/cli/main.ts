import { resolve } from 'node:path';
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { InputError } from '../core/basics/input-error';
import { addAnalyzeCommand } from './commands/analyze';
import { addApplyCommand } from './commands/apply';
import { addCeilingCommand } from './commands/ceiling';
import { addSimulateCommand } from './commands/simulate';
import { addBudgetCommand } from './commands/budget';
import { addCompareCommand } from './commands/compare';
import { addProfileCommand } from './commands/profile';
import { addInstructionsCommand } from './commands/instructions';
import { addLintCommand } from './commands/lint';
import { addCountCommand } from './commands/count';
import { addWindowCommand } from './commands/window';
import { UNUSABLE_INPUT_STATUS } from './exit-status';
import { guardOutput } from './output';
import { warn } from './terminal';
import { warnOfUnknownRules } from './unknown-rules';

function createProgram(): Command {
  const program = new Command('ctxprof')
    .description("Shows what is in a language model's context window.")
    .version(version)
    .exitOverride()
    .hook('preAction', (_, command) => warnOfUnknownRules(settingsPlacesOf(command)));
  addAnalyzeCommand(program);
  addWindowCommand(program);
  addInstructionsCommand(program);
  addCountCommand(program);
  addSimulateCommand(program);
  addApplyCommand(program);
  addProfileCommand(program);
  addCeilingCommand(program);
  addCompareCommand(program);
  addLintCommand(program);
  addBudgetCommand(program);
  return program;
}

/** Prompt files are judged by the settings nearest to them, and all else by those of the working folder. */
function settingsPlacesOf(command: Command): string[] {
  const takesPrompts = ['lint', 'budget'].includes(command.name()) && command.args.length > 0;
  return takesPrompts ? command.args.map((path) => resolve(path)) : [process.cwd()];
}

function fail(error: unknown): void {
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : UNUSABLE_INPUT_STATUS;
  // Commander has already written its own message.
  if (error instanceof CommanderError) return;
  const message = error instanceof InputError ? error.message : `unexpected failure: ${String(error)}`;
  warn(message);
}

guardOutput(fail);
// With nothing left to do, Node would still take its heap apart and wait for V8's optimiser.
process.once('beforeExit', () => process.exit());
createProgram().parseAsync().catch(fail);
