import type { Command } from 'commander';
import { InputError } from '../../core/basics/input-error';
import {
  contextManagementOf,
  REPLAY_CAVEAT,
  type Policy,
  type ReplayView,
  type Suggestion,
} from '../../core/views/replay';
import type { Profile } from '../../core/report/profile';
import { buildReplayView } from '../../core/report/queries/replay-view';
import { suggestClearing } from '../../core/report/queries/suggest-clearing';
import { loadProfile, pathOrNewest, runOption } from '../load';
import { policyOf, replayOnlyOptions, settingOptions, type PolicyOptions } from '../policy-options';
import { printJson, printLines, warn, warnOfGaps } from '../terminal';
import { replayLines } from '../text/replay';
import { matchesTool } from '../../core/analysis/replay/sizing';
import type { Trace } from '../../core/model/trace';

interface Options extends PolicyOptions {
  suggest?: boolean;
  run?: number;
  json?: boolean;
}

export function addSimulateCommand(program: Command): void {
  const command = program
    .command('simulate')
    .description('replay a trace under a policy, and compare it with the real run')
    .argument('[path]', "a trace (default: this folder's newest agent run)");
  for (const option of [...settingOptions(), ...replayOnlyOptions()]) command.addOption(option);
  command
    .option('--suggest', 'find the cheapest trigger and least amount to clear, and replay with them')
    .addOption(runOption())
    .option('--json', 'print the totals as JSON')
    .addHelpText(
      'after',
      '\nA name may end in *, as in mcp__github__*, and "unused" stands for all tools that were never called.\nTokens may end in k or m.',
    )
    .action(runSimulate);
}

async function runSimulate(given: string | undefined, options: Options): Promise<void> {
  const asked = policyOf(options);
  const path = await pathOrNewest(given);
  const profile = await loadProfile(path, options.run);
  const { policy, view, suggestion } = await simulate(profile, asked, options.suggest).catch(
    (error: unknown) => {
      throw error instanceof InputError ? new InputError(`${path}: ${error.message}`) : error;
    },
  );
  warnOfGaps(profile.analysis);
  warnOfUnknownTools(profile.analysis.trace, options.excludeTools);
  if (!options.json) return printLines(replayLines(policy, view, suggestion));
  const { before, after, savedUsd, savedRangeUsd, rewriteUsd, verdict, advice, request } = view;
  const contextManagement = contextManagementOf(policy);
  await printJson({
    schemaVersion: 1,
    before,
    after,
    savedUsd,
    savedRangeUsd,
    rewriteUsd,
    verdict,
    policy,
    suggestion,
    advice,
    request,
    contextManagement,
    caveat: REPLAY_CAVEAT,
  });
}

/** No error, as it is for a tool that a policy changes: one list of tools to spare can serve many runs. */
function warnOfUnknownTools({ blocks }: Trace, patterns: string[] = []): void {
  for (const pattern of patterns)
    if (!blocks.some(({ toolName }) => toolName !== undefined && matchesTool(pattern, toolName)))
      warn(`The trace has no tool "${pattern}", so it spares nothing.`);
}

async function simulate(
  profile: Profile,
  asked: Policy,
  suggests = false,
): Promise<{ policy: Policy; view: ReplayView; suggestion?: Suggestion }> {
  const suggestion = suggests ? await suggestClearing(profile, asked) : undefined;
  const policy = suggestion ? { ...asked, clear: suggestion.clear ?? undefined } : asked;
  return { policy, view: await buildReplayView(profile, policy), suggestion };
}
