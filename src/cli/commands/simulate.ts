import type { Command } from 'commander';
import { InputError } from '../../core/basics/input-error';
import {
  contextManagementOf,
  DEFAULT_CLEARING,
  DEFAULT_SUMMARY_TOKENS,
  REPLAY_CAVEAT,
  type Policy,
  type ReplayView,
  type Suggestion,
} from '../../core/views/replay';
import type { Profile } from '../../core/report/profile';
import { buildReplayView } from '../../core/report/queries/replay-view';
import { suggestClearing } from '../../core/report/queries/suggest-clearing';
import { collecting, invalid, parseCount, parseTokens } from '../amounts';
import { loadProfile, runOption } from '../load';
import { newestRunFile } from '../newest-run';
import { printJson, printLines, warn, warnOfGaps } from '../terminal';
import { replayLines } from '../text/replay';
import { matchesTool } from '../../core/analysis/replay/sizing';
import type { Trace } from '../../core/model/trace';

interface Options {
  clear?: boolean;
  trigger?: number;
  keep?: number;
  clearAtLeast?: number;
  excludeTools?: string[];
  suggest?: boolean;
  compact?: number;
  summary?: number;
  cap?: Policy['caps'];
  filter?: string[];
  dropTools?: string[];
  deferTools?: string[];
  subAgent?: Policy['subAgent'];
  cacheTtl?: string;
  stablePrefix?: boolean;
  model?: string;
  run?: number;
  json?: boolean;
}

export function addSimulateCommand(program: Command): void {
  const tools = collecting(String);
  program
    .command('simulate')
    .description('replay a trace under a policy, and compare it with the real run')
    .argument('[path]', "a trace (default: this folder's newest agent run)")
    .option('--clear', 'clear old tool results; implied by the next four')
    .option('--trigger <tokens>', 'clear when the window is larger (default: 100k)', parseTokens)
    .option('--keep <count>', 'spare this many of the newest results (default: 3)', parseCount)
    .option('--clear-at-least <tokens>', 'clear only when this much can be freed', parseTokens)
    .option('--exclude-tools <names>', 'never clear their results', tools)
    .option('--suggest', 'find the cheapest trigger and least amount to clear, and replay with them')
    .option('--compact <tokens>', 'compact when the window is larger', parseTokens)
    .option('--summary <tokens>', `the size of the summary (default: ${DEFAULT_SUMMARY_TOKENS})`, parseTokens)
    .option('--cap <tool=tokens>', "cut a tool's results to this size", collecting(parseCap))
    .option('--filter <names>', 'keep only the failures in their logs', tools)
    .option(
      '--drop-tools <names>',
      'leave their definitions out; "unused" means all that were never called',
      tools,
    )
    .option('--defer-tools <names>', 'load their definitions on first use', tools)
    .option('--sub-agent <first-last>', 'hand these calls to a sub-agent', parseSpan)
    .option('--cache-ttl <lifetime>', 'use this cache lifetime, such as 5m or 1h')
    .option('--stable-prefix', 'as if the tools and the system prompt had never changed')
    .option('--model <id>', 'make every call to this model')
    .addOption(runOption())
    .option('--json', 'print the totals as JSON')
    .addHelpText('after', '\nA name may end in *, as in mcp__github__*. Tokens may end in k or m.')
    .action(runSimulate);
}

function parseCap(text: string): { tool: string; tokens: number } {
  const [, tool = '', tokens = ''] =
    /^(.+)=(.+)$/.exec(text) ?? invalid('Give a tool and tokens, as in Bash=2k.');
  return { tool, tokens: parseTokens(tokens) };
}

function parseSpan(text: string): Policy['subAgent'] {
  const [, first, last] = /^(\d+)-(\d+)$/.exec(text) ?? invalid('Give two call numbers, as in 12-30.');
  return { firstCall: Number(first) - 1, lastCall: Number(last) - 1 };
}

function policyOf(options: Options): Policy {
  const { trigger, keep, clearAtLeast, excludeTools, compact, summary } = options;

  if (summary !== undefined && compact === undefined) throw new InputError('--summary needs --compact.');
  const clears =
    options.clear || [trigger, keep, clearAtLeast, excludeTools].some((value) => value !== undefined);
  const clear = {
    triggerTokens: trigger ?? DEFAULT_CLEARING.triggerTokens,
    keep: keep ?? DEFAULT_CLEARING.keep,
    clearAtLeastTokens: clearAtLeast ?? DEFAULT_CLEARING.clearAtLeastTokens,
    excludeTools: excludeTools ?? [],
  };
  return {
    clear: clears ? clear : undefined,
    compact:
      compact === undefined
        ? undefined
        : { triggerTokens: compact, summaryTokens: summary ?? DEFAULT_SUMMARY_TOKENS },
    caps: options.cap,
    filterTools: options.filter,
    dropTools: options.dropTools,
    deferTools: options.deferTools,
    subAgent: options.subAgent,
    cacheTtl: options.cacheTtl,
    stablePrefix: options.stablePrefix,
    model: options.model,
  };
}

async function runSimulate(given: string | undefined, options: Options): Promise<void> {
  const asked = policyOf(options);
  const path = given ?? (await newestRunFile());
  const profile = await loadProfile(path, options.run);
  const { policy, view, suggestion } = await simulate(profile, asked, options.suggest).catch(
    (error: unknown) => {
      throw error instanceof InputError ? new InputError(`${path}: ${error.message}`) : error;
    },
  );
  warnOfGaps(profile.analysis);
  warnOfUnknownTools(profile.analysis.trace, options.excludeTools);
  if (!options.json) return printLines(replayLines(policy, view, suggestion));
  const { before, after, savedUsd, rewriteUsd, verdict } = view;
  const contextManagement = contextManagementOf(policy);
  printJson({
    schemaVersion: 1,
    before,
    after,
    savedUsd,
    rewriteUsd,
    verdict,
    policy,
    suggestion,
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
