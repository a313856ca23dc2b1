import { Option, type Command } from 'commander';
import { summarizeCache } from '../../core/analysis/cache/summary';
import { buildCacheDiff } from '../../core/report/queries/cache-diff';
import { buildCallView, factsAt } from '../../core/report/queries/call-view';
import { buildInstructions } from '../../core/report/queries/instruction-list';
import type { Limits } from '../../core/report/limits';
import type { Profile } from '../../core/report/profile';
import { buildReport } from '../../core/report/report';
import { runVerdictOf } from '../../core/report/summary';
import { threadTotalsOf } from '../../core/report/queries/thread-tree';
import { buildTimeline } from '../../core/report/queries/timeline';
import { buildTraceView } from '../../core/report/queries/trace-view';
import { addExportOptions, writeExports, type ExportOptions } from '../export';
import { EXACT_HELP, loadCountedProfile } from '../exact';
import { addLimitOptions, checkRuns, reportLimits } from '../limits';
import { findCall, loadProfile, runOption } from '../load';
import { printJson, printLines, showPath, wrap } from '../terminal';
import { savingLines } from '../text/savings';
import { keyLines, traceLines } from '../text/trace';
import { buildOutputUse } from '../../core/report/queries/output-use';
import { outputUseWords } from '../../core/wording/output-use';

interface Options extends Limits, ExportOptions {
  call?: string;
  exact?: boolean;
  run?: number;
  json?: boolean;
  watch?: boolean;
}

export function addAnalyzeCommand(program: Command): void {
  const command = program
    .command('analyze')
    .description('show the budget stack, cache breaks and findings of a trace')
    .argument('[path]', "a trace, or - for standard input (default: this folder's newest agent run)")
    .addOption(new Option('--watch', 'draw it again with each new call').conflicts('exact'))
    .option('--call <id>', 'draw this call (an id or a number) instead of the last')
    .option('--exact', `for a request without a bill: ${EXACT_HELP}`)
    .addOption(runOption())
    .option('--json', 'print every call as JSON')
    .action(runAnalyze);
  addExportOptions(command);
  addLimitOptions(command);
}

async function runAnalyze(path: string | undefined, options: Options): Promise<void> {
  if (!options.watch) {
    const file = path ?? (await (await import('../newest-run')).newestRunFile());
    const loading = options.exact
      ? loadCountedProfile(file, options.call, options.run)
      : loadProfile(file, options.run);
    return report(await loading, options);
  }
  const { watchTrace } = await import('../watch');
  await watchTrace(path, options.run, (profile) => {
    // It does nothing where the output is no terminal.
    if (!options.json) console.clear();
    return report(profile, options);
  });
}

async function report(profile: Profile, options: Options): Promise<void> {
  const { analysis, findings } = profile;
  const limits = await checkRuns(analysis, options);
  if (await writeExports(profile, options)) return reportLimits(limits);
  if (options.json)
    await printJson({
      ...buildReport(analysis, findings, showPath),
      runs: analysis.trace.runs,
      ...(limits.length > 0 && { limits }),
    });
  else await printTrace(profile, options);
  reportLimits(limits);
}

async function printTrace(profile: Profile, options: Options): Promise<void> {
  const { analysis, findings } = profile;
  const at = findCall(analysis, options.call);
  const trace = buildTraceView(analysis, findings);
  printLines(
    traceLines({
      trace,
      threads: threadTotalsOf(analysis),
      verdict: runVerdictOf(analysis),
      timeline: buildTimeline(analysis, at.thread),
      call: buildCallView(analysis, at),
      instructions: buildInstructions(analysis, at, Infinity).items,
      cache: summarizeCache(analysis),
      diff: await buildCacheDiff(profile, factsAt(analysis, at)),
    }),
  );
  const outputUse = await buildOutputUse(profile);
  if (outputUse) printLines(['', ...wrap(outputUseWords(outputUse), '  ')]);
  // The replays take a while on a long run, so all else is printed first.
  const { findSavings } = await import('../../core/report/savings');
  printLines([...savingLines(await findSavings(profile), trace), ...keyLines(trace)]);
}
