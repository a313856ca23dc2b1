import { Option, type Command } from 'commander';
import { CLIENT_IDS } from '../../core/model/clients';
import { describeCount } from '../../core/model/counting';
import type { PromptChoice } from '../../core/model/prompts';
import { buildCallView } from '../../core/report/call-view';
import { countContext } from '../../engine/anthropic/count-context';
import { EXACT_HELP, warn, withAnthropic } from '../exact';
import { printJson, printLines, wrap } from '../terminal';
import { promptBudgetLines } from '../text/prompt-budget';
import { shown, TRUST_OPTION } from './lint';

interface Options extends PromptChoice {
  exact?: boolean;
  json?: boolean;
  trust?: boolean;
}

export function addBudgetCommand(program: Command): void {
  program
    .command('budget')
    .description('show the context that a client assembles at start-up')
    .argument('[path]', 'the folder that it starts in, or a prompt file', '.')
    .addOption(
      new Option('--client <name>', 'default: the first that the folder has files for').choices(CLIENT_IDS),
    )
    .option('--model <id>', "default: the client's usual model")
    .option(...TRUST_OPTION)
    .option('--exact', EXACT_HELP)
    .option('--json', 'print JSON')
    .action(runBudget);
}

async function runBudget(path: string, options: Options): Promise<void> {
  const { profilePath } = await import('../../engine/prompts');
  const profile = await profilePath(path, options, { isTrusted: options.trust === true });
  const { analysis, budget, clients } = profile;
  const call = buildCallView(analysis, { thread: 0, call: 0 });
  const exact = options.exact
    ? await withAnthropic((access, signal) => countContext(analysis, access, signal))
    : undefined;
  warn(exact?.problem);
  const counted = exact?.layers
    ? ['', ...wrap(`Anthropic finds ${describeCount('this context', exact)}`, '')]
    : [];
  if (!options.json) return printLines([...promptBudgetLines(profile, call, clients), ...counted]);
  printJson({
    schemaVersion: 1,
    ...budget,
    exact: exact?.layers && exact,
    windowTokens: call.windowTokens,
    layers: Object.fromEntries(call.layers.map(({ layer, tokens }) => [layer, tokens])),
    always: budget.always.map(shown),
    onDemand: budget.onDemand.map(shown),
    notLoaded: budget.notLoaded.map(shown),
  });
}
