import type { Command } from 'commander';
import { listInstructions } from '../../core/report/queries/instruction-list';
import type { StandingInstruction } from '../../core/views/instructions';
import { invalid } from '../amounts';
import { loadProfile, pathOrNewest, runOption } from '../load';
import { printJson, printLines, showPath, warnOfGaps } from '../terminal';
import { instructionLines } from '../text/instructions';

interface Options {
  rule?: string[];
  all?: boolean;
  run?: number;
  json?: boolean;
}

export function addInstructionsCommand(program: Command): void {
  program
    .command('instructions')
    .description('show the task and every rule of a run, and whether each was broken')
    .argument('[path]', "a trace, or - for standard input (default: this folder's newest agent run)")
    .option('--rule <text>', 'follow this text as a rule too; give it once for each', addRule)
    .option('--all', 'also list earlier tasks, and the rules of files that cannot be checked')
    .addOption(runOption())
    .option('--json', 'print all of them as JSON')
    .action(runInstructions);
}

/** A rule is a sentence, so a comma does not make a list of it. */
function addRule(text: string, earlier: string[] = []): string[] {
  return [...earlier, text.trim() || invalid('A rule cannot be empty.')];
}

async function runInstructions(path: string | undefined, options: Options): Promise<void> {
  const { analysis } = await loadProfile(await pathOrNewest(path), options.run, options.rule);
  const instructions = listInstructions(analysis);
  warnOfGaps(analysis);
  if (options.json) await printJson({ schemaVersion: 1, instructions: instructions.map(toJson) });
  else printLines(instructionLines(instructions, options.all === true));
}

function toJson(view: StandingInstruction): unknown {
  const {
    kind,
    quote,
    file,
    line,
    verdict,
    origin,
    heading,
    ended,
    standing,
    saidAgainAtCalls,
    restatement,
  } = view;
  return {
    kind,
    quote,
    file: showPath(file),
    line,
    verdict,
    breaches: view.breaches.map(
      ({ callId, file: actionFile, line: actionLine, action, outcome, whereabouts }) => ({
        callId,
        file: showPath(actionFile),
        line: actionLine,
        action,
        outcome,
        ...whereabouts,
      }),
    ),
    origin,
    heading,
    state: ended ? (ended.isLifted ? 'lifted' : 'finished') : 'holds',
    place: standing.place,
    tokensFromEnd: 'tokensFromEnd' in standing ? standing.tokensFromEnd : null,
    timesSaidAgain: saidAgainAtCalls.length,
    restatement,
  };
}
