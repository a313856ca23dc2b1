import { Option, type Command } from 'commander';
import { plainText } from '../../core/basics/plain-text';
import { CLIENT_IDS } from '../../core/model/clients';
import { describeCount } from '../../core/wording/counting';
import type { PromptChoice } from '../../core/views/prompts';
import type { Measurement } from '../../core/prompts/workspace';
import { budgetChangeOf } from '../../core/report/prompts/budget-change';
import type { PromptProfile } from '../../core/report/prompts/prompt-profile';
import { buildCallView } from '../../core/report/queries/call-view';
import { countContext } from '../../engine/anthropic/count-context';
import { EXACT_HELP, withAnthropic } from '../exact';
import { TRUST_OPTION } from '../load';
import { heading, printJson, printLines, showPath, warn, withShownPath, wrap } from '../terminal';
import { budgetChangeLines } from '../text/budget-change';
import { promptBudgetLines } from '../text/prompt-budget';

interface Options extends PromptChoice {
  against?: string;
  exact?: boolean;
  json?: boolean;
  measure?: boolean;
  text?: boolean;
  trust?: boolean;
}

export function addBudgetCommand(program: Command): void {
  program
    .command('budget')
    .description('size what a coding agent loads from your files when it starts')
    .argument('[path]', 'the folder that it starts in, or a prompt file', '.')
    .addOption(
      new Option('--client <name>', 'default: the first that the folder has files for').choices(CLIENT_IDS),
    )
    .option('--model <id>', "default: the client's usual model")
    .option(...TRUST_OPTION)
    .option('--against <ref>', 'print what has changed since a git commit or branch, as a Markdown table')
    .option('--text', 'add the text that it sends')
    .option('--measure', 'start its MCP servers to size their tools; it names each and asks first')
    .option('--exact', EXACT_HELP)
    .option('--json', 'print JSON')
    .action(runBudget);
}

async function runBudget(path: string, options: Options): Promise<void> {
  const { profilePath } = await import('../../engine/prompts');
  const measurements = new Map<string, Measurement>();
  const profile = await profilePath(path, options, {
    isTrusted: options.trust === true,
    measurements,
    against: options.against,
    measure: options.measure
      ? async (load) => (await import('../measure')).measureServers(load, measurements)
      : undefined,
  });
  const { analysis, budget, clients, problems } = profile;
  for (const { file, line, message } of problems) warn(`${showPath(file)}:${line}: ${message}`);
  const against =
    profile.earlierSources && budgetChangeOf(options.against ?? '', profile.earlierSources, budget.sources);
  if (against && !options.json) return printLines(budgetChangeLines(profile, against));
  const text = options.text ? textOf(profile) : undefined;
  const call = buildCallView(analysis, { thread: 0, call: 0 });
  const exact = options.exact
    ? await withAnthropic((access, signal) => countContext(profile, access, { signal }))
    : undefined;
  warn(exact?.problem);
  const counted = exact?.layers
    ? ['', ...wrap(`Anthropic finds ${describeCount('this context', exact)}`)]
    : [];
  const quoted =
    text === undefined ? [] : [...heading('TEXT'), ...text.split('\n').map((line) => plainText(line))];
  if (!options.json) return printLines([...promptBudgetLines(profile, call, clients), ...counted, ...quoted]);
  await printJson({
    schemaVersion: 1,
    ...budget,
    exact: exact?.layers && exact,
    windowTokens: call.windowTokens,
    layers: Object.fromEntries(call.layers.map(({ layer, tokens }) => [layer, tokens])),
    against,
    sources: budget.sources.map((source) => ({
      ...withShownPath(source),
      largest: source.largest.map(withShownPath),
    })),
    clientShare: budget.clientShare && withShownPath(budget.clientShare),
    largestSections: budget.largestSections.map(withShownPath),
    always: budget.always.map(withShownPath),
    onDemand: budget.onDemand.map(withShownPath),
    notLoaded: budget.notLoaded.map(withShownPath),
    problems: problems.map(withShownPath),
    text,
  });
}

/** Each block starts a line, so that the last word of one file does not run into the first of the next. */
function textOf({ analysis }: PromptProfile): string {
  return analysis.trace.blocks.map(({ text = '' }) => (text.endsWith('\n') ? text : `${text}\n`)).join('');
}
